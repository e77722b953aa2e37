"""What every command that talks to a running service shares: its options, and finding the service."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from toolkeep.cli.terminal import show_fields, show_json, show_table
from toolkeep.client import Toolkeep
from toolkeep.client.operations import DEFAULT_URL
from toolkeep.core.errors import SetupError
from toolkeep.embedded.folder import DataFolder

T = TypeVar("T")

_PANEL = "Connection and output"
_RETRIES = 2


class Remote:
    def __init__(
        self,
        tenant: Annotated[
            str | None,
            typer.Option(
                "--tenant", "-t", envvar="TOOLKEEP_TENANT", help="The tenant to act for.", rich_help_panel=_PANEL
            ),
        ] = None,
        url: Annotated[
            str | None, typer.Option(envvar="TOOLKEEP_URL", help="The service.", rich_help_panel=_PANEL)
        ] = None,
        data_dir: Annotated[
            Path | None,
            typer.Option(envvar="TOOLKEEP_DATA_DIR", help="A local service's data folder.", rich_help_panel=_PANEL),
        ] = None,
        as_json: Annotated[bool, typer.Option("--json", help="Print JSON.", rich_help_panel=_PANEL)] = False,
    ) -> None:
        self.named_tenant = tenant
        self._folder = DataFolder(data_dir)
        self._local_url = _read(self._folder.url_file)
        self.url = (url or self._local_url or DEFAULT_URL).rstrip("/")
        self.as_json = as_json

    @property
    def tenant(self) -> str:
        if self.named_tenant is None:
            raise typer.BadParameter("name a tenant with it, or with TOOLKEEP_TENANT.", param_hint="--tenant")
        return self.named_tenant

    @cached_property
    def client(self) -> Toolkeep:
        return self.client_for(self.named_tenant)

    def client_for(self, tenant: str | None, token: str | None = None) -> Toolkeep:
        return Toolkeep(self.url, token or self._token(), tenant=tenant, retries=_RETRIES)

    def show(self, record: Mapping[str, Any]) -> None:
        (show_json if self.as_json else show_fields)(record)

    def show_all(self, items: Iterable[T], columns: Mapping[str, Callable[[T], Any]], *, if_empty: str) -> None:
        if self.as_json:
            show_json(list(items))
        else:
            show_table(items, columns, if_empty=if_empty)

    def _token(self) -> str:
        if token := os.environ.get("TOOLKEEP_TOKEN"):
            return token
        # The local admin token goes only to the service that it belongs to.
        if self.url.replace("//localhost", "//127.0.0.1") == (self._local_url or DEFAULT_URL) and (
            token := os.environ.get("TOOLKEEP_ADMIN_TOKEN") or _read(self._folder.admin_token_file)
        ):
            return token
        raise SetupError(
            f"There is no token for {self.url}. Set TOOLKEEP_TOKEN, or start a local service with `toolkeep serve` "
            "(and give the same --data-dir here, if you give it one)."
        )


def _read(file: Path) -> str | None:
    with suppress(OSError):
        return file.read_text(encoding="utf-8-sig").strip()
    return None


def remote_command(function: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `Remote`, and passes it one as its first argument."""
    shared = inspect.signature(Remote).parameters
    parameters = [*list(inspect.signature(function).parameters.values())[1:], *shared.values()]

    @wraps(function)
    def command(**options: Any) -> None:
        function(Remote(**{name: options.pop(name) for name in shared}), **options)

    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
