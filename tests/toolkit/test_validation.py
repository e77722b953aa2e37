import copy
import json

import pytest

from toolkeep.core.errors import ToolError
from toolkeep.core.limits import Limits
from toolkeep.toolkit import Tool
from toolkeep.toolkit.validation import ArgumentReader
from toolkeep.tools import builtin_registry

TOOLS = {each.name: each for each in builtin_registry()}
TOOLS["foreign"] = Tool(
    "foreign",
    "Written elsewhere.",
    {
        "type": "object",
        "properties": {
            "note": {"type": ["string", "null"]},
            "code": {"type": "string", "minLength": 2},
            "either": {"anyOf": [{"type": "string"}, {"type": "integer"}]},
            "ratio": {"type": "number"},
            "box": {"anyOf": [{"$ref": "#/$defs/box"}, {"type": "null"}]},
        },
        "$defs": {"box": {"type": "object", "properties": {"depth": {"type": "integer"}, "tag": {"type": "string"}}}},
    },
    None,
)


def read(name, raw, mend=True):
    sent = copy.deepcopy(raw)
    reader = ArgumentReader(TOOLS[name], Limits(), mend=mend)
    arguments = reader.read(raw)
    assert raw == sent
    return arguments, reader.repairs


def refusal(name, raw, mend=True):
    with pytest.raises(ToolError) as caught:
        read(name, raw, mend)
    assert name in caught.value.info.message
    return caught.value.info


EDIT = {"old_string": "a", "new_string": "b"}


@pytest.mark.parametrize(
    ("name", "raw", "mended"),
    [
        ("read_file", {"path": "a", "offset": " 2", "limit": "0"}, {"path": "a", "offset": 2}),
        ("grep", {"pattern": "1", "case_insensitive": "True"}, {"pattern": "1", "case_insensitive": True}),
        ("multi_edit", {"path": "a", "edits": json.dumps([EDIT])}, {"path": "a", "edits": [EDIT]}),
        ("multi_edit", {"path": "a", "edits": [json.dumps(EDIT)]}, {"path": "a", "edits": [EDIT]}),
        (
            "multi_edit",
            {"path": "a", "edits": json.dumps([EDIT | {"replace_all": "false"}])},
            {"path": "a", "edits": [EDIT | {"replace_all": False}]},
        ),
        ("write_file", '{"path": "a", "content": "x,}" , }', {"path": "a", "content": "x,}"}),
        ("write_file", '{"path": "a", "content": "1\n\t2"}', {"path": "a", "content": "1\n\t2"}),
        ("read_file", '{"path": "a"', {"path": "a"}),
        ("read_file", '{"path": "a",', {"path": "a"}),
        ("read_file", json.dumps('{"path": "a"}'), {"path": "a"}),
        ("foreign", {"ratio": "0.5"}, {"ratio": 0.5}),
        ("foreign", {"box": '{"depth": "3", "tag": "4"}'}, {"box": {"depth": 3, "tag": "4"}}),
    ],
)
def test_a_slip_with_one_reading_is_mended_and_listed_unless_repair_is_off(name, raw, mended):
    arguments, repairs = read(name, raw)
    assert arguments == mended
    assert repairs
    assert refusal(name, raw, mend=False).code in ("invalid_arguments", "arguments_truncated")


@pytest.mark.parametrize(
    ("name", "raw", "arguments"),
    [
        ("list_files", None, {}),
        ("list_files", " \n", {}),
        ("list_files", {"prefix": "", "cursor": None}, {}),
        ("read_file", {"path": "a", "offset": 0, "limit": None, "column": 0}, {"path": "a"}),
        ("grep", {"pattern": "a", "output_mode": "", "context": 0}, {"pattern": "a", "context": 0}),
        ("multi_edit", {"path": "a", "edits": [EDIT | {"replace_all": None}]}, {"path": "a", "edits": [EDIT]}),
        ("write_file", {"path": "1", "content": '{"a": "\\n"}'}, {"path": "1", "content": '{"a": "\\n"}'}),
        ("foreign", {"note": None, "code": None, "extra": 1}, {"note": None, "extra": 1}),
        ("foreign", {"either": "5", "box": {"depth": None}}, {"either": "5", "box": {}}),
    ],
)
def test_what_counts_as_not_given_needs_no_repair_and_strings_stay_strings(name, raw, arguments):
    assert read(name, raw, mend=False) == (arguments, [])
    assert read(name, raw) == (arguments, [])


