"""`toolkeep check`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer
from rich.filesize import decimal

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import counted, harmless, say, show_json
from toolkeep.client import ApiError


@remote_command
def check(
    remote: Remote,
    workspace: Annotated[str | None, typer.Argument(help="Only this workspace of the tenant.")] = None,
) -> None:
    """Confirm that all stored content is there and intact, and that usage is counted right. By default, everywhere.

    The exit status is 1 if there is a problem, and otherwise 3 if a workspace could not be checked.
    """
    reports = []
    for report in [_check(remote, remote.tenant, workspace)] if workspace else _check_all(remote):
        reports.append(report)
        if not remote.as_json:
            _show(report)
    faulty = sum(bool(report["problems"]) for report in reports)
    unchecked = sum("error" in report for report in reports)
    if remote.as_json:
        show_json({"ok": not (faulty or unchecked), "workspaces": reports})
    else:
        scope = f"the tenant {remote.named_tenant}" if remote.named_tenant else "all tenants"
        verdict = f"{faulty} with problems" if faulty else "no problems"
        missed = f" {unchecked} more could not be checked." if unchecked else ""
        say(f"Checked {counted(len(reports) - unchecked, 'workspace')} of {scope}: {verdict}.{missed}")
    raise typer.Exit(1 if faulty else 3 if unchecked else 0)


def _check_all(remote: Remote) -> Iterator[dict[str, Any]]:
    """What is deleted meanwhile is passed over."""
    named = remote.named_tenant
    for tenant in [named] if named else [each["id"] for each in remote.client.list_tenants()]:
        try:
            names = [each["name"] for each in remote.client.list_workspaces(tenant)]
        except ApiError as error:
            if named or error.code != "tenant_not_found":
                raise
            continue
        for name in names:
            try:
                yield _check(remote, tenant, name)
            except ApiError as error:
                if error.code not in ("tenant_not_found", "workspace_not_found"):
                    raise


def _check(remote: Remote, tenant: str, workspace: str) -> dict[str, Any]:
    where = {"tenant": tenant, "workspace": workspace}
    try:
        return {**where, **remote.client.check_workspace(tenant, workspace)}
    except ApiError as error:
        if error.status < 500:
            raise
        return {**where, "ok": False, "problems": [], "error": str(error)}  # The other backend may still be up.


def _show(report: dict[str, Any]) -> None:
    where = f"{report['tenant']}/{report['workspace']}"
    if "error" in report:
        say(f"{where}: not checked: {harmless(report['error'])}")
        return
    verdict = "ok" if report["ok"] else counted(len(report["problems"]), "problem")
    read = f"{counted(report['files'], 'file')}, {counted(report['versions'], 'version')}, {decimal(report['bytes'])}"
    say(f"{where}: {verdict} ({read})")
    for problem in report["problems"]:
        say(f"  {harmless(problem['message'])} ({problem['code']})")
