"""`toolkeep approvals`."""

import sys
from collections.abc import Callable
from itertools import islice
from typing import Annotated, Any, Literal

import typer

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import cell, local_time, say, show_diff, show_fields, show_json, who
from toolkeep.client.types import Approval

app = typer.Typer(no_args_is_help=True, help="List, read, approve and deny the calls that a policy holds.")

_LONGEST_DETAIL = 60


def _detail(approval: Approval) -> str:
    if approval["preview_lost"]:
        return "(preview lost)"
    arguments = approval["arguments"]
    detail = cell(arguments.get("path", arguments) if isinstance(arguments, dict) else arguments)
    return detail[:_LONGEST_DETAIL] + "…" * (len(detail) > _LONGEST_DETAIL)


@app.command("list")
@remote_command
def list_approvals(
    remote: Remote,
    status: Literal["pending", "approved", "denied", "expired", "superseded", "any"] = "pending",
    workspace: Annotated[str | None, typer.Option("--workspace", "-w")] = None,
    session: str | None = None,
    subject: str | None = None,
    limit: Annotated[int | None, typer.Option("--limit", "-n", min=1, help="How many of the latest to list.")] = None,
) -> None:
    """List the calls that wait for a decision, newest first."""
    wanted = None if status == "any" else status
    found = remote.client.list_approvals(status=wanted, workspace=workspace, session_id=session, subject=subject)
    columns: dict[str, Callable[[Approval], Any]] = {
        "ID": lambda each: each["id"],
        "ASKED": lambda each: local_time(each["created_at"]),
        "WHERE": lambda each: f"{each['tenant']}/{each['workspace']}",
        "WHO": who,
        "SESSION": lambda each: each["session_id"],
        "STATUS": lambda each: each["status"],
        "TOOL": lambda each: each["tool"],
        "DETAIL": _detail,
    }
    if status != "pending":
        columns["DECIDED BY"] = lambda each: (
            each["decided_by_subject"] or each["decided_by_key_name"] or each["decided_by"]
        )
    remote.show_all(islice(found, limit), columns, if_empty="No approvals match.")


@app.command()
@remote_command
def show(remote: Remote, id: str) -> None:
    """Show a held call, with its arguments and the diff that approving allows."""
    approval = remote.client.get_approval(id)
    if remote.as_json:
        show_json(approval)
        return
    show_fields({name: value for name, value in approval.items() if name not in ("diff", "preview_lost")})
    if approval["preview_lost"]:
        say("\nThe store has lost this call's arguments and diff. It can be denied, and not approved.")
    else:
        show_diff(approval["diff"] and f"\n{approval['diff']}", sys.stdout)


@app.command()
@remote_command
def approve(
    remote: Remote, id: str, reason: Annotated[str | None, typer.Option(help="For the audit log.")] = None
) -> None:
    """Let a held call run, once."""
    _report(remote, remote.client.approve(id, reason))


@app.command()
@remote_command
def deny(
    remote: Remote, id: str, reason: Annotated[str | None, typer.Option(help="The model reads this.")] = None
) -> None:
    """Refuse a held call."""
    _report(remote, remote.client.deny(id, reason))


def _report(remote: Remote, approval: Approval) -> None:
    if remote.as_json:
        show_json(approval)
    else:
        where = f"{approval['tenant']}/{approval['workspace']}"
        say(f"{approval['status'].capitalize()} in {where}: {cell(approval['tool'])} {_detail(approval)}")
