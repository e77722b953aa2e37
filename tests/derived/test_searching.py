"""`grep` and `search` through the index, beside a plain scan of the same files."""

import json
import random

import pytest

from tests.support import documents
from tests.support.postgres import sql, tenant_id
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, as_calls
from toolkeep.text.encoding import as_shown, is_binary
from toolkeep.text.pattern import LinePattern
from toolkeep.text.query import Query
from toolkeep.text.respelling import Respelling
from toolkeep.text.rows import grep_rows
from toolkeep.text.secrets import mask_bytes

SECRET = "Zq7hunter2x9Kp4w"
WORDS = [
    *(
        "Straße",
        "STRASSE",
        "\u212aelvin",
        "kelvin",
        "mi\u017fsion",
        "İzmir",
        "café",
        "CAFÉ",
        "髙橋さん",
        "refund",
        "json",
    ),
    *(f'password = "{SECRET}"', "[REDACTED]", "a|b", "yaml"),
]
PATTERNS = [
    *("Straße", "strasse", "kelvin", "mission", "İzmir", "café$", "髙橋", "^refund", "(refund|kelvin) (json)?"),
    *("hunter2", "REDACTED", r'word = "\[RED', r"ED\]\*+", r"json\|yaml", r"\(refund\)\+", "refund|.", "nowhere"),
]
TERMS = [
    "strasse",
    "KELVIN",
    "mission",
    "i\u0307zmir",
    "café",
    "hunter2",
    '"= \'[red"',
    "redacted",
    "-json",
    "OR",
    "es",
]
SEARCHES = [("grep", {"pattern": "needle"}), ("search", {"query": "needle"})]


def imported(ws, files):
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(files))
    return ws


