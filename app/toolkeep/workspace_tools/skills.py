"""The tool `load_skill`. Its description lists a workspace's skills, and a call gives one's instructions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.json_values import json_size
from toolkeep.core.limits import KIB
from toolkeep.core.offload import checkpoint, offload
from toolkeep.core.paths import base_name
from toolkeep.core.policy import LOAD_SKILL, Policy
from toolkeep.text.secrets import mask_bytes, secret_spans
from toolkeep.text.shrinking import head_and_tail, leading
from toolkeep.toolkit import Arguments, Context, Tool
from toolkeep.toolkit.definitions import SkippedFile
from toolkeep.toolkit.typed import schema_of
from toolkeep.tools.results import Notice, joined
from toolkeep.vfs.changes import FileEntry
from toolkeep.workspace_tools.definitions import Defined, Kind, Source
from toolkeep.workspace_tools.skill_format import SkillText, parse_skill

_MANUAL = (
    "Load a skill: instructions for one kind of task, with files that they refer to. When a task fits a skill's "
    "description, load that skill before you start. Paths in its instructions are relative to its folder."
)
_MOST_BYTES = 256 * KIB
_LONGEST_DESCRIPTION = 1024  # As in the specification.
_ALL_DESCRIPTIONS = 48 * KIB  # In characters. A model is sent them with every request.
_LISTED_BROKEN = 10
_LISTED_FILES = 200
_NAMES_IN_ERROR = 2000
_FRAME_BYTES = 240  # The result's field names, and its notices without their paths.


class LoadSkill(Arguments):
    name: str = Field(description="The skill's name, as it is listed.")


class Loaded(BaseModel):
    name: str
    folder: str
    instructions: str
    files: list[str]
    truncated: bool
    notice: Notice = None


class ListedSkill(NamedTuple):
    name: str
    path: str
    description: str


@dataclass(frozen=True, eq=False, kw_only=True)
class SkillTool(Tool):
    skills: Sequence[ListedSkill]
    skill_list: str

    def described(self, policy: Policy) -> str:
        return f"{super().described(policy)}\n\n{self.skill_list}"

    def why_not_offered(self, policy: Policy) -> str | None:
        return super().why_not_offered(policy) if policy.skill_paths else "the policy has no skill_paths"


def _outermost(files: Sequence[FileEntry], prefixes: tuple[str, ...]) -> Iterator[FileEntry]:
    """A SKILL.md inside a skill, such as a template, is one of that skill's files."""
    skills = {_prefix_of(entry.path) for entry in files}.difference(prefixes)
    for entry in files:
        *parents, own = accumulate(f"{name}/" for name in _prefix_of(entry.path).removesuffix("/").split("/"))
        if own in prefixes or skills.isdisjoint(parents):
            yield entry


def _prefix_of(path: str) -> str:
    return path.removesuffix(base_name(path))


def _define(sources: Sequence[Source], policy: Policy) -> Defined:
    defined = Defined()
    paths: dict[str, str] = {}
    descriptions: dict[str, str] = {}
    for source in sources:
        checkpoint()
        try:
            skill = _parsed(source)
            if skill.name in paths:
                raise ValueError(f"its name, {skill.name}, is taken by {quote(paths[skill.name])}")
            paths[skill.name], descriptions[skill.name] = source.entry.path, skill.description
        except ValueError as error:
            defined.skip(source, error)

    async def load_skill(arguments: dict[str, Any], context: Context) -> Loaded:
        if (path := paths.get(name := arguments["name"].strip())) is None:
            raise _unknown(name, paths, defined.skipped)
        return await _load(path, context)

    skills = [ListedSkill(name, paths[name], text) for name, text in _shortened(descriptions).items()]
    listed = _listed(skills, defined.skipped)
    defined.tools[policy.skill_prefixes[0] or "."] = SkillTool(
        LOAD_SKILL,
        _MANUAL,
        _PARAMETERS,
        load_skill,
        access="read",
        provider="builtin",
        opt_in=False,
        skills=skills,
        skill_list=listed,
    )
    defined.size = 4 * (2 * len(listed) + sum(map(len, paths.values()))) + 16 * KIB
    return defined


