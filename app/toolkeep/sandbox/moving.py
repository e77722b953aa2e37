"""`mv` and `cp` for the shell. This runs in a worker.

bashkit's own lose files: they overwrite in spite of `-n`, and take `missing/` for the name of a file.
"""

import posixpath
from getopt import GetoptError, gnu_getopt

from bashkit import BuiltinContext, BuiltinResult, FileSystem

_SHORT = {"mv": "finuvTt:", "cp": "finuvTt:rRapdPL"}
_LONG = {
    "--force": "-f",
    "--interactive": "-i",
    "--no-clobber": "-n",
    "--update": "-u",
    "--verbose": "-v",
    "--no-target-directory": "-T",
    "--target-directory": "-t",
    "--recursive": "-r",
    "--archive": "-a",
    "--preserve": "-p",
    "--dereference": "-L",
    "--no-dereference": "-P",
    "--parents": "--parents",
}
_LONG_NAMES = [name[2:] + "=" * (short == "-t") for name, short in _LONG.items()]


class _Refused(Exception):
    pass


def move_or_copy(context: BuiltinContext) -> BuiltinResult:
    try:
        words = ["-p" if word.startswith("--preserve=") else word for word in context.argv]
        given, operands = gnu_getopt(words, _SHORT[context.name], _LONG_NAMES)
        command = _Command(context, {_LONG.get(name, name): value for name, value in given})
        pairs = command.pairs(operands)
    except (GetoptError, _Refused) as error:
        return BuiltinResult(stderr=f"{context.name}: {error}\n", exit_code=1)
    errors = []
    for source, target in pairs:
        try:
            command.transfer(source, target)
        except _Refused as error:
            errors.append(f"{context.name}: {error}\n")
        except RuntimeError as error:
            errors.append(f"{context.name}: '{source}' to '{target}': {error}\n")
    return BuiltinResult("".join(command.said), "".join(errors), 1 if errors else 0)


class _Command:
    def __init__(self, context: BuiltinContext, options: dict[str, str]) -> None:
        self.said: list[str] = []
        self._fs: FileSystem = context.fs
        self._cwd = context.cwd
        self._stdin = context.stdin or ""
        self._moves = context.name == "mv"
        self._options = options
        self._keeps_links = self._moves or (self._has("-r", "-R", "-a", "-d", "-P") and not self._has("-L"))

    def pairs(self, operands: list[str]) -> list[tuple[str, str]]:
        """Each source, and the name that it gets."""
        *sources, last = [*operands, self._options["-t"]] if self._has("-t") else operands or [""]
        if not (sources and last):
            raise _Refused("missing file operand")
        if self._kind(last) == "directory" and not self._has("-T"):
            if self._has("--parents"):
                return [(source, posixpath.join(last, source.lstrip("/"))) for source in sources]
            return [(source, posixpath.join(last, posixpath.basename(source.rstrip("/")))) for source in sources]
        if len(sources) > 1 or self._has("-t", "--parents"):
            raise _Refused(f"target '{last}' is not a directory")
        return [(sources[0], last)]

    def transfer(self, source: str, target: str) -> None:
        old, new = self._path(source), self._path(target)
        if not self._moves and source in ("/dev/null", "/dev/stdin"):
            return self._fs.write_file(new, self._stdin.encode() if source == "/dev/stdin" else b"")
        kind, there = self._kind(source, as_link=self._keeps_links), self._kind(target)
        if kind is None:
            raise _Refused(f"cannot stat '{source}': No such file or directory")
        if old == new:
            raise _Refused(f"'{source}' and '{target}' are the same file")
        if self._has("--parents"):
            self._fs.mkdir(posixpath.dirname(new), True)
        if kind == "directory":
            if not (self._moves or self._has("-r", "-R", "-a")):
                raise _Refused(f"-r not specified; omitting directory '{source}'")
            if new.startswith(f"{old.rstrip('/')}/"):
                raise _Refused(f"cannot put '{source}' inside itself, as '{target}'")
        elif target.endswith("/") and there != "directory":
            raise _Refused(f"cannot create '{target}': Not a directory")
        if self._kind(posixpath.dirname(new)) != "directory":
            raise _Refused(f"cannot create '{target}': No such file or directory")
        if there and (there == "directory") != (kind == "directory"):
            raise _Refused(f"cannot overwrite '{target}' with '{source}': only one of them is a directory")
        if there and (self._moves or kind != "directory") and self._spares(old, new, target):
            return None
        if self._has("-v") and not (there == "directory" and not self._moves):
            self.said.append(f"{'renamed ' * self._moves}'{source}' -> '{target}'\n")
        if self._moves:
            self._fs.rename(old, new)
        elif kind == "directory":
            self._fs.mkdir(new, True)
            for name in sorted(entry["name"] for entry in self._fs.read_dir(old)):
                self.transfer(posixpath.join(source, name), posixpath.join(target, name))
        elif kind == "symlink":
            self._fs.symlink(self._fs.read_link(old), new)
        else:
            self._fs.copy(old, new)
            if not self._has("-p", "-a"):
                self._fs.append_file(new, b"")  # Dates it now.
        return None

    def _spares(self, old: str, new: str, target: str) -> bool:
        """Whether an option keeps the file that is there."""
        if self._has("-n"):
            return True
        if self._has("-i") and not self._stdin.startswith(("y", "Y")):
            raise _Refused(f"not overwriting '{target}': nobody can answer -i")
        return self._has("-u") and self._fs.stat(old)["modified"] <= self._fs.stat(new)["modified"]

    def _has(self, *names: str) -> bool:
        return any(name in self._options for name in names)

    def _path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self._cwd, name))

    def _kind(self, name: str, *, as_link: bool = False) -> str | None:
        if not name:
            return None
        if as_link and not name.endswith("/"):
            try:
                self._fs.read_link(self._path(name))
            except RuntimeError:
                pass
            else:
                return "symlink"
        try:
            return str(self._fs.stat(self._path(name))["file_type"])
        except RuntimeError:
            return None
