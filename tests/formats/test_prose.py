import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkeep.formats.prose import find_calls

CALL = '{"name": "grep", "arguments": {"pattern": "a}"}}'
GREP = ("grep", {"pattern": "a}"})


def found(reply):
    calls, prose = find_calls(reply, 128)
    return [(call.name, json.loads(call.arguments or "{}")) for call in calls], prose


@pytest.mark.parametrize(
    ("reply", "calls", "prose"),
    [
        (CALL, [GREP], ""),
        ('{"id": "1", "type": "function", ' + CALL[1:], [GREP], ""),
        (f"No `<think>` here.\n<tool_call>{CALL}}}</tool_call>", [GREP], "No `<think>` here."),
        (f"First:\r\n  {CALL}\r\n{CALL}\nDone.", [GREP] * 2, "First:\nDone."),
        (f"[\n{CALL},\n{CALL}\n]", [GREP] * 2, ""),
        (f"[{CALL}, {CALL}]", [GREP] * 2, ""),
        (json.dumps({"arguments": GREP[1], "name": "grep"}, indent=2), [GREP], ""),
        (json.dumps({"name": "grep", "arguments": json.dumps(GREP[1])}), [GREP], ""),
        (f"See:\n```json\n{CALL}\n```\nOK", [GREP], "See:\nOK"),
        (f"```\n[{CALL},\n{CALL}]```", [GREP] * 2, ""),
        (f"A <tool_call>\n{CALL}\n</tool_call> B <tool_call>{CALL}", [GREP] * 2, "A\nB"),
        (f"The <tool_call> tag: <tool_call>{CALL}<tool_call>{CALL}</tool_call>", [GREP] * 2, "The <tool_call> tag:"),
        (f"<tool_call>{CALL[:-1]}</tool_call>", [GREP], ""),
        (f"<tool_call>\n```json\n{CALL}\n```\n</tool_call>", [GREP], ""),
        (f"```xml\n<tool_call>{CALL}</tool_call>\n```", [GREP], ""),
        ('<tool_call>{"name": "list_files"}</tool_call>', [("list_files", {})], ""),
        ('Hm <|tool_call>call:grep{pattern:<|"|>a}<|"|>}<tool_call|>', [GREP], "Hm"),
        (
            "<|tool_call>call:read_file{path:a b.md,limit:5}<tool_call|>",
            [("read_file", {"path": "a b.md", "limit": 5})],
            "",
        ),
        (
            '<|tool_call>call:t{e:[{k:<|"|>"\\n\n<|"|>,b:true}], q: "x,y"}<tool_call|>',
            [("t", {"e": [{"k": '"\\n\n', "b": True}], "q": "x,y"})],
            "",
        ),
    ],
)
def test_the_ways_in_which_models_write_a_call(reply, calls, prose):
    assert found(reply) == (calls, prose)


@pytest.mark.parametrize(
    "reply",
    [
        f"You could send {CALL} for that.",
        f"{CALL} is an example.",
        f"```python\ncall = 1\n{CALL}\n```",
        f"<think>\n{CALL}\n<tool_call>{CALL}</tool_call></think>No need.",
        f"Maybe:\n{CALL}\nNo, too risky.\n</think>\nI will leave it.",
        f"<|channel>thought\n<tool_call>{CALL}</tool_call><channel|>No.",
        f"I will not send `<tool_call>{CALL}</tool_call>` here.",
        '{"name": "Ada", "age": 36}',
        "I use the <tool_call> tag for calls.",
    ],
)
def test_what_is_only_mentioned_does_not_run(reply):
    assert found(reply) == ([], reply)


@pytest.mark.parametrize(
    "bad", ["not JSON", '{"name": "a", "arguments": {"x": "stray"quote"}}', '{"name": "a", "name": "b"}', "{}"]
)
def test_a_malformed_call_is_reported_and_its_neighbours_are_whole(bad):
    calls, _ = find_calls("".join(f"<tool_call>{each}</tool_call>" for each in (CALL, bad, CALL)), 128)
    assert [call.name == "grep" for call in calls] == [True, False, True]
    assert calls[0] == calls[2]


@given(
    st.lists(
        st.sampled_from(
            ["</tool_call>", "<tool_call>", "```", "\n", '"', "\\", "}", "{", "<think>", "</think>", "`", CALL]
        ),
        max_size=8,
    )
)
def test_no_content_can_end_its_call_early(pieces):
    arguments = {"content": "".join(pieces)}
    call = json.dumps({"name": "w", "arguments": arguments})
    for reply in (call, f"```json\n{call}\n```", f"<tool_call>{call}</tool_call>"):
        assert found(reply) == ([("w", arguments)], "")


@pytest.mark.parametrize(
    "whole", ['<tool_call>{"name": "w", "arguments": {"c": "abc", "n": 12}', '<|tool_call>call:w{c:<|"|>abc<|"|>,n:12}']
)
def test_a_call_that_is_cut_short_is_never_passed_on_as_a_shorter_valid_one(whole):
    for length in range(whole.index("abc"), len(whole)):
        [call], _ = find_calls(whole[:length], 128)
        with pytest.raises(json.JSONDecodeError):
            json.loads(call.arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece",
    [
        '<tool_call>{"',
        '```\n<tool_call>{"\n```\n',
        "<tool_call>",
        "<tool_call>{",
        "```\n",
        '{"name":\n',
        '<tool_call>{\\"',
        "<|tool_call>",
        "[\n",
        " ",
        "```\n```a\n```\n",
        "<tool_response>\n",
        '```\n{"\n',
    ],
)
def test_a_flood_of_openings_is_read_in_one_pass(piece):
    for lead in ("", "```\n"):
        assert len(find_calls(lead + piece * 50_000, 128)[0]) <= 129


@pytest.mark.parametrize("arguments", ['"arguments": {"content": "a = "}}"\nrest"}}', '"args": {"prefix": "x"}}'])
def test_a_call_whose_arguments_would_be_cut_or_dropped_is_refused(arguments):
    [call], _ = find_calls(f'<tool_call>{{"name": "w", {arguments}</tool_call>', 128)
    assert call.refusal.info.code == "invalid_arguments"
