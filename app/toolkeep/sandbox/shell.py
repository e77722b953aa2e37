"""bashkit over a copy of the visible files. This runs in a worker."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bashkit import Bash, ExecResult, ExecutionProfile

from toolkeep.sandbox.moving import move_or_copy
from toolkeep.sandbox.output import FLOOD_BYTES, last_part
from toolkeep.sandbox.wire import LONGER_THAN_ANY_CALL, Channel, Message

ROOT = "/workspace"

_STEP_LIMIT = re.compile("maximum (command count|(total )?loop iterations) exceeded")
_MEMORY_LIMIT = re.compile("variable byte limit|allocation failed")
_ANY_LIMIT = re.compile("resource limit|budget|limit exceeded|timeout")
# At these limits only the one command fails, and the script goes on with what it had written so far.
_COMMAND_LIMIT = re.compile(
    rb"(?m)^[a-z0-9]{2,12}: .{0,300}?(?:limit \(\d+[ \w]*\) (?:exceeded|reached)|(?:resource|size) limit exceeded"
    rb"|output limit exceeded|exceeded; output truncated|exceeds limit \d|(?:\d byte|\d file|directory) limit$).*"
)
_REDIRECTS_ERRORS = re.compile(r"2>|&>|\|&")


class Shell:
    """The worker only loads files into it. Scripts run in forks, so this one never changes under them."""

    def __init__(self, steps: int, memory_bytes: int) -> None:
        # bashkit builds some tables on first use, which would otherwise take 10 ms in every fork.
        Bash().execute_sync("echo a > a; grep -c a a; ls | wc -l", lambda *_: None)
        self._bash = Bash(
            username="agent",
            hostname="sandbox",
            cwd=ROOT,
            max_commands=steps,
            max_loop_iterations=steps,
            max_memory=memory_bytes,
            timeout_seconds=LONGER_THAN_ANY_CALL,
            profile=ExecutionProfile.Interactive,
            custom_builtins={"mv": move_or_copy, "cp": move_or_copy},
        )
        self._fs = self._bash.fs()
        self._fs.mkdir(ROOT)
        self._files: dict[str, bytes] = {}
        self._births: dict[str, float] = {}
        self._files_under: Counter[str] = Counter()

    def load(self, files: dict[str, bytes]) -> list[str]:
        """Adds files, and returns the paths that bashkit does not take."""
        refused = []
        for path, data in files.items():
            made = [folder for folder in _folders_of(path) if not self._files_under[folder]]
            try:
                for folder in made:
                    self._fs.mkdir(f"{ROOT}/{folder}")
                self._fs.write_file(f"{ROOT}/{path}", data)
            except RuntimeError:
                refused.append(path)
                self._remove_folders(made)
                continue
            if data.startswith(b"#!"):  # A workspace keeps no modes, so `chmod +x` would not last.
                self._fs.chmod(f"{ROOT}/{path}", 0o755)
            self._files[path] = data
            self._births[path] = self._fs.stat(f"{ROOT}/{path}")["created"]
            self._files_under.update(_folders_of(path))
        return refused

    def remove(self, paths: list[str]) -> None:
        for path in paths:
            if self._files.pop(path, None) is not None:
                del self._births[path]
                self._fs.remove(f"{ROOT}/{path}")
                self._files_under.subtract(_folders_of(path))
                self._remove_folders([folder for folder in _folders_of(path) if not self._files_under[folder]])

    def run(self, channel: Channel, command: str) -> None:
        chunks: list[tuple[str, str]] = []
        printed = 0

        def collect(stdout: str, stderr: str) -> None:
            nonlocal printed
            chunks.append((stdout, stderr))
            printed += len(stdout.encode()) + len(stderr.encode())
            if printed >= FLOOD_BYTES:
                channel.stop("output")

        # Every fork would otherwise draw the same numbers, and count from the worker's start.
        self._bash.execute_sync(f"RANDOM={random.getrandbits(31)}; SECONDS=0")
        result = self._bash.execute_sync(command, collect)
        exit_code, error = result.exit_code, result.error or ""
        if result.stdout_truncated or result.stderr_truncated:
            channel.stop("output")
        if error.startswith("parse error"):
            exit_code = 2
        elif _STEP_LIMIT.search(error):
            channel.stop("steps")
        elif _MEMORY_LIMIT.search(error):
            channel.stop("memory")
        elif _ANY_LIMIT.search(error):
            channel.stop("interpreter", error.removeprefix("resource limit exceeded: "))
        changes, contents = self._changes()
        if changes["written"] or changes["deleted"]:
            elsewhere = [result.stdout.encode(), *contents] if _REDIRECTS_ERRORS.search(command) else []
            if message := self._limit_met(result.stderr.encode(), elsewhere, command):
                channel.stop("interpreter", message)
        output = "".join(map("".join, chunks)) + f"bash: {error}\n" if error else _in_order(chunks, result)
        kept = last_part(output)
        channel.send({"output": kept, "truncated": kept != output, "exit_code": exit_code, **changes}, contents)

    def _limit_met(self, errors: bytes, elsewhere: list[bytes], command: str) -> str | None:
        """Among the output and the written files, such a message counts only if the script cannot have copied it."""
        if found := _COMMAND_LIMIT.search(errors):
            return found[0].decode(errors="replace")
        for message in {message for text in elsewhere for message in _COMMAND_LIMIT.findall(text)}:
            if not any(message in known for known in (command.encode(), *self._files.values())):
                return str(message.decode(errors="replace"))
        return None

    def _remove_folders(self, outermost_first: list[str]) -> None:
        for folder in reversed(outermost_first):
            self._files_under.pop(folder, None)
            with suppress(RuntimeError):  # It may be the one that could not be made.
                self._fs.remove(f"{ROOT}/{folder}")

    def _changes(self) -> tuple[Message, list[bytes]]:
        """Content is compared whole, since a script can set a file's time."""
        # `mv` and `cp` keep the time of creation, which tells where a file came from even among equal ones.
        born = {time: path for path, time in self._births.items()}
        written, contents, special, empty, remaining = [], [], [], [], set()
        for path, kind, created in self._walk():
            if kind == "empty":
                empty += [] if self._files_under[path] else [path]
                continue
            if kind != "file":
                special.append(path)
                continue
            remaining.add(path)
            data, old = self._fs.read_file(f"{ROOT}/{path}"), self._files.get(path)
            origin = path if created == self._births.get(path) else born.get(created)
            if data == old and origin in (path, None):
                continue
            intact = origin is not None and data == self._files[origin]
            appended = origin == path and old is not None and data.startswith(old)
            garbled = not intact and _gained_replacements(old or b"", data)
            lost_crlf = not intact and b"\r\n" in (old or b"") and b"\r\n" not in data and b"\n" in data
            facts = {"intact": intact, "appended": appended, "garbled": garbled, "lost_crlf": lost_crlf}
            written.append({"path": path, "origin": origin, **facts})
            contents.append(b"" if intact else data)
        deleted = sorted(self._files.keys() - remaining)
        return {"written": written, "deleted": deleted, "special": special, "empty": empty}, contents

    def _walk(self) -> Iterator[tuple[str, str, float]]:
        """Everything but the folders that hold something."""
        if not self._fs.exists(ROOT):
            return
        if self._fs.stat(ROOT)["file_type"] != "directory":
            yield ROOT, "replaced", 0
            return
        folders = [""]
        while folders:
            folder = folders.pop()
            entries: list[dict[str, Any]] = self._fs.read_dir(f"{ROOT}/{folder}")
            if folder and not entries:
                yield folder[:-1], "empty", 0
            for entry in sorted(entries, key=lambda each: each["name"]):
                path, metadata = folder + entry["name"], entry["metadata"]
                if metadata["file_type"] == "directory":
                    folders.append(f"{path}/")
                else:
                    yield path, metadata["file_type"], metadata["created"]


def _in_order(chunks: list[tuple[str, str]], result: ExecResult) -> str:
    """The result has the two streams whole. The chunks have their order, but may lack the end or split a character."""
    stdout, stderr = ("".join(chunk[stream] for chunk in chunks) for stream in (0, 1))
    if not (result.stdout.startswith(stdout) and result.stderr.startswith(stderr)):
        return result.stdout + result.stderr
    return "".join(map("".join, chunks)) + result.stdout[len(stdout) :] + result.stderr[len(stderr) :]


def _gained_replacements(old: bytes, new: bytes) -> bool:
    """Some of bashkit's text commands put U+FFFD in place of each byte that is not UTF-8, and say nothing."""
    replacement = "\N{REPLACEMENT CHARACTER}".encode()
    return new.count(replacement) > old.count(replacement) and new.decode(errors="ignore").encode() == new


def _folders_of(path: str) -> list[str]:
    """`a` and `a/b` for `a/b/c`."""
    return [path[:at] for at, char in enumerate(path) if char == "/"]
