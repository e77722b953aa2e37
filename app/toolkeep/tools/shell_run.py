"""Runs a command in the sandbox for a tool, and stages its changes."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from pydantic import BaseModel

from toolkeep.core.calls import ProcessEffect
from toolkeep.core.errors import ToolError
from toolkeep.core.json_values import json_size
from toolkeep.core.offload import offload
from toolkeep.derived.secret_documents import refuse_secret_documents
from toolkeep.sandbox.jobs import Job, Result
from toolkeep.sandbox.output import last_part
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import head_and_tail, leading
from toolkeep.toolkit import Context
from toolkeep.tools.results import Notice, joined
from toolkeep.tools.script_output import FRAME_BYTES, ending, some
from toolkeep.tools.shell_changes import ShellChanges, UnknownOrigin
from toolkeep.tools.shell_refusals import note_hidden_files
from toolkeep.tools.shell_source import ShellSource

_COMMAND_IN_EFFECT = 1000
_SPARE_SECONDS = 5  # The service keeps the time. The runner's own bound is for a service that hangs.
_NAMED = 5
_CUT = "Only the end of the output is shown. Narrow it with grep, head or sed -n."
_CP_KEEPS_TIMES = {"BASH_FUNC_cp%%": '() { command cp --preserve=timestamps "$@"; }'}


class Ran(BaseModel):
    output: str
    exit_code: int
    truncated: bool
    notice: Notice = None


async def run_script(
    context: Context,
    command: str,
    *,
    stdin: bytes = b"",
    folder: str = "",
    seconds: float | None = None,
    environment: Mapping[str, str] | None = None,
) -> Ran:
    """`folder` is the canonical path where it starts."""
    workspace, policy = context.workspace, context.policy
    masked = await offload(len(command), mask_text, command)
    effect = ProcessEffect(command=head_and_tail(masked, _COMMAND_IN_EFFECT), exit_code=None)
    deadline = asyncio.get_running_loop().time() + seconds if seconds else None

    async def run(job: Job) -> Ran:
        try:
            async with asyncio.timeout_at(deadline):
                result = await context.sandbox.run(job, source)
        except asyncio.CancelledError:
            effect.timed_out = True
            raise
        except TimeoutError:
            effect.timed_out = True
            message = f"The script ran into its timeout of {seconds:g} seconds. Nothing was changed."
            raise ToolError("timeout", message) from None
        except ToolError as error:
            if error.info.code == "file_too_large":
                is_policy = job.max_file_bytes == policy.max_file_bytes
                error.info.message += f" The limit is {'max_file_bytes' if is_policy else 'TOOLKEEP_MAX_UPLOAD_BYTES'}."
            raise
        ran = _shown(result, policy.max_result_bytes)
        effect.exit_code, effect.output_truncated = ran.exit_code, ran.truncated
        if workspace.hides_some:
            await offload(len(command) + len(ran.output), note_hidden_files, workspace, command, ran.output)
        try:
            await (changes := ShellChanges(workspace, source, result)).stage()
            if workspace.mounts:
                await refuse_secret_documents(context.texts, workspace.mounts, changes.copied)
        except ToolError as error:
            error.info.message += " None of the script's changes were kept."
            raise
        return ran

    source = ShellSource(workspace, await workspace.snapshot())
    job = Job(
        tenant=source.tenant,
        view=source.view,
        command=command,
        timeout=policy.call_timeout_seconds + _SPARE_SECONDS,
        max_file_bytes=policy.largest_file(workspace.limits),
        stdin=stdin,
        folder=folder,
        environment=environment or {},
    )
    try:
        return await run(job)
    except UnknownOrigin:
        # A copy's time tells which masked file it came from. Not on the first run, since it would mislead `make`.
        return await run(replace(job, environment={**job.environment, **_CP_KEEPS_TIMES}))
    finally:
        context.report(effect)


def _shown(result: Result, most_bytes: int) -> Ran:
    notices = leading(_notices(result), most_bytes // 2)
    room = most_bytes - FRAME_BYTES - json_size(notices)
    printed = result.output.decode(errors="replace")
    output = last_part(printed)
    if truncated := output != printed or result.output_bytes > len(result.output) or json_size(output) > room:
        output = ending(output, room - len(_CUT))
        notices.insert(0, _CUT)
    return Ran(output=output, exit_code=result.exit_code, truncated=truncated, notice=joined(notices))


def _notices(result: Result) -> list[str]:
    notices = []
    if result.stopped:
        notices.append(
            f"Killed when the script ended: {some(result.stopped, _NAMED)}. Their output may be incomplete. "
            "Use wait to let background jobs finish."
        )
    if result.scratch:
        notices.append(f"Not kept, being outside /workspace: {some(result.scratch, _NAMED)}.")
    if result.empty_folders:
        notices.append(f"Empty folders are not kept: {some(result.empty_folders)}.")
    if result.left_out:
        notices.append(f"Not in the shell, for a name of over 255 bytes: {some(result.left_out)}.")
    return notices
