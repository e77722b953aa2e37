"""`toolkeep tenants`, `workspaces`, `fork` and `keys`."""

from typing import Annotated, Any, Literal

import typer
from rich.filesize import decimal

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import local_time, warn
from toolkeep.cli.values import At, bounds, json_object, moment, mount_list, only_given

tenants = typer.Typer(no_args_is_help=True, help="Create, list, change and delete tenants.")
workspaces = typer.Typer(no_args_is_help=True, help="Create, list, change and delete a tenant's workspaces.")
keys = typer.Typer(no_args_is_help=True, help="Create, list and revoke a tenant's keys.")

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Name = Annotated[str | None, typer.Option(help="A name for people.")]
PolicyJson = Annotated[str | None, typer.Option(help="Policy fields, as JSON or @FILE.")]
MaxBytes = Annotated[int | None, typer.Option(min=0, help="The quota on live files' bytes.")]
MaxFiles = Annotated[int | None, typer.Option(min=0, help="The quota on live files.")]
Mounts = Annotated[
    list[str] | None,
    typer.Option("--mount", metavar="FOLDER=WORKSPACE|none", help="Show a workspace there. Repeat it for each mount."),
]
Payloads = Annotated[
    Literal["excerpt", "hash"] | None, typer.Option(help="What the log keeps of arguments and results.")
]


def _bound(help: str) -> Any:
    return typer.Option(metavar="N|none", help=help)


CallsPerSecond = Annotated[str | None, _bound("Over all replicas together.")]
ConcurrentCalls = Annotated[str | None, _bound("Requests at once, in each process.")]
MaxStoredBytes = Annotated[str | None, _bound("Over the files and history of all its workspaces.")]
AuditDays = Annotated[str | None, _bound("How long audit rows are kept.")]
VersionDays = Annotated[str | None, _bound("How long replaced and deleted versions are kept.")]


@tenants.command("list")
@remote_command
def list_tenants(remote: Remote) -> None:
    """List the tenants."""
    remote.show_all(
        remote.client.list_tenants(),
        {
            "ID": lambda tenant: tenant["id"],
            "NAME": lambda tenant: tenant["name"],
            "STATE": lambda tenant: "suspended" if tenant["suspended"] else "active",
            "CREATED": lambda tenant: local_time(tenant["created_at"]),
        },
        if_empty="There are no tenants. Make one with: toolkeep tenants create ID",
    )


@tenants.command("create")
@remote_command
def create_tenant(
    remote: Remote,
    id: str,
    name: Name = None,
    calls_per_second: CallsPerSecond = None,
    concurrent_calls: ConcurrentCalls = None,
    max_stored_bytes: MaxStoredBytes = None,
    audit_days: AuditDays = None,
    version_days: VersionDays = None,
    audit_payloads: Payloads = None,
) -> None:
    """Create a tenant."""
    fields = only_given(
        name=name,
        limits=bounds(
            calls_per_second=calls_per_second, concurrent_calls=concurrent_calls, max_stored_bytes=max_stored_bytes
        ),
        retention=bounds(audit_days=audit_days, version_days=version_days),
        audit_payloads=audit_payloads,
    )
    remote.show(remote.client.create_tenant(id, **fields))


@tenants.command("show")
@remote_command
def show_tenant(remote: Remote, id: str) -> None:
    """Show a tenant."""
    remote.show(remote.client.get_tenant(id))


@tenants.command("update")
@remote_command
def update_tenant(
    remote: Remote,
    id: str,
    name: Name = None,
    suspended: Annotated[bool | None, typer.Option("--suspend/--resume", help="Refuse its keys, or stop that.")] = None,
    calls_per_second: CallsPerSecond = None,
    concurrent_calls: ConcurrentCalls = None,
    max_stored_bytes: MaxStoredBytes = None,
    audit_days: AuditDays = None,
    version_days: VersionDays = None,
    audit_payloads: Payloads = None,
) -> None:
    """Rename, suspend or resume a tenant, or change the given limits. `none` lifts one."""
    fields = only_given(
        name=name,
        limits=bounds(
            calls_per_second=calls_per_second, concurrent_calls=concurrent_calls, max_stored_bytes=max_stored_bytes
        ),
        retention=bounds(audit_days=audit_days, version_days=version_days),
        audit_payloads=audit_payloads,
    )
    remote.show(remote.client.update_tenant(id, **fields, **only_given(suspended=suspended)))


@tenants.command("delete")
@remote_command
def delete_tenant(remote: Remote, id: str, yes: Yes = False) -> None:
    """Erase a tenant, with its files and its audit log."""
    if yes or typer.confirm(f"Erase the tenant {id}, with all its files and its audit log?", abort=True, err=True):
        remote.client.delete_tenant(id)
        remote.show({"deleted": id})


@workspaces.command("list")
@remote_command
def list_workspaces(remote: Remote) -> None:
    """List the workspaces."""
    remote.show_all(
        remote.client.list_workspaces(remote.tenant),
        {
            "NAME": lambda workspace: workspace["name"],
            "BACKEND": lambda workspace: workspace["backend"],
            "FILES": lambda workspace: workspace["usage"]["files"],
            "SIZE": lambda workspace: decimal(workspace["usage"]["bytes"]),
            "HISTORY": lambda workspace: decimal(workspace["usage"]["history_bytes"]),
            "CREATED": lambda workspace: local_time(workspace["created_at"]),
        },
        if_empty=f"There are no workspaces. Make one with: toolkeep workspaces create NAME -t {remote.tenant}",
    )


