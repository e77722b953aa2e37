"""The file browser: uploads, documents, earlier times, forks and mounts."""

import io
import tarfile

from tests.support.definitions import archive_of, upload
from tests.support.documents import docx
from tests.support.forks import Branch
from tests.support.mounts import Source
from tests.support.pdfs import locked_pdf, pdf
from tests.support.pictures import picture
from tests.support.spaces import MAIN

MARKUP = "<img src=x onerror=alert(1)>"


def downloaded(page):
    with tarfile.open(fileobj=io.BytesIO(page.http.get(page.address("Download")).content)) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}


def test_several_files_a_folder_and_a_zip_each_arrive_as_one_change(console, space):
    ws = space({"in/old": "1"})

    def send(files, **typed):
        return (
            console()
            .get("/files", tenant=ws.tenant, workspace="main", prefix="in")
            .submit("Upload", typed, files=files)
        )

    several = [("file", ("new", b"2")), ("file", ("old", b"3"))]
    assert 'replace "in/old"' in send(several).error_beside("replace") and ws.files() == {"in/old": b"1"}
    assert send(several, replace="on").of_class("name") == ["new", "old"]
    send([("folder", ("site/css/a.css", b"4"))])
    send([("file", ("a.zip", archive_of({"x/y": "5", "z": "6"})))], unpack="on", name="from zip")
    before = {"in/new": b"2", "in/old": b"3", "in/site/css/a.css": b"4"}
    assert ws.files() == before | {"in/from zip/x/y": b"5", "in/from zip/z": b"6"}
    ws.undo(audit_id=ws.audit(tool="archive.import")[-1]["id"])
    assert ws.files() == before


def test_a_bad_upload_says_why_and_stores_nothing(console, any_space):
    ws = any_space(deny_paths=["secret"])
    folder = console(ws.new_key(scopes=["files"]).token)
    one, two = ("file", ("a", b"1")), ("file", ("b", b"2"))
    for files, typed, name, said in [
        ([one], {"unpack": "on"}, "unpack", "not a whole zip"),
        ([one, two], {"unpack": "on"}, "unpack", "one archive"),
        ([one, one], {}, "file", "same name"),
        ([one, two], {"name": "../up"}, "name", ".. segment"),
        ([one, two], {"name": "secret"}, "name", "off limits"),
        ([one, ("folder", ("../b", b"2"))], {}, "name", ".."),
    ]:
        assert said in folder.get("/files", workspace="main").submit("Upload", typed, files=files).error_beside(name)
    many = [("file", (str(number), b"")) for number in range(1002)]
    assert "takes 1,000 files" in folder.get("/files", workspace="main").submit("Upload", files=many).text
    assert ws.files() == {}


def test_an_upload_names_what_it_left_out_of_an_archive(console, any_space):
    ws, link = any_space(), tarfile.TarInfo(MARKUP)
    link.type, link.linkname = tarfile.SYMTYPE, "a"
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a"))
        archive.addfile(link)
    page = console().get("/files", tenant=ws.tenant, workspace="main")
    page = page.submit("Upload", {"unpack": "on"}, files={"file": ("a.tar", packed.getvalue())})
    assert f"Uploaded 1 file, and left out 1. {MARKUP}" in page.text and page.of_class("name") == ["a"]


def test_a_download_that_may_lack_files_says_so(console, any_space):
    ws = any_space({"own/open": "1", "own/secret": "2"}, deny_paths=["own/secret"])
    keyed = console(ws.new_key(scopes=["files"]).token).get("/files", workspace="main")
    assert "leave out files that the policy hides" in keyed.text and list(downloaded(keyed)) == ["own/open"]
    whole = console().get("/files", tenant=ws.tenant, workspace="main")
    assert "leave out" not in whole.text and len(downloaded(whole)) == 2
    Source(ws, files={"page": "3", ".hidden": "4"}, at="book", hide_hidden_paths=True)
    mounting = console().get("/files", tenant=ws.tenant, workspace="main")
    assert "what a mounted workspace hides" in mounting.text and "book/.hidden" not in downloaded(mounting)
    own = console().get("/files", tenant=ws.tenant, workspace="main", prefix="own")
    assert "leave out" not in own.text and list(downloaded(own)) == ["own/open", "own/secret"]


def test_documents_and_pictures_are_shown_and_markup_is_only_text(console, space):
    script = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'
    files = {"a.pdf": pdf(4), "locked.pdf": locked_pdf(), "a.docx": docx(MARKUP), "page.doc": f"<html><p>Hi{MARKUP}"}
    ws, operator = space(files | {"a.jpg": picture("JPEG"), "cut.png": picture()[:30], "svg.png": script}), console()

    def opened(path):
        page = operator.get("/file", tenant=ws.tenant, workspace="main", path=path)
        assert page.status == 200 and not page.tree.xpath("//*[@onerror or @onload] | //iframe | //object | //embed")
        return page

    def pictures(page):
        return [(each.get("alt"), each.get("src").partition(";")[0]) for each in page.tree.xpath("//main//img")]

    first = opened("a.pdf")
    assert [alt for alt, _ in pictures(first)] == ["Page 1", "Page 2", "Page 3"]
    assert "Page 4 of 4" in first.follow("Later pages").text and "Sheet 4" in first.follow("Text").text
    assert "password" in opened("locked.pdf").text and MARKUP in opened("a.docx").text
    assert f"<html><p>Hi{MARKUP}" in opened("page.doc").follow("Source").text
    assert pictures(opened("a.jpg")) == [("The image a.jpg", "data:image/jpeg")]
    assert "damaged picture" in opened("cut.png").text
    assert pictures(disguised := opened("svg.png")) == [] and script in disguised.text