def _parsed(source: Source) -> SkillText:
    """Secrets are found in the file as it is written. In folded lines, some would no longer look like secrets."""
    text = source.text()
    skill = parse_skill(text.decode())
    if not (source.is_masked and (spans := list(secret_spans(text)))):
        return skill
    kept = zip([0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)], strict=True)
    # Not the usual mask, whose brackets YAML would take for a list.
    front = parse_skill(b"(REDACTED)".join(text[start:end] for start, end in kept).decode(errors="replace"))
    instructions = mask_bytes(text).decode(errors="replace").split("\n", skill.first_line - 1)[-1].rstrip()
    return SkillText(front.name, front.description, instructions if skill.instructions else "", skill.first_line)


def _shortened(descriptions: Mapping[str, str]) -> dict[str, str]:
    most = _LONGEST_DESCRIPTION
    while sum(min(len(text), most) for text in descriptions.values()) > _ALL_DESCRIPTIONS:
        most -= 16
    return {name: text[:most] + "…" * (len(text) > most) for name, text in descriptions.items()}


def _listed(skills: Sequence[ListedSkill], skipped: Sequence[SkippedFile]) -> str:
    lines = ["The skills:" if skills else "There are no skills now."]
    lines += [f"- {skill.name}: {skill.description}" for skill in skills]
    if skipped:
        lines += [
            "",
            "These cannot be loaded:",
            *(f"- {each.path}: {each.reason}" for each in skipped[:_LISTED_BROKEN]),
        ]
        lines += [f"- and {len(skipped) - _LISTED_BROKEN} more"] * (len(skipped) > _LISTED_BROKEN)
    return "\n".join(lines)


def _unknown(name: str, paths: Mapping[str, str], skipped: Sequence[SkippedFile]) -> ToolError:
    if broken := next((each for each in skipped if each.path.split("/")[-2:-1] == [name]), None):
        return _broken(broken)
    names = head_and_tail(", ".join(paths), _NAMES_IN_ERROR) or "none"
    return ToolError("file_not_found", f"There is no skill {quote(name, 80)}. The skills are: {names}.")


def _broken(file: SkippedFile) -> ToolError:
    return ToolError("file_not_found", f"The skill in {quote(file.path)} cannot be loaded: {file.reason}.")


async def _load(path: str, context: Context) -> Loaded:
    """Reads the file again, since an earlier call of the batch may have changed it."""
    workspace, policy = context.workspace, context.policy
    file = await workspace.open(await workspace.read_entry(path), caller_masks=True)
    blob = file.blob if file.entry.size <= _MOST_BYTES else None
    source = Source(file.entry, blob, "it has become too large", workspace.masks(path))
    try:
        skill = await offload(file.entry.size, _parsed, source)
    except ValueError as error:
        raise _broken(Defined().skip(source, error)) from None
    others = [entry.path for entry in await workspace.entries(source.folder, limit=_LISTED_FILES + 2)]
    others = [each for each in others if each != path]
    return await offload(file.entry.size, _fitted, skill, source, others, policy.max_result_bytes)


def _fitted(skill: SkillText, source: Source, others: list[str], most_bytes: int) -> Loaded:
    """The instructions come first, but leave the list of files up to a quarter of the room."""
    room = most_bytes - _FRAME_BYTES - json_size([skill.name, source.folder, source.entry.path])
    files = leading(others[:_LISTED_FILES], max(room // 4, room - json_size(skill.instructions)))
    instructions, notices = skill.instructions, []
    if json_size(instructions) > room - json_size(files):
        lines = leading(instructions.split("\n"), room - json_size(files))
        instructions = "\n".join(lines)
        notices.append(f"Read the rest with read_file: {source.entry.path}, offset={skill.first_line + len(lines)}.")
    if len(files) < len(others):
        notices.append("Its folder has more files.")
    return Loaded(
        name=skill.name,
        folder=source.folder or ".",
        instructions=instructions,
        files=files,
        truncated=bool(notices),
        notice=joined(notices),
    )


_PARAMETERS = schema_of(LoadSkill)

SKILL_FILES = Kind(
    file_name="SKILL.md",
    prefixes=attrgetter("skill_prefixes"),
    levels=6,
    most_files=200,
    most_bytes=_MOST_BYTES,
    choose=_outermost,
    runs_commands=False,
    define=_define,
)
