"""The client's types say what the OpenAPI document says."""

import types as builtin
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from toolkeep.client import types

SCHEMA_OF = {
    "Error": "ErrorInfo",
    "Key": "ApiKey",
    "Link": "CreatedLink",
    "Result": "CallResult",
    "Results": "CallsResponse",
    "Session": "SessionSummary",
    "Usage": "WorkspaceUsage",
}
# For what the client sends: the schema, and the fields of it that are arguments of their own.
SENT_AS = {
    "BatchOptions": ("CallsRequest", {"session_id", "turn_id", "calls", "text", "format"}),
    "ErasureSelector": ("NewErasure", {"dry_run"}),
    "KeyFields": ("NewKey", set()),
    "ProviderFields": ("ProviderPatch", set()),
    "WebhookFields": ("WebhookPatch", set()),
    "QuotaSetting": ("QuotaSetting", set()),
    "Span": ("UndoRequest", {"dry_run", "force"}),
    "TenantChanges": ("TenantPatch", set()),
    "TenantFields": ("NewTenant", {"id"}),
    "TokenFields": ("NewToken", {"subject"}),
    "WorkspaceFields": ("NewWorkspace", {"name", "from_workspace", "at"}),
}
QUERY_OF = {"ApprovalFilter": "/v1/approvals", "AuditFilter": "/v1/audit", "SessionFilter": "/v1/sessions"}
QUERY_OF["UsageFilter"] = "/v1/usage"
NOT_JSON = {"Attribution", "Download", "Event", "FileHead", "FileOptions"}
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null", list: "array"}
JSON_TYPES |= {dict: "object", Mapping: "object", datetime: "string"}
TYPES = {name: value for name, value in vars(types).items() if is_typeddict(value)}


@pytest.fixture(scope="module")
def document(server):
    return server.http.get("/openapi.json").json()


def named(document, name):
    schemas = document["components"]["schemas"]
    return schemas.get(name) or schemas.get(f"{name}-Output")


def branches(document, schema):
    if "$ref" in schema:
        return branches(document, named(document, schema["$ref"].rpartition("/")[2]))
    return [each for branch in schema.get("anyOf", ()) for each in branches(document, branch)] or [schema]


def differences(document, hint, schema, where, seen):
    """Walks a result's type and its schema together."""
    ours = get_args(hint) if get_origin(hint) in (Union, builtin.UnionType) else [hint]
    theirs = branches(document, schema)
    if hint is Any:
        return
    if len(ours) != len(theirs):
        yield f"{where} is {hint}, not {schema}"
    for one, other in zip(ours, theirs, strict=False):
        kind = get_origin(one) or one
        if is_typeddict(one):
            seen.add(one.__name__)
            yield from field_differences(document, one, other, seen)
        elif kind is Literal:
            if set(get_args(one)) != set(other.get("enum") or [other["const"]]):
                yield f"{where} is {one}, not {other}"
        elif JSON_TYPES[kind] != other.get("type"):
            yield f"{where} is {one}, not {other}"
        elif kind is list:
            yield from differences(document, get_args(one)[0], other["items"], where, seen)


def field_differences(document, typed, schema, seen):
    hints, properties = get_type_hints(typed), schema["properties"]
    yield from (f"{typed.__name__}.{name} is on one side only" for name in hints.keys() ^ properties.keys())
    for name in hints.keys() & properties.keys():
        field = properties[name]
        if name in typed.__optional_keys__ and type(None) not in get_args(hints[name]):  # Left out, never null.
            field = {"anyOf": [each for each in branches(document, field) if each.get("type") != "null"]}
        yield from differences(document, hints[name], field, f"{typed.__name__}.{name}", seen)


def test_every_result_has_its_schemas_fields_and_types(document):
    seen, found = set(), []
    for name in TYPES.keys() - SENT_AS.keys() - QUERY_OF.keys() - NOT_JSON:
        if schema := named(document, SCHEMA_OF.get(name, name)):
            found += differences(document, TYPES[name], schema, name, seen)
    assert set(found) == set()
    assert TYPES.keys() - seen == {*SENT_AS, *QUERY_OF, *NOT_JSON}


def test_every_field_and_filter_of_a_request_can_be_given(document):
    for name, (schema, apart) in SENT_AS.items():
        assert get_type_hints(TYPES[name]).keys() == named(document, schema)["properties"].keys() - apart, name
    for name, path in QUERY_OF.items():
        query = {each["name"] for each in document["paths"][path]["get"]["parameters"] if each["in"] == "query"}
        assert get_type_hints(TYPES[name]).keys() == query - {"limit", "cursor", "order", "group_by", "format"}, name