def test_a_workspace_is_browsed_at_an_earlier_time_and_restored_from_there(console, space):
    ws = space()
    main = Branch(ws)
    at = main.write({"docs/plan": "first", "docs/gone": "kept", "other": "1"})
    for number in range(31):  # More than a page of versions.
        main.write({"docs/plan": f"later {number}"})
    main.write({"docs/gone": None, "docs/new": "x", "other": "2"})
    now = console().get("/files", tenant=ws.tenant, workspace="main")
    for time, said in [("Mondey", "Enter a"), ("2001-01-01", "This is before the workspace was created")]:
        assert said in now.ask("Show", at=time).error_beside("at")
    assert "As it was at 20" in now.ask("Show", at="0m ago").text and "2 files, 9 B" in now.text
    then = now.ask("Show", at=at).follow("docs")
    assert then.of_class("name") == ["gone", "plan"] and "Upload here" not in then.text
    assert downloaded(then) == {"docs/gone": b"kept", "docs/plan": b"first"}
    old = then.follow("plan")
    assert "first" in old.text and "later 30" in old.follow("Newest").text
    old.follow("Restore this version").submit("Restore")
    assert main.files() == {"docs/plan": "first", "docs/new": "x", "other": "2"}
    then.follow("Restore this folder").submit("Restore")
    assert main.files() == {"docs/plan": "first", "docs/gone": "kept", "other": "2"}
    then.follow("Fork from then").submit("Create workspace", {"name": "then"})
    assert Branch(ws, "then").files() == main.files(at=at)
    reader = console(ws.new_key(scopes=["files"]).token).get("/files", workspace="main", at=at)
    assert "As it was at" in reader.text and "Restore" not in reader.text and "Fork from" not in reader.text


def test_a_fork_leads_to_its_changes_and_many_conflicts_are_bounded(console, space):
    ws, paths = space(), [f"{number:03}{MARKUP}" for number in range(103)]
    upload(ws, dict.fromkeys(paths, "base\n"))
    fork = Branch(ws).fork()
    upload(ws, dict.fromkeys(paths, "ours\n"))
    ws.admin.ok("POST", f"{fork.url}/archive", archive_of(dict.fromkeys([*paths, "new"], "theirs\n")))
    page = console().get("/files", tenant=ws.tenant, workspace="fork").follow("See its changes")
    assert "103 conflicts. The first 100" in page.text and page.of_class("path") == paths[:100]
    assert "Both changed the same or neighbouring lines" in page.text and "on_conflict" not in page.text
    assert "ours" in page.follow("version 2").text
    assert "Merged." in page.follow("Keep those of main").submit("Merge").text
    assert (ws.get(paths[-1]), ws.get("new")) == (b"ours\n", b"theirs\n")


def test_a_key_learns_only_of_the_forks_and_sources_that_it_reaches(console, any_space):
    ws = any_space()
    for name in ("near", "far", "deleted"):
        Branch(ws).fork(name)
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/deleted")
    assert console().get("/merge", tenant=ws.tenant, workspace="main").of_class("chip") == ["Fork: far", "Fork: near"]
    key = console(ws.new_key(scopes=["files", "review"], workspaces=["main", "near"]).token)
    assert key.get("/merge", workspace="main").of_class("chip") == ["Fork: near"]
    assert key.get("/merge", workspace="near").of_class("chip") == ["Source: main"]
    alone = console(ws.new_key(scopes=["files"], workspaces=["far"]).token)
    assert "fork of" not in alone.get("/files", workspace="far").text


def test_mounts_are_added_and_removed_one_at_a_time(console, any_space):
    ws = any_space({"taken/a": "1"})
    Source(ws, files={"page": "2"})
    manager = console(ws.new_key(scopes=["manage"]).token)
    empty = manager.get("/workspace", workspace="main").follow("Mounts")
    for typed, name, said in [
        ({"workspace": "none", "at": "x"}, "workspace", "no workspace none"),
        ({"workspace": "main", "at": "x"}, "workspace", "cannot mount itself"),
        ({"workspace": "book", "at": "/"}, "at", "This is the root"),
        ({"workspace": "book", "at": "taken"}, "at", 'Files are in the way: "taken/a"'),
    ]:
        assert said in empty.submit("Mount", typed).error_beside(name)
    first = empty.submit("Mount", {"workspace": "book", "at": MARKUP})
    assert first.of_class("name") == [MARKUP] and ws.get(f"{MARKUP}/page") == b"2"
    empty.submit("Mount", {"workspace": "book", "at": "second"})
    refused = manager.get("/workspace/delete", workspace="book").submit("Delete workspace", {"confirm": "book"})
    assert "mounted in main" in refused.text
    assert first.submit("Remove").of_class("name") == ["second"]
    assert [each["path"] for each in ws.admin.items(f"{MAIN}/files")] == ["second/page", "taken/a"]
