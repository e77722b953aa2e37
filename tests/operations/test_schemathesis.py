"""`FUZZ_SECONDS=120` makes this a longer run, with every phase."""

import os
import subprocess
from pathlib import Path

from tests.support.postgres import new_database, sql
from tests.support.programs import schemathesis
from tests.support.servers import clean_environment, server_thread
from tests.support.spaces import Space
from toolkeep.tools import builtin_registry

CHECKS = ["not_a_server_error", *(f"{n}_conformance" for n in ("status_code", "content_type", "response_schema"))]


def test_generated_requests_find_no_500_and_no_undeclared_shape(cluster, tmp_path):
    seconds, database = os.environ.get("FUZZ_SECONDS"), new_database(cluster)
    extent = [f"--max-time={seconds}"] if seconds else ["--phases=examples,fuzzing", "--max-examples=2"]
    with server_thread(database, builtin_registry()) as server:  # Which has no tool that connects anywhere.
        for tenant in ("fuzzed", "spare"):
            ws = Space(server, files={"notes.md": "END"}, tenant=tenant)
            ws.data("edit_file", path="notes.md", old_string="END", new_string="more END")
        paths = server.http.get("/openapi.json").json()["paths"]
        operations = [(path, each) for path in paths for each in paths[path].values()]
        # A provider's or a webhook's URL is connected to, so the routes that take one are left out.
        outbound = [each for path, each in operations if "/providers" in path or "/webhooks" in path]
        left_out = [each["operationId"] for each in outbound if "requestBody" in each]
        assert len(left_out) == 4
        command = [
            *(*schemathesis(), "--config-file", Path(__file__).with_name("schemathesis.toml"), "run"),
            *(f"{server.url}/openapi.json", f"--header=Authorization: Bearer {server.admin_token}", *extent),
            *("--seed=1", f"--checks={','.join(CHECKS)}", "--suppress-health-check=all", "--generation-database=none"),
            *("--max-redirects=0", "--request-timeout=120", "--no-shrink"),
            *(f"--exclude-operation-id={name}" for name in left_out),
        ]
        ran = subprocess.run(command, env=clean_environment(), cwd=tmp_path, capture_output=True, text=True)
    print(ran.stdout, ran.stderr)
    assert ran.returncode == 0
    assert f"Tested: {len(operations) - len(left_out)}\n" in ran.stdout
    done = {row[0] for row in sql(database, "SELECT tool FROM audit_events WHERE status = 'ok' AND session_id <> 's'")}
    assert done, "no request got as far as a workspace"
    assert not sql(database, "SELECT FROM providers UNION ALL SELECT FROM webhooks")
