import asyncio
import json
from functools import partial

import pytest

from tests.support.servers import server_thread
from tests.support.spaces import Space
from toolkeep.toolkit import tool
from toolkeep.tools import builtin_registry

SECRET = "ghp_" + "a1B2" * 9
WRITE = "await write_file(path='a.md', content='1')\n"


@pytest.fixture
def coder(any_space):
    return partial(any_space, extra_tools=["program", "bash"])


def value(space, code):
    return space.data("program", code=code)["value"]


def inner_rows(space, result):
    return [row for row in space.audit() if row["parent_id"] == result["audit_id"]]


def test_inner_calls_see_each_other_and_commit_with_the_program(space):
    coder = space({"n.txt": "1\r\n2\r\n"}, extra_tools=["program"])
    code = """
import asyncio
numbers = (await read_text("n.txt")).split()
await asyncio.gather(*[write_file(path=f"out/{n}.txt", content=n) for n in numbers])
await edit_file(path="out/1.txt", old_string="1", new_string="one")
print("wrote", len(numbers))
{path: await read_text(path=path) for path in (await glob(pattern="out/*"))["paths"]}
"""
    result = coder.call("program", {"code": code})
    assert result["data"] == {"value": {"out/1.txt": "one", "out/2.txt": "2"}, "output": "wrote 2\n"}
    assert coder.files() == {"n.txt": b"1\r\n2\r\n", "out/1.txt": b"one", "out/2.txt": b"2"}
    assert {(each["op"], each["path"]) for each in result["effects"]} == {
        ("read", "n.txt"),
        ("create", "out/1.txt"),
        ("create", "out/2.txt"),
    }
    assert [(row["tool"], row["committed"]) for row in inner_rows(coder, result)] == [
        ("write_file", True),
        ("write_file", True),
        ("edit_file", True),
        ("glob", False),
    ]


def test_an_exception_drops_the_changes_and_the_audit_shows_it(coder):
    space = coder()
    result = space.call("program", {"code": f"{WRITE}print('so far')\n1 / 0"})
    assert result["error"]["code"] == "program_failed"
    for part in ('"program", line 3', "ZeroDivisionError", "so far"):
        assert part in result["error"]["message"]
    assert space.files() == {}
    assert [(row["tool"], row["committed"]) for row in inner_rows(space, result)] == [("write_file", False)]


def test_parallel_edits_of_one_file_all_land(coder):
    space = coder({"a.txt": "".join(f"<{n}>\n" for n in range(40))})
    edits = "[edit_file(path='a.txt', old_string=f'<{n}>', new_string=str(n)) for n in range(40)]"
    value(space, f"import asyncio\nawait asyncio.gather(*{edits})")
    assert space.get("a.txt").decode().split() == [str(n) for n in range(40)]


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("read_file(path='.env')", "path_not_allowed"),
        ("read_text('.env')", "path_not_allowed"),
        ("read_text('none.md')", "file_not_found"),
        ("read_text('a.bin')", "not_text"),
        ("read_file(colour='a')", "invalid_arguments"),
        ("call_tool('program', code='1')", "tool_not_allowed"),
        ("call_tool('bash', command='true')", "tool_not_allowed"),
        ("call_tool('append_file', path='a', content='')", "tool_not_allowed"),
    ],
)
def test_a_refused_call_raises_an_exception_that_can_be_caught(coder, call, code):
    space = coder({".env": "1", "a.bin": b"\0"}, hide_hidden_paths=True)
    assert value(space, f"try:\n  await {call}\nexcept Exception as e:\n  said = str(e)\nsaid").startswith(f"{code}: ")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def (", "SyntaxError"),
        ("await program(code='1')", "The functions for tools are: read_file, "),
        ("await read_file('a.md')", "keyword arguments only"),
        ("await write_file(path='b', content=b'1')", "cannot hold b'1'"),
        ("delete_file(path='a.md')", "without awaiting its call of delete_file"),
        ("open('a.md').read()", "await read_text(path)"),
        ("import os\nos.environ", "not supported"),
        ("import socket", "ModuleNotFoundError"),
        ("10 ** 5000", "cannot be returned"),
    ],
)
def test_a_faulty_program_is_told_the_cause(coder, code, cause):
    space = coder()
    assert cause in space.error("program_failed", "program", code=WRITE + code)
    assert space.files() == {}


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def f(): f()\nf()", "recursion depth"),
        ("while True:\n  try: print('x' * 100_000)\n  except Exception: pass", "bytes of output"),
        ("'a' * 10**10", "TOOLKEEP_SCRIPT_MEMORY_BYTES"),
        ("x = []\nfor _ in range(5000): x = [x]\nx", "TOOLKEEP_MAX_JSON_DEPTH"),
    ],
)
def test_a_limit_keeps_no_change(coder, code, cause):
    space = coder()
    assert cause in space.error("budget_exhausted", "program", code=WRITE + code)
    assert space.files() == {}


