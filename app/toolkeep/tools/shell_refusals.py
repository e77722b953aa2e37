"""Tells the audit log of the hidden files that a script tried to open.

The shell's folder simply lacks them, so there is no refusal to observe. What can be known is that the command names a
path that `deny_paths` covers, or that the output calls a hidden path missing. Whether the file exists plays no part.
"""

from itertools import islice

from toolkeep.core import rules
from toolkeep.core.errors import ToolError
from toolkeep.core.paths import MOUNT
from toolkeep.toolkit import Workspace
from toolkeep.toolkit.attempted_paths import meant_path, words_in_script

_MISSING = "No such file or directory"
_MOST_PATHS = 20


def note_hidden_files(workspace: Workspace, command: str, output: str) -> None:
    is_denied = rules.covering(tuple(workspace.policy.deny_paths))
    named = filter(is_denied, _paths(workspace, command)) if workspace.policy.deny_paths else ()
    complaints = "\n".join(line.replace(": ", " ") for line in output.splitlines() if _MISSING in line)
    missed = [path for path in _paths(workspace, complaints) if is_denied(path) or "." in path or "/" in path]
    for path in islice((path for path in dict.fromkeys([*named, *missed]) if not workspace.shows(path)), _MOST_PATHS):
        try:
            workspace.visible(path)
        except ToolError as error:
            workspace.note_failed_read("shell.read", path, error)


def _paths(workspace: Workspace, text: str) -> list[str]:
    """In the shell, an absolute path is the workspace's only under its folder."""
    words = (word for word in words_in_script(text) if word.startswith(f"/{MOUNT}/") or word[0] not in "/-~$")
    return [path for word in dict.fromkeys(words) if (path := meant_path(word, workspace.limits))]
