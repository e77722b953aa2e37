import asyncio
import re
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field

from toolkeep.core.calls import ProcessEffect
from toolkeep.core.json_values import json_size
from toolkeep.core.offload import offload
from toolkeep.sandbox.pool import Pool, Worker
from toolkeep.sandbox.wire import Message
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import head_and_tail, leading
from toolkeep.toolkit import Arguments, Context, Tool, ToolError, tool
from toolkeep.tools.results import Notice, joined
from toolkeep.tools.script_output import FRAME_BYTES, ending, some
from toolkeep.tools.shell_files import Mirror, Outcome, take_snapshot

_COMMAND_IN_EFFECT = 1000
_RANGE = re.compile(r"\{(-?[0-9]{1,9})\.\.(-?[0-9]{1,9})\}")
_LONGEST_RANGE = 10_000
_CUT = "Only the end of the output is shown. Narrow it with grep, head or sed -n."


class Bash(Arguments):
    command: str = Field(description="One command or a whole script.")
    timeout: float | None = Field(None, ge=0, description="Seconds to allow. It can only shorten the usual limit.")


class Ran(BaseModel):
    output: str
    exit_code: int
    truncated: bool
    notice: Notice = None


def bash_tool(pool: Pool) -> Tool:
    mirrors: WeakKeyDictionary[Worker, Mirror] = WeakKeyDictionary()

    async def run(command: str, context: Context) -> tuple[Message, Outcome]:
        view = context.workspace
        limits, wanted = view.limits, (context.workspace_name, context.policy.redact_secrets)
        async with pool.lease(context.tenant, context.workspace_name, limits) as worker:
            snapshot = await take_snapshot(view)
            mirror = mirrors.get(worker)
            if mirror is None or (mirror.workspace, mirror.redacted) != wanted:
                mirror = mirrors[worker] = Mirror(*wanted)
                await worker.ask(
                    {"do": "reset", "steps": limits.max_shell_steps, "memory_bytes": limits.script_memory_bytes}
                )
            await mirror.update(worker, view, snapshot)
            reply, contents = await worker.run({"do": "shell", "command": command})
            return reply, Outcome.of(reply, contents, snapshot, mirror)

    @tool(access="write", script=True)
    async def bash(args: Bash, context: Context) -> Ran:
        """Run a script in a simulated bash whose working folder, /workspace, holds the workspace's files. It has
        pipes, loops, functions, here-documents and the usual commands: grep, rg, sed, awk, find, xargs, sort, diff,
        patch, jq, yq, tar and so on. It has no network, Python, git, compilers, package managers or diff -r.

        Every call starts afresh: variables, cd and /tmp do not last. Only regular files in /workspace are kept, and
        not links, modes or empty folders. Changes are saved together when the script ends, whatever its exit code. A
        timeout, a limit or one forbidden change discards them all.

        Returns stdout and stderr together: the last 2,000 lines or 50 KiB.
        """
        masked = await offload(len(args.command), mask_text, args.command)
        effect = ProcessEffect(command=head_and_tail(masked, _COMMAND_IN_EFFECT), exit_code=None)
        try:
            async with asyncio.timeout(args.timeout or None):
                reply, outcome = await run(args.command, context)
            result = _result(args.command, reply, outcome, context.policy.max_result_bytes)
            effect.exit_code, effect.output_truncated = result.exit_code, result.truncated
        except asyncio.CancelledError:
            effect.timed_out = True
            raise
        except TimeoutError:
            effect.timed_out = True
            message = f"The script ran into its timeout of {args.timeout:g} seconds. Nothing was changed."
            raise ToolError("timeout", message) from None
        finally:
            context.report(effect)
        try:
            await outcome.stage(context.workspace)
        except ToolError as error:
            error.info.message += " None of the script's changes were kept."
            raise
        return result

    return bash


def _result(command: str, reply: Message, outcome: Outcome, most_bytes: int) -> Ran:
    notices = []
    if garbled := [file.path for file in outcome.written if file.garbled]:
        notices.append(f"U+FFFD was written to {some(garbled)}: text that is not UTF-8 needs iconv first.")
    if converted := [file.path for file in outcome.written if file.lost_crlf]:
        notices.append(f"CRLF line endings became LF in {some(converted)}. sed -i and edit_file keep them.")
    if any(abs(int(first) - int(last)) >= _LONGEST_RANGE for first, last in _RANGE.findall(command)):
        notices.append(f"A range in braces of more than {_LONGEST_RANGE} numbers is not expanded. Use seq.")
    if outcome.left_out:
        notices.append(f"Not in the shell, for a size over 10 MB or an unusual name: {some(outcome.left_out)}.")
    if reply["empty"]:
        notices.append(f"Empty folders are not kept: {some(reply['empty'])}.")
    notices = leading(notices, most_bytes // 2)
    room = most_bytes - FRAME_BYTES - json_size(notices)
    output = reply["output"]
    if truncated := reply["truncated"] or json_size(output) > room:
        output = ending(output, room - len(_CUT))
        notices.insert(0, _CUT)
    return Ran(output=output, exit_code=reply["exit_code"], truncated=truncated, notice=joined(notices))