def some_file(chance):
    lines = [" ".join(chance.choices(WORDS, k=chance.randint(1, 2))) for _ in range(chance.randint(0, 2))]
    text = "".join(line + chance.choice(["\n", "\r\n"]) for line in lines)
    data = text.encode(chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932"]), "replace")
    return data + b"\0" if chance.random() < 0.05 else data


def plain_grep(texts, pattern, case_insensitive):
    compiled = LinePattern(pattern, ignore_case=case_insensitive)
    respelling = Respelling(pattern, ignore_case=case_insensitive)
    rows = [row for path, text in texts.items() for row, _ in grep_rows(path, text, compiled, 0)]
    for text in texts.values():
        respelling.try_on(text)
    return rows, respelling.notice(found_any=bool(rows))


def plain_search(texts, query):
    scores = {path: score for path, text in texts.items() if (score := Query(query).score(path, text)) is not None}
    return sorted(scores, key=lambda path: -scores[path])


def assert_as_a_plain_scan(chance, ws, files, *, masked, staged=()):
    texts = {path: as_shown(files[path])[0] for path in sorted(files) if not is_binary(files[path])}
    texts = {path: mask_bytes(text) for path, text in texts.items()} if masked else texts
    greps = [{"pattern": each, "case_insensitive": chance.random() < 0.5} for each in chance.sample(PATTERNS, 6)]
    queries = [{"query": " ".join(chance.sample(TERMS, chance.randint(1, 3)))} for _ in range(3)]
    calls = as_calls(*staged, *(("grep", each) for each in greps), *(("search", each) for each in queries))
    results = [result["data"] for result in ws.batch(calls, dry_run=bool(staged))[len(staged) :]]
    for arguments, data in zip(greps + queries, results, strict=True):
        if "query" in arguments:
            assert data["paths"] == plain_search(texts, **arguments)[:200], arguments
            continue
        rows, notice = plain_grep(texts, **arguments)
        assert data["matches"] == rows[:200], arguments
        assert len(rows) > 200 or data.get("notice") == notice, arguments


def test_the_index_never_changes_an_answer(space, replica):
    chance = random.Random(15)
    files = {f"{number % 7}/{number}.txt": some_file(chance) for number in range(150)}
    files["filler"] = b"large enough that every signature is stored\n" * 25_000
    ws = imported(space(), files)
    masking = ws.via(agent=ws.new_key(policy={"redact_secrets": True}))
    for _ in range(6):
        for reader in (ws, masking, ws.via(replica), masking.via(replica)):
            assert_as_a_plain_scan(chance, reader, files, masked=reader.agent.token == masking.agent.token)
        changed, gone, source = chance.sample(sorted(files.keys() - {"filler"}), 3)
        content = " ".join(chance.sample(WORDS, 4))
        write = ("write_file", {"path": changed, "content": content})
        assert_as_a_plain_scan(chance, ws, files | {changed: content.encode()}, masked=False, staged=[write])
        writer = chance.choice([ws, ws.via(replica)])
        files[changed], files[f"{source}.moved"] = some_file(chance), files.pop(source)
        writer.put(changed, files[changed])
        writer.data("move_file", source=source, destination=f"{source}.moved")
        writer.data("delete_file", path=gone)
        del files[gone]


def test_a_long_listing_keeps_up_with_changes_on_any_replica(any_space, replica):
    chance = random.Random(2)
    files = {f"{folder}/{number:04}": b"hay %d" % number for folder in "ab" for number in range(2300)}
    ws = imported(any_space(), files)
    for turn in range(8):
        path, folder = f"{chance.choice('abc')}/{chance.randrange(2400):04}", "b" if turn < 4 else ""
        ws.via(replica).put(path, "needle")
        ws.via(replica).data("delete_file", path=(gone := chance.choice(sorted(files))))
        files[path] = b"needle"
        del files[gone]
        inside = [path for path in sorted(files) if path.startswith(folder)]
        found = ws.data("grep", pattern="needle", path=folder, output_mode="files_with_matches")["files"]
        assert found == [path for path in inside if files[path] == b"needle"]
    assert [each["path"] for each in ws.admin.items(f"{MAIN}/files")] == sorted(files)


@pytest.mark.parametrize(("name", "arguments"), SEARCHES)
def test_max_scan_bytes_counts_only_what_is_fetched(space, replica, name, arguments):
    files = {f"{number}.txt": b"only hay, number %d\n" % number * 500 for number in range(6)} | {"z": b"a needle"}
    ws = imported(space(max_scan_bytes=25_000), files)
    for _ in range(3):  # Each signs what it has read, so the next gets further.
        ws.data(name, **arguments)
    for data in (ws.data(name, **arguments), ws.via(replica).data(name, **arguments)):
        assert (len(data.get("matches") or data["paths"]), data["truncated"]) == (1, False)
    assert "max_scan_bytes" in ws.data("grep", pattern="[A-Z]")["notice"]
    assert ws.set_policy(max_scan_bytes=None)["policy"]["max_scan_bytes"] is None
    assert ws.data("grep", pattern="[A-Z]") == {"matches": [], "truncated": False}


def test_neither_a_masked_secret_nor_a_hidden_file_shows_in_what_is_fetched(any_space):
    hay = "hay\n" * 3000
    ws = any_space(
        {"env": f'password = "{SECRET}"\n{hay}', "hidden/a": f"launch code\n{hay}", "hidden/b.docx": b"PK\3\4"}
    )
    assert ws.data("grep", pattern=SECRET)["matches"]
    policy = {"redact_secrets": True, "deny_paths": ["hidden"], "max_scan_bytes": 1}
    prober = ws.via(agent=ws.new_key(policy=policy))
    for name, field in (("grep", "pattern"), ("search", "query")):
        answers = [prober.data(name, **{field: guess}) for guess in (SECRET, "Zq7wrongguess", "launch")]
        assert answers[0] == answers[1] == answers[2]
        assert "hidden" not in str(answers)


def test_signatures_are_stored_unless_they_would_outweigh_their_files(any_space, database):
    def stored(ws):
        ws.data("grep", pattern="needle")
        return sql(database, "SELECT count(*) FROM signatures WHERE tenant_id = $1", tenant_id(database, ws))[0][0]

    tiny = {f"{number}": b"%d" % number for number in range(120)}
    assert stored(imported(any_space(), tiny | {"larger": b"hay " * 2000})) == 1
    assert stored(imported(any_space(), tiny | {"large": b"hay " * 200_000})) == 121


def test_search_shows_a_line_of_each_file_and_logs_it_masked(any_space):
    files = {"a": "intro\n\n  the Refund is due  \n", "b": "x" * 900 + " refund " + "y" * 900, "empty": ""}
    ws = any_space(files | {"c": f"# settings\npassword:\n  {SECRET}\n"})
    data = ws.data("search", query="refund")
    assert [hit["path"] for hit in data["hits"]] == data["paths"] == ["a", "b"]
    assert data["hits"][0] == {"path": "a", "line": 3, "snippet": "the Refund is due"}
    assert "x refund y" in data["hits"][1]["snippet"]
    assert len(data["hits"][1]["snippet"]) == 120
    assert [hit["line"] for hit in ws.data("search", query="-refund")["hits"]] == [1, 1]
    assert ws.data("search", query="zq7")["hits"] == [{"path": "c", "line": 3, "snippet": SECRET}]
    assert "REDACTED" in str(ws.audit(tool="search")[-1]["result"])
    assert SECRET not in str(ws.audit())


def test_documents_are_searched_at_the_lines_that_read_file_shows(space, replica):
    files = {
        "a.docx": documents.docx("first", "the needle clause"),
        "b.pdf": documents.pdf("hay", "a needle on page two"),
        "c.xlsx": documents.xlsx({"Stock": [["hay", 1], ["needle", 2]]}),
        "d.eml": documents.eml("a needle in the post, à bientôt"),
    }
    files["e.bin"] = files["a.docx"]
    ws = space(files | {"hay.docx": documents.docx("hay")})
    for reader in (ws, ws, ws.via(replica)):
        rows = [row.split(":", 2) for row in reader.data("grep", pattern="needle")["matches"]]
        assert [path for path, _, _ in rows] == list(files)
        hits = reader.data("search", query="NEEDLE")["hits"]
        assert sorted((hit["path"], hit["line"]) for hit in hits) == [(path, int(line)) for path, line, _ in rows]
    for path, line, text in rows:
        assert text in ws.data("read_file", path=path, offset=int(line), limit=1)["content"]


@pytest.mark.parametrize(("name", "arguments"), SEARCHES)
def test_what_could_not_be_read_is_named_with_or_without_the_index(any_space, replica, name, arguments):
    files = {
        "cut.docx": documents.docx("needle")[:900],
        "locked.pdf": documents.pdf("needle", password="x"),
        "scan.pdf": documents.pdf("hay", documents.SCAN),
        "too-large.txt": b"hay " * 50_000,
    }
    ws = any_space(files)
    ws.data(name, **arguments)
    ws.set_policy(max_file_bytes=199_999)
    first, *later = [
        reader.data(name, **arguments) for reader in (any_space(files, max_file_bytes=199_999), ws, ws.via(replica))
    ]
    assert later == [first, first]
    assert first["truncated"]
    for words in (
        '"cut.docx" is damaged',
        '"locked.pdf" is locked',
        '"scan.pdf" has scanned',
        "(page 2)",
        "max_file_bytes",
    ):
        assert words in first["notice"]


@pytest.mark.parametrize("most", [512, 65536])
def test_the_notice_stays_short_however_many_files_it_covers(any_space, most):
    damaged = documents.docx("needle")[:200]
    files = {f"{'long ' * 30}/{number:04}.docx": damaged for number in range(1500)}
    ws = imported(any_space(max_result_bytes=most), files | {"z": b"needle"})
    data = ws.data("grep", pattern="needle")
    assert data["matches"] == ["z:1:needle"]
    assert len(json.dumps(data)) < min(most, 2200)
    assert "is damaged" in data["notice"]
    named = data["notice"].count('"') // 2
    assert f"{1500 - named} more" in data["notice"]


@pytest.mark.slow
def test_a_search_short_of_time_gives_what_it_has_and_the_next_gets_further(any_space):
    rows = [[f"row {number}", number, "hay"] for number in range(4000)]
    book = documents.xlsx({"Sheet": [*rows, ["needle"]]})
    files = {f"{number:02}.xlsx": documents.rezipped(book, {"copy": b"%d" % number}) for number in range(40)}
    ws = imported(any_space(call_timeout_seconds=0.5), files | {"z.txt": b"needle"})
    found = []
    for _ in range(200):
        result = ws.call("grep", {"pattern": "needle", "output_mode": "files_with_matches"})
        found.append(result["data"] or {})  # A busy machine can miss even the margin that is left for answering.
        if result["data"] and not result["data"]["truncated"]:
            break
    assert found[-1]["files"] == [*files, "z.txt"]
    partial = [data for data in found if "not yet extracted" in data.get("notice", "")]
    assert any("z.txt" in data["files"] for data in partial)