def _workspace_fields(
    policy: str | None, max_bytes: int | None, max_files: int | None, mounts: list[str] | None
) -> Any:
    quota = only_given(max_bytes=max_bytes, max_files=max_files)
    return only_given(policy=json_object(policy, "--policy"), quota=quota, mounts=mount_list(mounts))


@workspaces.command("create")
@remote_command
def create_workspace(
    remote: Remote,
    name: str,
    backend: Annotated[str, typer.Option(help="postgres or s3.")] = "postgres",
    policy: PolicyJson = None,
    max_bytes: MaxBytes = None,
    max_files: MaxFiles = None,
    mounts: Mounts = None,
) -> None:
    """Create a workspace."""
    fields = _workspace_fields(policy, max_bytes, max_files, mounts)
    remote.show(remote.client.create_workspace(remote.tenant, name, backend=backend, **fields))


@remote_command
def fork(
    remote: Remote,
    source: str,
    name: str,
    policy: PolicyJson = None,
    max_bytes: MaxBytes = None,
    max_files: MaxFiles = None,
    mounts: Mounts = None,
    at: At = None,
) -> None:
    """Start a new workspace from another's files, policy, quota and mounts. No content is copied."""
    fields = _workspace_fields(policy, max_bytes, max_files, mounts)
    remote.show(remote.client.fork_workspace(remote.tenant, source, name, at=moment(at, "--at"), **fields))


@workspaces.command("show")
@remote_command
def show_workspace(remote: Remote, name: str) -> None:
    """Show a workspace's policy, quota, mounts and usage."""
    remote.show(remote.client.get_workspace(remote.tenant, name))


@workspaces.command("update")
@remote_command
def update_workspace(
    remote: Remote,
    name: str,
    policy: PolicyJson = None,
    max_bytes: MaxBytes = None,
    max_files: MaxFiles = None,
    mounts: Mounts = None,
) -> None:
    """Change the given policy fields and quotas, or all the mounts. A null field goes back to its default."""
    fields = _workspace_fields(policy, max_bytes, max_files, mounts)
    remote.show(remote.client.update_workspace(remote.tenant, name, **fields))


@workspaces.command("delete")
@remote_command
def delete_workspace(remote: Remote, name: str, yes: Yes = False) -> None:
    """Erase a workspace's files and their history."""
    if yes or typer.confirm(f"Erase {remote.tenant}'s workspace {name}, with all its files?", abort=True, err=True):
        remote.client.delete_workspace(remote.tenant, name)
        remote.show({"deleted": name})


@keys.command("list")
@remote_command
def list_keys(remote: Remote) -> None:
    """List the keys."""
    remote.show_all(
        remote.client.list_keys(remote.tenant),
        {
            "ID": lambda key: key["id"],
            "NAME": lambda key: key["name"],
            "SCOPES": lambda key: key["scopes"],
            "WORKSPACES": lambda key: "all" if key["workspaces"] is None else key["workspaces"],
            "EXPIRES": lambda key: local_time(key["expires_at"]),
            "REVOKED": lambda key: local_time(key["revoked_at"]),
            "MCP URL": lambda key: key.get("mcp_url"),
        },
        if_empty=f"There are no keys. Make one with: toolkeep keys create -t {remote.tenant}",
    )


@keys.command("create")
@remote_command
def create_key(
    remote: Remote,
    name: Name = None,
    scope: Annotated[
        list[str] | None, typer.Option(help="call (the default), files, audit, review or manage. Repeatable.")
    ] = None,
    workspace: Annotated[list[str] | None, typer.Option(help="Only this workspace. Repeatable.")] = None,
    policy: PolicyJson = None,
    expires: Annotated[str | None, typer.Option(help="A span such as 30d, or a time.")] = None,
    trusts: Annotated[
        str | None, typer.Option(metavar="ISSUER", help="An OIDC issuer whose tokens MCP clients can bring.")
    ] = None,
    claims: Annotated[str | None, typer.Option(help="Claims that those tokens need, as JSON or @FILE.")] = None,
) -> None:
    """Create a key, and print its token."""
    if claims is not None and trusts is None:
        raise typer.BadParameter("it needs --trusts, with the issuer's URL.", param_hint="--claims")
    fields = only_given(
        name=name,
        scopes=scope or None,
        workspaces=workspace or None,
        policy=json_object(policy, "--policy"),
        expires_at=moment(expires, "--expires", ahead=True),
        trusts=None if trusts is None else only_given(issuer=trusts, claims=json_object(claims, "--claims")),
    )
    remote.show(remote.client.create_key(remote.tenant, **fields))
    if not remote.as_json:
        warn("Keep the token: it is not shown again.")


@keys.command("revoke")
@remote_command
def revoke_key(remote: Remote, id: str) -> None:
    """Revoke a key, from its very next call."""
    remote.client.revoke_key(remote.tenant, id)
    remote.show({"revoked": id})
