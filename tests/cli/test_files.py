import zipfile

from tests.support.source_tree import untar


def test_get_downloads_a_file_or_a_range_and_a_failure_overwrites_nothing(run, any_space, tmp_path):
    where = ("-t", any_space({"f": b"\x000123456789"}).tenant, "main")
    assert run("get", *where, "f", "--start", -3, piped=True) == b"789"
    assert run("get", *where, "f", "--head", "--json")["size"] == 11
    assert run("get", *where, "f", "--start", 1, "--stop", 3, "-o", tmp_path / "f", "--json")["size"] == 2
    assert "none of the file's 11 bytes" in run("get", *where, "f", "--start", 11, "-o", tmp_path / "f", status=1)
    assert (tmp_path / "f").read_bytes() == b"01"
    run("get", *where, "f", terminal=True, status=2)
    run("get", *where, "f", "--start", 3, "--stop", 2, status=2)


def test_archive_and_pull_take_a_folder(run, any_space, tmp_path):
    where = ("-t", any_space({"d/f": "1", "g": "2"}).tenant, "main")
    run("archive", *where, "--prefix", "d", "-o", tmp_path / "d.ZIP")
    with zipfile.ZipFile(tmp_path / "d.ZIP") as archive:
        assert archive.namelist() == ["d/f"]
    assert untar(run("archive", *where, piped=True)) == {"d/f": b"1", "g": b"2"}
    assert run("pull", *where, tmp_path / "out", "--prefix", "d", "--json")["written"] == 1
    assert (tmp_path / "out/d/f").read_text() == "1"


def test_link_prints_only_the_url(run, any_space, server):
    where = ("-t", any_space().tenant, "main", "f")
    assert server.http.put(run("link", *where, "--put", "--seconds", 60, "--json")["url"], content=b"x").is_success
    assert server.http.get(run("link", *where, piped=True).decode().removesuffix("\n")).content == b"x"
