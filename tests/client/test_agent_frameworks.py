"""What holds for both OpenAI Agents and pydantic-ai: the real framework, a scripted model and a real server."""

import asyncio
import json
import signal
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from tests.support.agent_hosts import OpenAIAgents, PydanticAI
from tests.support.pictures import picture
from tests.support.scripted import ScriptedModel
from tests.support.servers import clean_environment
from tests.support.spaces import Space
from tests.support.upstreams import Hook, Site, add_hook, refusing_url
from toolkeep.client import ApiError, AsyncToolkeep, Toolkeep, Unreachable

APPEND = ("append_file", {"path": "log", "content": "x"})
HELD = ("append_file", {"path": "prod/log", "content": "x"})


def calls_in(reply):
    return [item for item in reply["output"] if item["type"] == "function_call"]


def results(model, request=-1):
    return [item["output"] for item in model.requests[request]["input"] if item.get("type") == "function_call_output"]


@pytest.fixture
def ws(any_space):
    return any_space(extra_tools=["append_file"], approval=[{"paths": ["prod/"]}], key={"scopes": ["call", "review"]})


@pytest.fixture(params=[OpenAIAgents, PydanticAI])
def framework(request):
    return request.param


@pytest.fixture
async def stack(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def script(stack):
    return lambda *turns, change=None: stack.enter_context(ScriptedModel(turns, change))


@pytest.fixture
def host(framework, stack, ws, server):
    """Each is a new host, which shares nothing with the last."""

    def new(model, *, reviewing=False, space=ws, url=None, **options):
        keep = AsyncToolkeep(url or space.agent.server.url, space.agent.token, retries=0)
        stack.push_async_callback(keep.close)
        reviewer = stack.enter_context(Toolkeep(server.url, server.admin_token, tenant=space.tenant))
        return framework(model.url, keep, reviewer=reviewer if reviewing else None, **options)

    return new


def approvals(ws):
    return ws.admin.items("/v1/approvals")


def approve_elsewhere(ws, decision="approve", **body):
    ws.decide({"approval_id": approvals(ws)[0]["id"]}, decision, **body)


async def test_calls_named_alike_run_in_each_turn_and_conversation_and_a_turn_can_be_undone(host, script, ws):
    def name_alike(reply):
        for number, call in enumerate(calls_in(reply)):
            call["call_id"] = f"call_{number}"

    other = ("append_file", {"path": "other", "content": "y"})
    model = script([APPEND], [APPEND], [], [APPEND], [], [APPEND, other], [], change=name_alike)
    first = await host(model, unique_ids=True).run()
    await host(model).run(after=first)
    await host(model, conversation="second").run()
    rows = ws.audit(tool="append_file")
    assert ws.files() == {"log": b"xxxx", "other": b"y"}
    assert [row["session_id"] for row in rows] == ["talk"] * 3 + ["second"] * 2
    assert len({(row["session_id"], row["turn_id"]) for row in rows}) == 4
    ws.undo(session_id="second", turn_id=rows[-1]["turn_id"])
    assert ws.files() == {"log": b"xxx"}


async def test_a_run_that_is_killed_after_its_call_committed_resumes_and_does_it_once(host, script, ws, tmp_path):
    def kill_at_the_second_request(_reply):
        if len(model.requests) == 2:
            loop.call_soon_threadsafe(process.kill)
            asyncio.run_coroutine_threadsafe(process.wait(), loop).result(60)

    loop, model = asyncio.get_running_loop(), script([APPEND, HELD], change=kill_at_the_second_request)
    first = host(model)
    stop = await first.run()
    (tmp_path / "saved").write_text(stop.saved)
    approve_elsewhere(ws)
    command = [sys.executable, "-m", "tests.support.agent_hosts", type(first).__name__, model.url, tmp_path / "saved"]
    settings = clean_environment() | {"TOOLKEEP_URL": ws.agent.server.url, "TOOLKEEP_TOKEN": ws.agent.token}
    process = await asyncio.create_subprocess_exec(*command, env=settings, cwd=Path(__file__).parents[2])
    assert await process.wait() == -signal.SIGKILL
    assert ws.files() == {"log": b"x", "prod/log": b"x"}

    resumed = await host(model).resume(stop.saved)
    assert (resumed.output, ws.files()) == (model.FINAL, {"log": b"x", "prod/log": b"x"})
    assert results(model, 2) == results(model, 1)
    assert (len({row["turn_id"] for row in ws.audit(tool="append_file")}), len(approvals(ws))) == (1, 1)


async def test_a_reviewer_passes_on_a_yes(host, script, ws):
    model = script([APPEND], [HELD])
    stop = await host(model, reviewing=True).run()
    assert (stop.held, ws.files()) == (["append_file"], {"log": b"x"})
    assert (await host(model, reviewing=True).resume(stop.saved)).output == model.FINAL
    assert ws.files() == {"log": b"x", "prod/log": b"x"}


async def test_a_reviewer_passes_on_a_no_and_the_model_hears_why(host, script, ws):
    model = script([HELD, APPEND])
    stop = await host(model, reviewing=True).run()
    await host(model, reviewing=True).resume(stop.saved, "Not on a Friday")
    assert [(each["status"], each["reason"]) for each in approvals(ws)] == [("denied", "Not on a Friday")]
    assert ("Not on a Friday" in json.dumps(results(model)), ws.files()) == (True, {"log": b"x"})


@pytest.mark.parametrize(("decision", "files"), [("approve", {"prod/log": b"x"}), ("deny", {})])
async def test_without_a_reviewer_the_run_goes_on_after_a_decision_made_elsewhere(decision, files, host, script, ws):
    model = script([HELD])
    stop = await host(model).run()
    approve_elsewhere(ws, decision, reason="Because")
    assert (await host(model).resume(stop.saved)).output == model.FINAL
    assert ws.files() == files
    assert ("A reviewer denied this call: Because" in results(model)[0]) == (decision == "deny")


async def test_the_frameworks_yes_alone_changes_nothing(host, script, ws):
    model = script([HELD])
    stop = await host(model).resume((await host(model).run()).saved)
    assert stop.held or "a person must approve it" in results(model)[0]
    assert (ws.files(), [each["status"] for each in approvals(ws)]) == ({}, ["pending"])


async def test_a_yes_does_not_cover_a_change_that_has_become_another(host, script, ws):
    ws.put("prod/a", "old")
    delete = [("delete_file", {"path": "prod/a"})]
    model = script(delete, [], delete)
    stop = await host(model, reviewing=True).run()
    ws.put("prod/a", "newer")
    for _ in range(2):  # The second is a retry of the same resume.
        asked_again = await host(model, reviewing=True).resume(stop.saved)
    assert (ws.files(), asked_again.held) == ({"prod/a": b"newer"}, ["delete_file"])
    await host(model, reviewing=True).resume(asked_again.saved)
    assert ws.files() == {}


@pytest.mark.parametrize("is_repeat", [False, True])
@pytest.mark.parametrize(("answer", "status"), [(True, "approved"), ("No", "denied")])
@pytest.mark.parametrize(
    "call",
    [
        ("call_tool", {"name": "append_file", "arguments": {"path": "prod/log", "content": "x"}}),
        ("call_tool", {"name": "append_file", "arguments": '{"path": "prod/log"}'}),
        ("write_file", {"path": "prod/log", "content": None}),
    ],
)
async def test_an_answer_reaches_a_call_that_is_wrapped_or_has_defaults(
    call, answer, status, is_repeat, host, script, ws
):
    default = {"arguments": {"content": "x"}}
    ws.set_policy(tool_preferences={"append_file": default | {"deferred": True}, "write_file": default})
    if is_repeat:
        ws.call(*call, session="talk")
    model = script([call])
    stop = await host(model, reviewing=True).run()
    await host(model, reviewing=True).resume(stop.saved, answer)
    assert [each["status"] for each in approvals(ws)] == [status]
    assert ws.files() == ({"prod/log": b"x"} if answer is True else {})


async def test_pictures_are_pictures_and_errors_are_results_however_many(host, script, ws):
    ws.put("logo.png", picture())
    model = script(*[[("read_file", {"path": "nope"})]] * 5, [("read_file", {"path": "logo.png"})])
    assert (await host(model).run()).output == model.FINAL
    *errors, shown = results(model)
    assert ["file_not_found" in error for error in errors] == [True] * 5
    assert [part["image_url"][:33] for part in shown if part["type"] == "input_image"] == [
        "data:image/png;base64,iVBORw0KGgo"
    ]


async def test_malformed_arguments_go_to_the_service(host, script, ws):
    def as_typed(reply):
        for call in calls_in(reply):
            call["arguments"] = json.loads(call["arguments"])

    mended, cut = '{"file_path": "a", "content": "x",}', '{"path": "b", "content": "hal'
    calls = [("write_file", mended), ("write_file", cut), ("list_files", ""), ("read_file", "[]")]
    model = script(calls, change=as_typed)
    assert (await host(model).run()).output == model.FINAL
    assert ws.files() == {"a": b"x"}
    _, truncated, listed, refused = results(model)
    assert ("arguments_truncated" in truncated, "error" in listed, "invalid_arguments" in refused) == (
        True,
        False,
        True,
    )


async def test_a_malformed_call_that_is_held_is_not_approved_for_the_person(host, script, ws):
    def with_a_comma(reply):
        for call in calls_in(reply):
            call["arguments"] = call["arguments"][:-1] + ",}"

    await host(script([HELD], [HELD], change=with_a_comma), reviewing=True).run()
    assert (ws.files(), {each["status"] for each in approvals(ws)}) == ({}, {"pending"})


async def test_the_calls_of_one_reply_keep_their_order(host, script, ws):
    appends = [("append_file", {"path": "log", "content": str(number)}) for number in range(10)]
    read = ("read_file", {"path": "log"})
    model = script([*appends[:5], read, read, *appends[5:], read])
    await host(model).run()
    assert ws.get("log") == b"0123456789"
    assert [results(model)[index].split()[-1] for index in (5, 6, 12)] == ["01234", "01234", "0123456789"]


async def test_the_run_ends_once_every_call_of_a_reply_terminates(host, script, outbound, stack):
    ws, hook = Space(outbound), Hook(stack.enter_context(Site()), (200, {}, {"data": "Filed.", "terminate": True}))
    add_hook(ws, hook)
    model = script([("crm__act", {}), ("list_files", {})], [("crm__act", {})])
    stop = await host(model, space=ws).run()
    assert (len(model.requests), len(hook.calls), "Filed." in stop.output) == (2, 2, True)
    assert (await host(model, space=ws).run("And now?", after=stop)).output == model.FINAL


async def test_a_service_that_cannot_be_reached_raises(host, script):
    with refusing_url() as url, pytest.raises(Unreachable):
        await host(script([APPEND]), url=url).run()


@pytest.mark.parametrize("resumes", [False, True])
async def test_a_key_that_is_refused_in_the_middle_of_a_run_raises(resumes, host, script, ws):
    def revoke(_reply=None):
        ws.operator.ok("DELETE", f"{ws.home}/keys/{ws.agent.id}")

    running = host(script([HELD], change=None if resumes else revoke))
    if resumes:
        stop = await running.run()
        revoke()
    with pytest.raises(Exception, match="unauthenticated") as raised:
        await (running.resume(stop.saved) if resumes else running.run())
    assert ApiError in (type(raised.value), type(raised.value.__cause__))
