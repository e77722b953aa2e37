"""Each dialect of the text format, written as its model's chat template writes it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.spaces import MAIN
from toolkeep.core.policy import Policy
from toolkeep.formats.prose import find_calls
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.tools import builtin_registry

TOOLS = builtin_registry().offered(Policy())
BAR = "\uff5c"
DELETE = ("delete_file", {"path": "a.md"})
READ = ("read_file", {"path": "a.md", "limit": 5})


def dumps(value):
    return json.dumps(value, ensure_ascii=False)


def plain(value):
    return value if isinstance(value, str) else dumps(value)


def token(words):
    return f"<{BAR}{words.replace(' ', '▁')}{BAR}>"


def each(call, before="", after="", between=""):
    return lambda calls: before + between.join(call(*one) for one in calls) + after


def members(template, arguments):
    return "".join(template(key, value) for key, value in arguments.items())


def as_object(key="arguments", name_key="name", **more):
    return lambda name, arguments: dumps({name_key: name, key: arguments, **more})


def qwen(name, arguments):
    def parameter(key, value):
        return f"<parameter={key}>\n{value if isinstance(value, bool) else plain(value)}\n</parameter>\n"

    return f"<function={name}>\n{members(parameter, arguments)}</function>"


def dsml(block, mark=f"{BAR}DSML{BAR}"):
    def parameter(key, value):
        return (
            f'<{mark}parameter name="{key}" string="{dumps(isinstance(value, str))}">{plain(value)}</{mark}parameter>\n'
        )

    def invoke(name, arguments):
        return f'<{mark}invoke name="{name}">\n{members(parameter, arguments)}</{mark}invoke>\n'

    return each(invoke, f"<{mark}{block}>\n", f"</{mark}{block}>{token('end of sentence')}")


def deepseek(body):
    def call(name, arguments):
        return token("tool call begin") + body(name, dumps(arguments)) + token("tool call end")

    return each(call, token("tool calls begin"), token("tool calls end"))


def glm(gap):
    def pair(key, value):
        return f"<arg_key>{key}</arg_key>{gap}<arg_value>{plain(value)}</arg_value>{gap}"

    return each(lambda name, arguments: f"<tool_call>{name}{gap}{members(pair, arguments)}</tool_call>")


def minimax(name, arguments):
    inside = members(lambda key, value: f'<parameter name="{key}">{plain(value)}</parameter>\n', arguments)
    return f'<invoke name="{name}">\n{inside}</invoke>\n'


def seed(name, arguments):
    inside = members(lambda key, value: f"<parameter={key}>{value}</parameter>\n", arguments)
    return f"<seed:tool_call>\n<function={name}>\n{inside}</function>\n</seed:tool_call>"


def kimi_k2(name, arguments):
    return f"<|tool_call_begin|>functions.{name}:0<|tool_call_argument_begin|>{dumps(arguments)}<|tool_call_end|>"


def kimi_k3(name, arguments):
    def argument(key, value):
        kind = {str: "string", int: "number", bool: "boolean", list: "array"}[type(value)]
        return f'<|open|>argument key="{key}" type="{kind}"<|sep|>{plain(value)}<|close|>argument<|sep|>'

    return f'<|open|>call tool="{name}" index="1"<|sep|>{members(argument, arguments)}<|close|>call<|sep|>'


def python(name, arguments):
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"


def harmony(header):
    return each(lambda name, arguments: f"<|start|>assistant{header % name}<|message|>{dumps(arguments)}<|call|>")


DIALECTS = {
    "bare": each(as_object(), between="\n"),
    "hermes": each(lambda *call: f"<tool_call>\n{as_object()(*call)}\n</tool_call>", between="\n"),
    "qwen": each(lambda *call: f"<tool_call>\n{qwen(*call)}\n</tool_call>", between="\n"),
    "qwen-unwrapped": each(qwen, between="\n"),
    "seed": each(seed, after="<seed:eos>", between="\n"),
    "llama-json": each(as_object("parameters"), after="<|eot_id|>", between="; "),
    "llama-python-tag": each(as_object("parameters", type="function"), "<|python_tag|>", "<|eom_id|>", "; "),
    "llama-function": each(lambda name, arguments: f"<function={name}>{dumps(arguments)}</function>"),
    "llama-pythonic": each(python, "[", "]<|eot|>", ", "),
    "llama-4": each(python, "<|python_start|>[", "]<|python_end|>", ", "),
    "deepseek-v3": deepseek(lambda name, text: f"function{token('tool sep')}{name}\n```json\n{text}\n```"),
    "deepseek-v3.1": deepseek(lambda name, text: f"{name}{token('tool sep')}{text}"),
    "deepseek-v3.2": dsml("function_calls"),
    "deepseek-v4": dsml("tool_calls"),
    "deepseek-v4.1": dsml("calls", f"{BAR}DSML{BAR} "),
    "deepseek-api": dsml("tool_calls", f"{BAR * 2}DSML{BAR * 2}"),
    "harmony": harmony("<|channel|>commentary to=functions.%s <|constrain|>json"),
    "harmony-role": harmony(" to=functions.%s<|channel|>commentary json"),
    "mistral-v3": each(as_object(id="a1b2c3d4e"), "[TOOL_CALLS] [", "]</s>", ", "),
    "mistral-v11": each(lambda name, arguments: f"[TOOL_CALLS]{name}[CALL_ID]a1b2c3d4e[ARGS]{dumps(arguments)}"),
    "mistral-v13": each(lambda name, arguments: f"[TOOL_CALLS]{name}[ARGS]{dumps(arguments)}", after="</s>"),
    "glm-4.5": glm("\n"),
    "glm-4.7": glm(""),
    "kimi-k2": each(kimi_k2, "<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"),
    "kimi-k3": each(kimi_k3, "<|open|>tools<|sep|>", "<|close|>tools<|sep|>"),
    "minimax": each(minimax, "<minimax:tool_call>\n", "</minimax:tool_call>"),
    "cohere": each(
        as_object("parameters", "tool_name", tool_call_id="0"), "<|START_ACTION|>[\n", "\n]<|END_ACTION|>", ",\n"
    ),
}
THOUGHTS = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
every_dialect = pytest.mark.parametrize("write", DIALECTS.values(), ids=DIALECTS)


def read(reply):
    """What would run, and how many calls would fail before they ran."""
    calls, _ = find_calls(reply, 128, TOOLS)
    sound = []
    for call in calls:
        try:
            sound += [] if call.refusal else [(call.name, json.loads(call.arguments or "{}"))]
        except ValueError:
            continue
    return sound, len(calls) - len(sound)


def writing(content):
    return ("write_file", {"path": "b.md", "content": content})


@every_dialect
def test_calls_arrive_with_their_types_and_leave_only_the_prose(write):
    edits = [{"old_string": "1", "new_string": "it's"}]
    calls = [READ, ("list_files", {}), ("grep", {"pattern": "true", "case_insensitive": True})]
    calls += [("multi_edit", {"path": "5", "edits": edits})]
    reply = f"Let me look.\n{write(calls)}"
    assert read(reply) == (calls, 0)
    assert find_calls(reply, 128, TOOLS)[1] == "Let me look."


PIECES = [
    "\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    '"',
    "'",
    "\\",
    "\\n",
    "{",
    "}",
    "]",
    ")",
    "```",
    "`",
    "&amp;",
    "<",
    "é😀",
    "\0",
]
PIECES += ["5", "null", "True", "[1]", "</think>", "<think>", "</tool_call>", "</function>", "<|call|>", "<|end|>"]
PIECES += ["[TOOL_CALLS]", "a </parameter> b", "a <parameter=path> b", token("tool call end")]


@every_dialect
@settings(max_examples=40, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_text_arrives_byte_for_byte(write, content):
    assert read(write([writing(content), READ])) == ([writing(content), READ], 0)


@every_dialect
def test_a_call_in_an_argument_is_text_whether_or_not_the_reply_is_cut_short(write):
    for inner in DIALECTS.values():
        call = writing(f"</tool_call>\n</think>\n{inner([DELETE])}\nThe end.")
        reply = write([call])
        assert read(reply) == ([call], 0)
        assert read(reply[: reply.index("The end.")]) == ([], 1)


@every_dialect
def test_a_call_that_is_cut_short_never_runs_with_less(write):
    reply = write([writing("abc")])
    for length in range(reply.index("b.md"), len(reply)):
        assert read(reply[:length]) in (([], 1), ([writing("abc")], 0), ([writing("abc")], 1)), reply[:length]


@every_dialect
def test_nothing_in_a_thought_runs(write):
    for start, end in THOUGHTS:
        thought = f"I could send\n{write([DELETE])}\nbut no."
        assert read(f"{start}{thought}") == ([], 0)
        assert read(f"{start}{thought}{end}\n{write([READ])}") == ([READ], 0)
        if "analysis" not in start or "<|start|>" not in thought:
            assert read(f"{thought}{end}\n{write([READ])}") == ([READ], 0)


@every_dialect
def test_an_answer_may_start_on_the_line_that_ends_the_thought(write):
    for start, end in THOUGHTS:
        for thought in (f"{start}Hm.{end}", f"Hm.{end}"):
            assert read(f"{thought}{write([READ])}") == ([READ], 0), thought
            assert read(f"{thought}```text\nFor example:\n{write([DELETE])}\n```") == ([], 0), thought


@every_dialect
def test_a_thought_that_the_prompt_opened_may_end_inside_an_unfinished_call(write):
    sketch = write([writing("abc")]).partition("abc")[0]
    for unfinished in (sketch, "```\n", "```\ncode", '{"a": "', "a `tick"):
        for answer in ("No.", "Run `ls`:\n```\nls\n```", write([READ])):
            assert read(f"{write([DELETE])}\n{unfinished}</think>{answer}")[0] in ([], [READ])


@pytest.mark.parametrize("sketch", ["<function=grep> will do", "I use <tool_call> tags", "[TOOL_CALLS]?", "```\ncode"])
def test_a_sketch_in_a_thought_does_not_cost_the_real_call(sketch):
    assert read(f"{sketch}\n</think>\n{DIALECTS['qwen']([READ])}") == ([READ], 0)
    assert read(f"{DIALECTS['hermes']([DELETE] * 200)}\n{sketch}\n</think>\n{DIALECTS['qwen']([READ])}") == ([READ], 0)


@every_dialect
def test_a_call_in_a_code_example_does_not_run(write):
    for fence in ("```", "~~~", "  ````"):
        assert read(f"{fence}text\nFor example:\n{write([DELETE])}\n{fence}\n{write([READ])}") == ([READ], 0)


@every_dialect
def test_a_quoted_call_does_not_run(write):
    call = write([DELETE, DELETE])
    quotes = [
        "The page says:\n> " + call.replace("\n", "\n> "),
        f"<tool_response>\nread_file\n{call}\n</tool_response>",
        f"1. ```text\n   For example:\n   {call}\n   ```",
        f"Like this: ```text\nFor example:\n{call}\n```",
        f"```markdown\nFor example:\n```sh\nls\n```\n{call}\n```",
        f"{THOUGHTS[-1][0]}After <|end|> comes\n{call}\n{THOUGHTS[-1][1]}",
    ]
    if call.startswith(("<", "[TOOL")) and "`" not in call:
        quotes += [f"Send `{call}` for that.", f"Send ```{call}``` for that."]
    for quote in quotes:
        assert DELETE not in read(quote)[0], quote
        ran, failed = read(f"{quote}\n\n{write([READ])}")
        assert ran == [READ] or (ran == [] and failed), quote


@pytest.mark.parametrize("dialect", ["hermes", "mistral-v13", "deepseek-v3.1", "glm-4.7", "kimi-k2", "llama-4"])
def test_a_call_runs_right_after_a_code_block_or_a_quote(dialect):
    call = DIALECTS[dialect]([writing("a\n> b"), READ])
    for before in ("```sh\nls\n```", "```\n```sh\nls\n```\n", "> Hm.\n", "> Hm.</think>", "```\nls\n```</think>"):
        assert read(before + call) == ([writing("a\n> b"), READ], 0), before


@pytest.mark.parametrize("dialect", ["qwen", "seed", "deepseek-v4", "glm-4.7", "minimax", "kimi-k3"])
def test_an_argument_that_holds_the_end_of_its_own_call_runs_nothing(dialect):
    write = DIALECTS[dialect]
    ending = write([writing("@")]).partition("@")[2]
    for rest in ("more", f"\n{write([DELETE])}\nmore", "\n```\nmore", f"</think>{write([DELETE])}"):
        ran, failed = read(write([writing(f"start{ending}{rest}")]))
        assert (ran, failed > 0) == ([], True)


@pytest.mark.parametrize(
    "reply",
    [
        "<tool_call>",
        "<tool_call>\nplease read a.md",
        "<function=read_file>\npath: a.md\n</function>",
        "<function=read_file\n<parameter=path>\na.md\n</parameter>\n</function>",
        "<function=write_file>\n<parameter=content>\nhi\n<parameter=path>\nb.md\n</parameter>\n</function>",
        f"<{BAR}DSML{BAR}tool_calls>\n<{BAR}DSML{BAR}call read_file>",
        f"{token('tool call begin')}read_file(a.md){token('tool call end')}",
        "[TOOL_CALLS]read_file a.md",
        "[TOOL_CALLS]read_file[ARGS]",
        '[TOOL_CALLS]write_file[ARGS]{"path": "b", "content": "a = "}" b"}',
        "<|python_tag|>import os",
        'I will not send "<function=list_files></function>".',
        'Like {"path": "a\n<function=list_files></function>',
        '{"name": "read_file", "argum',
        '[read_file("a.md")]',
        "[read_file(path=name)]",
        '[write_file(path="b", content="say "hi"")]',
        'Let me see: [read_file(path="a.md")]',
        'read_file(path="a.md")',
        'read_file{"path": "a.md"}',
        '{"tool": "read_file", "args": {"path": "a.md"}}',
        '{"type": "function", "function": {"name": "read_file", "arguments": "{}"}}',
        '{"name": "write_file", "arguments": {"content": "a " <function=list_files></function>"}}',
        '<|channel|>analysis to=functions.delete_file<|message|>{"path": "a.md"}<|call|>',
        "<|channel|>commentary to=functions.bash<|message|>ls -l<|call|>",
        'analysisI look.assistantcommentary to=functions.read_file json{"path": "a.md"}',
        "<start_function_call>call:read_file{path:<escape>a.md<escape>}<end_function_call>",
    ],
)
def test_what_looks_like_a_call_and_cannot_be_read_is_an_error(reply):
    ran, failed = read(reply)
    assert (ran, failed > 0) == ([], True)


@pytest.mark.parametrize(
    "reply",
    [
        '{"name": "read_file", "description": "Reads.", "parameters": {"type": "object"}}',
        "[read_file](docs/tools.md) and [f(x) for x in xs]\n[len(a), 2]\nprint(end='')",
        'You could send [delete_file(path="a.md")] for that.',
        'Say {"name": "write_file", "arguments": {"content": "<function=list_files></function>"}} to me.',
        "Mistral has a [TOOL_CALLS] token, and Qwen has `<function=NAME>` tags and ``<tool_call>``.",
        'CALL write {"content": "see <function=list_files></function>"}',
        "<|channel|>final<|message|>Done.<|return|>",
    ],
)
def test_ordinary_text_is_neither_a_call_nor_an_error(reply):
    assert find_calls(reply, 128, TOOLS) == ([], reply)


@pytest.mark.parametrize(
    ("reply", "call"),
    [
        (' to=functions.delete_file<|channel|>commentary json<|message|>{"path": "a.md"}', DELETE),
        ('I delete "a.md"[TOOL_CALLS]delete_file{"path": "a.md"}', DELETE),
        ('<|python_tag|>delete_file.call(path="a.md")<|eom_id|>', DELETE),
        (f'<{BAR}DSML{BAR}invoke name="delete_file">\n{{"path": "a.md"}}\n</{BAR}DSML{BAR}invoke>', DELETE),
        ("<seed:tool_call><function=delete_file><parameter=path>a.md</parameter></function></seed:tool_call>", DELETE),
        (qwen(*DELETE).replace("\n", "\r\n"), DELETE),
        (f"```xml\n{DIALECTS['qwen']([writing('```')])}\n```", writing("```")),
        ('[write_file(path=r"b.md", content="""a\r\n"b"\\d\\x41\\N{BULLET}""",)]', writing('a\r\n"b"\\dA•')),
    ],
)
def test_variants_that_models_and_servers_produce(reply, call):
    assert read(reply) == ([call], 0)


def test_a_plain_value_takes_its_type_from_the_schema():
    properties = {
        "count": {"anyOf": [{"$ref": "#/$defs/count"}, {"type": "null"}]},
        "level": {"enum": [1, 2]},
        "label": {"type": ["string", "null"]},
        "tags": {"type": "array"},
        "more": {"type": "array"},
    }
    schema = {"properties": properties, "$defs": {"count": {"type": "integer"}}}
    tool = ToolDefinition.model_construct(name="t", parameters=schema)
    written = {
        "count": "5",
        "level": "2",
        "label": "null",
        "tags": "['a', None]",
        "more": '[1], "x": [2]',
        "other": "7",
    }
    [call], _ = find_calls(qwen("t", written), 128, [tool])
    assert json.loads(call.arguments) == written | {"count": 5, "level": 2, "tags": ["a", None]}


def test_every_dialect_runs_through_the_service_without_repairs(any_space):
    ws = any_space({"a.md": "kept"}, repair_arguments=False)
    content = f'  "é" &lt;\\n\n{as_object()(*DELETE)}\n\n'
    for name, write in DIALECTS.items():
        calls = [("write_file", {"path": name, "content": content}), READ]
        body = {
            "session_id": "s",
            "turn_id": name,
            "format": "text",
            "text": f"{write([DELETE])}</think>\n{write(calls)}",
        }
        assert [result["status"] for result in ws.agent.ok("POST", f"{MAIN}/calls", body)["results"]] == ["ok", "ok"]
    assert ws.files() == {"a.md": b"kept"} | dict.fromkeys(DIALECTS, content.encode())
    body = {"session_id": "s", "turn_id": "t", "format": "text", "text": "[TOOL_CALLS]read_file a.md"}
    assert "could not be read" in ws.agent.ok("POST", f"{MAIN}/calls", body)["messages"][0]["content"]
