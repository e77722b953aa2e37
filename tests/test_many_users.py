"""The example host, unchanged, against two replicas."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.postgres import new_database
from tests.support.servers import SECRETS, ServerProcess, clean_environment
from tests.support.spaces import Bearer, file_url

ROOT = Path(__file__).parents[1]
HOST = ROOT / "examples/many_users/host.py"
CLAIM = file_url("people/user-1/outbox/claim.md")


@pytest.fixture(scope="module")
def replicas(cluster):
    """On a database of their own, since any replica may send an event, and so each must reach loopback."""
    environment = SECRETS | {"TOOLKEEP_DATABASE_URL": new_database(cluster), "TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32"}
    first, second = ServerProcess(environment), ServerProcess(environment)
    with first, second:
        yield first, second
        assert '"level": "error"' not in first.output + second.output


def run_host(replicas, answer):
    """Returns what it printed after its first line, and the operator of the tenant that it made."""
    command = [sys.executable, HOST, *(each.url for each in replicas)]
    environment = clean_environment() | {"TOOLKEEP_TOKEN": replicas[0].admin_token}
    run = subprocess.run(command, env=environment, input=answer, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")
    first, _, rest = run.stdout.partition("\n")
    return rest, Bearer(replicas[1], replicas[1].admin_token, first.removeprefix("Tenant "))


def test_two_people_have_private_folders_a_handbook_an_approval_and_a_bill(replicas):
    printed, admin = run_host(replicas, "y\n")
    rows = admin.items("/v1/audit", type="call", order="asc")
    assert [(row["subject"], row["error"]["code"] if row["error"] else row["status"]) for row in rows] == [
        ("user-1", "ok"),
        ("user-2", "ok"),
        ("user-2", "path_not_allowed"),
        ("user-1", "ok"),
        ("user-2", "ok"),
        ("user-2", "path_not_allowed"),
        ("user-1", "pending"),
        ("user-1", "ok"),
    ]
    assert [re.findall(r"[\w/-]+\.md", str(row["result"])) for row in rows if row["tool"] == "grep"] == [
        ["handbook/expenses.md", "people/user-1/trip.md"],
        ["handbook/expenses.md"],
    ]
    assert [row["subject"] for row in admin.items("/v1/audit", type="review")] == ["user-1"]
    assert admin.send("GET", CLAIM).text == "Please pay 35 euros.\n"
    for replica in replicas:
        assert any(row["request_id"] in replica.output for row in rows)
    assert "Event approval.pending for user-1\n" in printed
    assert printed.endswith(
        "Bill for user-1: 3 calls, 37 bytes, 0.06 euros\nBill for user-2: 4 calls, 9 bytes, 0.08 euros\n"
    )
    assert printed.replace("[y/N] ", "[y/N] y\n") in (ROOT / "docs/many-users.md").read_text()


def test_a_call_that_its_person_denies_writes_nothing(replicas):
    printed, admin = run_host(replicas, "n\n")
    assert "claim.md -> approval_denied\nBill for user-1: 3 calls, 16 bytes" in printed
    admin.refused(404, "file_not_found", "GET", CLAIM)
