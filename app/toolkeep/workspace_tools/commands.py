"""Makes each `NAME/tool.json` under `tool_paths` into the tool `workspace__NAME`, which runs in the sandbox."""

import json
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError

from toolkeep.core.errors import InvalidRequest, ToolError, quote
from toolkeep.core.ids import require_storable
from toolkeep.core.json_values import dump_json, first_fault, parse_json
from toolkeep.core.limits import KIB, MIB, Limits
from toolkeep.core.offload import checkpoint
from toolkeep.core.paths import MOUNT, base_name
from toolkeep.core.policy import WORKSPACE_PROVIDER, Description, Policy
from toolkeep.remote.models import ToolSpec
from toolkeep.remote.names import offered_name
from toolkeep.remote.schemas import PatternBudget
from toolkeep.remote.tools import TenantTool, check_tool
from toolkeep.text.secrets import mask_json
from toolkeep.toolkit import Context
from toolkeep.tools.shell_run import Ran, run_script
from toolkeep.workspace_tools.definitions import Defined, Kind, Source

_BYTES_OF_ALL = MIB
_COMPILED_GROWTH = 40  # About how much more memory a schema takes than its JSON.
_JSON_LIMITS = Limits()


def _as_command(value: Any) -> Any:
    is_words = isinstance(value, list) and all(isinstance(word, str) for word in value)
    return shlex.join(value) if is_words else value


class ToolFile(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    description: Description
    parameters: dict[str, Any]
    command: Annotated[
        str, StringConstraints(pattern=r"\S"), AfterValidator(require_storable), BeforeValidator(_as_command)
    ]
    read_only: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class _CommandTool(TenantTool):
    path: str
    fault: str | None = None
    """Set for a broken file's tool, which is never offered, and exists so that a call is told the cause."""

    def why_not_offered(self, policy: Policy) -> str | None:
        if not policy.is_tool_file(self.path):  # The policy has changed during the request.
            return "it is no longer under tool_paths"
        return super().why_not_offered(policy) or self.fault


def _define(sources: Sequence[Source], policy: Policy) -> Defined:
    defined, patterns, size = Defined(), PatternBudget(), 0
    tools: dict[str, _CommandTool] = {}
    for source in sources:
        checkpoint()
        name = offered_name(WORKSPACE_PROVIDER, base_name(source.folder))
        if not source.folder or source.folder.removesuffix(base_name(source.folder)) not in policy.tool_prefixes:
            defined.skip(source, ValueError("it must be in a folder of its own, which gives the tool its name"))
            continue
        try:
            if name in tools and not tools[name].fault:
                raise ValueError(f"the name {name} is taken by {quote(tools[name].path)}")
            file = _parsed(source)
            if size + source.entry.size > _BYTES_OF_ALL:
                raise ValueError(f"with it, the workspace's tool.json files have more than {_BYTES_OF_ALL} bytes")
            size += source.entry.size
            spec = ToolSpec(name=base_name(source.folder), **file.model_dump(exclude={"command"}))
            check_tool(WORKSPACE_PROVIDER, spec, patterns)
            tools[name] = _tool(name, source, file)
        except ValueError as error:
            fault = f"{quote(source.entry.path)} is broken: {defined.skip(source, error).reason}"
            with suppress(ValueError):  # The fault may be that no tool can have this name.
                tools.setdefault(name, _tool(name, source, _BROKEN, fault))
    defined.tools = {tool.path: tool for tool in tools.values()}
    defined.size = _COMPILED_GROWTH * size + patterns.spent + 8 * KIB * len(tools)
    return defined


def _parsed(source: Source) -> ToolFile:
    try:
        value = parse_json(source.text().decode(), _JSON_LIMITS)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON, at line {error.lineno}, column {error.colno}: {_cause(error)}") from None
    if not isinstance(value, dict):
        raise ValueError("it must be one object, with description, parameters and command")
    if fault := first_fault(value):
        raise ValueError(f"it is not sound JSON: {fault}")
    try:
        file = ToolFile.model_validate(value)
    except ValidationError as error:
        faults = InvalidRequest.of((each["loc"], each) for each in error.errors())
        raise ValueError(faults.message.removesuffix(".")) from None
    if not source.is_masked:
        return file
    return file.model_copy(update=mask_json({"description": file.description, "parameters": file.parameters}))


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#", "```")):
        return "JSON has no comments or code fences"
    if before.endswith(",") and after.startswith(("}", "]")):
        return "JSON has no comma after the last item"
    return error.msg if error.doc.strip() else "the file is empty"


def _tool(name: str, source: Source, file: ToolFile, fault: str | None = None) -> _CommandTool:
    entry, folder, command = source.entry, source.folder, file.command

    async def run(arguments: dict[str, Any], context: Context) -> Ran:
        now = await context.workspace.stat(entry.path)
        if not (now and now.sha256 == entry.sha256):
            message = f"{quote(entry.path)} has changed since this request began, so nothing ran. Call it again."
            raise ToolError("file_changed", message)
        stdin = dump_json(arguments) + b"\n"
        return await run_script(context, command, stdin=stdin, folder=folder, environment=_environment(folder))

    return _CommandTool(
        name,
        file.description,
        file.parameters,
        run,
        access="read" if file.read_only else "write",
        provider=WORKSPACE_PROVIDER,
        opt_in=False,
        script=True,
        path=entry.path,
        fault=fault,
    )


def _environment(folder: str) -> dict[str, str]:
    """Keeps programs from picking up code or settings elsewhere in the workspace, where any caller can write."""
    own = f"/{MOUNT}/{folder}"
    return {
        "TOOL_FOLDER": own,  # The sandbox's sitecustomize.py puts it on Python's path.
        "PYTHONSAFEPATH": "1",
        "PYTHONNOUSERSITE": "1",
        "PYTEST_ADDOPTS": shlex.join(["-c", "/dev/null", f"--rootdir={own}", f"--confcutdir={own}"]),
        # A repository's settings can name commands. With this, git opens only those that safe.directory lists.
        "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1",
        "GIT_CONFIG_PARAMETERS": "'safe.directory=/tmp/*'",
    }


_BROKEN = ToolFile(description="Broken.", parameters={"type": "object"}, command="false", read_only=True)

TOOL_FILES = Kind(
    file_name="tool.json",
    prefixes=attrgetter("tool_prefixes"),
    levels=2,
    most_files=100,
    most_bytes=64 * KIB,
    choose=lambda files, _: files,
    runs_commands=True,
    define=_define,
)