def test_any_value_comes_back_as_json_and_no_variable_lasts(coder):
    space = coder()
    code = """
import asyncio, dataclasses, datetime
@dataclasses.dataclass
class Point:
    x: int
await asyncio.gather(asyncio.sleep(0.01), list_files())
kept = [(1, {2}), {3: None}, float("nan"), 10**30, datetime.date(2020, 1, 2), Point(4), b"a"]
kept
"""
    assert value(space, code) == [[1, [2]], {"3": None}, "nan", 10**30, "2020-01-02", {"x": 4}, "b'a'"]
    assert "NameError" in space.error("program_failed", "program", code="kept")
    assert space.data("program", code="x = 1") == {"value": None, "output": ""}
    assert value(space, "read = list_files\nawait read()")["files"] == []


def test_a_long_value_and_long_output_share_the_cap(coder):
    data = coder(max_result_bytes=1024).data("program", code="for n in range(3000): print(n)\nlist(range(3000))")
    assert len(json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode()) <= 1024
    assert data["truncated"]
    assert data["output"].endswith("\n2998\n2999\n")
    assert data["value"].startswith("[0,1,2,")


def test_under_read_only_it_reads_and_cannot_write(coder):
    space = coder({"a.md": "text"}, read_only=True)
    assert value(space, "await read_text('a.md')") == "text"
    assert "not defined" in space.error("program_failed", "program", code=WRITE)
    code = "await call_tool('delete_file', path='a.md')"
    assert "tool_not_allowed" in space.error("program_failed", "program", code=code)
    assert space.files() == {"a.md": b"text"}


@pytest.mark.parametrize("policy", [{"excluded_tools": ["read_file"]}, {"approval": [{"tools": ["read_file"]}]}])
def test_read_text_is_no_way_round_a_rule_on_read_file(coder, policy):
    space = coder({"a.md": "text"}, **policy)
    assert "'read_text' is not defined" in space.error("program_failed", "program", code="await read_text('a.md')")


@pytest.mark.parametrize("rule", [{"tools": ["write_file"]}, {"paths": ["a.md"]}])
def test_a_program_does_not_get_round_an_approval_rule(coder, rule):
    space = coder(approval=[rule])
    assert space.call("program", {"code": WRITE})["status"] != "ok"
    assert space.files() == {}


def test_secrets_are_masked_before_the_program_sees_them_and_not_written_back(coder):
    space = coder({"a.env": f"TOKEN={SECRET}\n"}, redact_secrets=True)
    assert value(space, "(await read_text('a.env'))[::-1]").endswith("]DETCADER[=NEKOT")
    code = "await write_file(path='./a.env', content=await read_text('a.env') + 'X=1')"
    assert "Use edit_file" in space.error("program_failed", "program", code=code)
    copy = "await write_file(path='b', content=await read_text('a.env') + 'X=1')\n"
    move = "await move_file(source='b', destination='a.env', overwrite=True)"
    assert "Use edit_file" in space.error("program_failed", "program", code=copy + move)
    assert "Use edit_file" in space.error("path_not_allowed", "program", code=f"{copy}await delete_file(path='a.env')")
    value(space, f"{copy}await edit_file(path='a.env', old_string='TOKEN', new_string='MY_TOKEN')")
    assert SECRET.encode() in space.get("a.env")


@pytest.mark.parametrize("data", [b"a\r\nb\r\n", b"a\xe9\n", "a\n".encode("utf-16"), "a\n".encode("utf-8-sig")])
def test_rewriting_a_file_in_another_form_gets_a_notice(coder, data):
    space, read = coder({"f": data}), "text = await read_text('f')\n"
    assert "notice" not in space.data(
        "program", code=f"{read}await edit_file(path='f', old_string='a', new_string='x')"
    )
    ran = space.data("program", code=f"{read}await write_file(path='f', content=text)")
    assert 'Now UTF-8 with LF endings: "f"' in ran["notice"]


def test_plug_in_tools_run_in_parallel_unless_they_have_outside_effects(database):
    everyone, sent = asyncio.Barrier(5), []

    @tool(name="meet-up")
    async def meet(number: int) -> dict:
        """Returns once five calls are here."""
        await everyone.wait()
        return {"number": number}

    @tool(outside_effects=True)
    async def send() -> dict:
        """Changes the world."""
        sent.append(1)
        return {}

    registry = builtin_registry()
    registry.register(meet, send)
    with server_thread(database, registry) as server:
        space = Space(server, extra_tools=["program", "meet-up", "send"], call_timeout_seconds=30)
        code = "import asyncio\nawait asyncio.gather(*[call_tool('meet-up', number=n) for n in range(10)])"
        assert value(space, code) == [{"number": n} for n in range(10)]
        assert "not defined" in space.error("program_failed", "program", code="await send()")
        assert "tool_not_allowed" in space.error("program_failed", "program", code="await call_tool('send')")
    assert sent == []