@pytest.mark.parametrize(
    ("name", "raw", "says"),
    [
        ("read_file", {}, ["path is required"]),
        ("read_file", {"path": None}, ["path is required"]),
        ("read_file", {"path": 7, "offset": "two"}, ["path must be of type string", 'integer, not "two"']),
        ("read_file", {"path": "a", "offset": -1}, ["offset", "minimum of 1"]),
        ("read_file", {"path": "a", "offset": False}, ["offset", "integer"]),
        ("read_file", {"path": "a", "offset": "1.5"}, ["offset", "integer"]),
        ("read_file", {"where": "a"}, ['"where" is unknown', "path, offset, limit, column"]),
        ("multi_edit", {"path": "a", "edits": [EDIT | {"n": 1}]}, ["edits[0].n", "old_string, new_string"]),
        ("multi_edit", {"path": "a", "edits": [EDIT, {"old_string": "a"}]}, ["edits[1].new_string is required"]),
        ("multi_edit", {"path": "a", "edits": []}, ["edits"]),
        ("grep", {"pattern": "a", "context": 6}, ["context", "maximum of 5"]),
        ("grep", {"pattern": "a", "output_mode": "all"}, ['"files_with_matches"']),
        ("grep", {"pattern": "a" * 100_000}, ["pattern", "8192"]),
        ("write_file", {"path": "a", "content": {"k": 1}}, ["content must be of type string, not an object"]),
        *(("list_files", raw, ["one JSON object"]) for raw in ("null", "[]", "3", [], 3, True)),
        ("read_file", '{"path": "a"}{"path": "b"}', ["not valid JSON"]),
        ("read_file", "{'path': 'a'}", ["not valid JSON"]),
        ("write_file", '{"path": "a", "content": "say "hi"}', ["not valid JSON"]),
        ("read_file", '{"path": "a", "path": "b"}', ['"path" twice']),
        ("multi_edit", {"path": "a", "edits": '[{"old_string": "a", "old_string": "b"}]'}, ["twice"]),
        ("read_file", '{"path": "\\ud83d"}', ["path", "surrogate"]),
        ("read_file", {"\udc00": 1}, ["surrogate"]),
        ("foreign", '{"ratio": NaN}', ["ratio", "finite"]),
        ("foreign", '{"ratio": 1e999}', ["ratio", "finite"]),
        ("foreign", '{"ratio": ' + "9" * 5000 + "}", ["ratio", "finite"]),
        ("foreign", {"code": ""}, ["code"]),
        ("foreign", '{"a":' * 65 + "1" + "}" * 65, ["TOOLKEEP_MAX_JSON_DEPTH"]),
        ("foreign", "[" * 100_000, ["TOOLKEEP_MAX_JSON_DEPTH"]),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_an_error_names_each_bad_argument_and_what_was_expected(name, raw, says):
    error = refusal(name, raw)
    assert error.code == "invalid_arguments"
    assert [part for part in says if part not in error.message] == [], error.message
    assert len(error.message) < 500


@pytest.mark.parametrize("mend", [True, False])
def test_no_part_of_a_write_is_ever_taken_for_the_whole(mend):
    edits = [{"old_string": 'a"}]\n\\', "new_string": "\u00e9\U0001f600", "replace_all": True}, EDIT]
    whole = json.dumps({"path": "a.txt", "edits": edits, "independent": False})
    codes = {whole[:length]: refusal("multi_edit", whole[:length], mend).code for length in range(1, len(whole))}
    assert {text: code for text, code in codes.items() if code != "arguments_truncated"} == {}
    assert refusal("multi_edit", {"path": "a", "edits": json.dumps([EDIT])[:-1]}).code == "arguments_truncated"


@pytest.mark.parametrize("raw", ['{"path": "src/ma', '{"path":', '{"path": "a", "lim'])
def test_a_read_that_stops_inside_a_string_or_before_a_value_is_truncated(raw):
    assert refusal("read_file", raw).code == "arguments_truncated"
