"""A plug-in. `pip install` this folder beside Toolkeep, and name `release` in a policy's `extra_tools`."""

import time
from dataclasses import replace

from pydantic import Field

from toolkeep.toolkit import Arguments, Context, Invocation, Next, Output, Registry, tool

GRAMMAR = r"""
start: VERSION "\n" NOTE+
VERSION: /[0-9]+\.[0-9]+\.[0-9]+/
NOTE: /- [^\n]+\n?/
"""


class Release(Arguments):
    input: str = Field(pattern=r"^\d+\.\d+\.\d+\n", description="The version, then one line `- note` for each change.")


def is_major(arguments: dict) -> bool:
    return arguments["input"].partition("\n")[0].endswith(".0.0")


@tool(access="write", grammar=GRAMMAR, needs_approval=is_major)
async def release(args: Release, context: Context) -> Output:
    """Finish the task by adding a release to CHANGELOG.md. A major version waits for a person's approval."""
    version, _, notes = args.input.partition("\n")
    context.update(f"Recording {version}")
    workspace = context.workspace
    older = (await workspace.read("CHANGELOG.md")).require_text() if await workspace.stat("CHANGELOG.md") else b""
    await workspace.write("CHANGELOG.md", f"## {version}\n{notes.rstrip()}\n\n".encode() + older)
    return Output({"version": version}, terminate=True)


async def timed(invocation: Invocation, proceed: Next) -> Output:
    started = time.monotonic()
    output = await proceed(invocation)
    return replace(output, metadata={**(output.metadata or {}), "seconds": time.monotonic() - started})


def register(registry: Registry) -> None:
    registry.register(release)
    registry.use(timed)
