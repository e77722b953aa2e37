import json

import jsonschema_rs
import pytest

from tests.support.spaces import MAIN
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def document(server):
    return server.http.get("/openapi.json").json()


def validator(document, name):
    schema = {"$ref": f"#/components/schemas/{name}", "components": document["components"]}
    return jsonschema_rs.validator_for(schema, offline=True)


def test_every_json_body_has_an_example_that_fits_its_schema(document):
    schemas = document["components"]["schemas"]
    bodies = json.dumps([op.get("requestBody") for path in document["paths"].values() for op in path.values()])
    used = {name for name in schemas if f'/{name}"' in bodies}
    assert {"NewTenant", "NewKey", "CallsRequest"} <= used
    for name in used | {"CallsResponse", "Problem"}:
        validator(document, name).validate(schemas[name]["examples"][0])


def test_errors_are_declared_as_problem_documents(document):
    operations = [op for path in document["paths"].values() for op in path.values()]
    responses = [op["responses"] for op in operations if not op["operationId"].startswith("mcp")]  # JSON-RPC's.
    types = {kind for each in responses for status in each if int(status) >= 400 for kind in each[status]["content"]}
    assert types == {"application/problem+json"}


def test_real_answers_fit_their_schemas(document, any_space):
    ws = any_space()
    results = [ws.call("write_file", {"path": "f", "content": ""}, dry_run=True), ws.call("nope", {})]
    validator(document, "CallsResponse").validate({"results": results})
    validator(document, "AuditRow").validate(ws.audit()[-1])
    validator(document, "Problem").validate(ws.agent.send("GET", f"{MAIN}/files").json())


def test_a_request_is_logged_as_json_under_the_id_that_the_caller_gets(any_space, server):
    ws = any_space()
    response = ws.agent.send("GET", f"{MAIN}/files/private-name")
    request_id = response.json()["request_id"]
    assert request_id == response.headers["X-Request-Id"]
    line = eventually(lambda: [line for line in server.output.splitlines() if request_id in line])[0]
    expected = {"event": "request", "status": 403, "route": "/v1/workspaces/{workspace}/files/{path}"}
    assert expected.items() <= json.loads(line).items()
    assert not any(secret in server.output for secret in ("private-name", ws.agent.token, server.admin_token))
