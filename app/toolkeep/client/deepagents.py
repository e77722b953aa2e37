"""A workspace as a deepagents backend. It needs the `deepagents` extra."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, chain, groupby
from typing import Any

from deepagents.backends import protocol as p
from deepagents.backends.utils import InvalidGlobPatternError, compile_grep_include_glob

from toolkeep.client.deepagents_calls import Refused, Sender, current_place, no_interrupts
from toolkeep.client.errors import ApiError
from toolkeep.client.routes import from_root
from toolkeep.client.synchronous import Toolkeep
from toolkeep.client.types import Attribution, Json, Result

_CALLS_PER_BATCH = 100
_EVERY_LINE = 2**31
_TIMED_OUT = 124  # The exit code of `timeout`.
_TAKEN_FOR_BASE64 = (".pdf", ".ppt", ".pptx")
_READ_AS_SOURCE = (".ipynb", ".eml", ".rtf")
_MESSAGE_CHARACTERS = 40_000
_PASSING = (
    "storage_unavailable",
    "timeout",
    "workspace_busy",
    "workspace_locked",
    "http_error",
    "internal_error",
    "pending",
)
_TRANSFER_ERRORS = dict.fromkeys(("path_not_allowed", "missing_scope", "approval_denied"), "permission_denied")


class ToolkeepBackend(p.BackendProtocol):
    """Every operation is a tool call under the workspace's policy. Only binary transfers need the `files` scope.

    The session is the run's `thread_id` and a turn is one reply, unless you set `session_id` or `turn_id`.
    A held call interrupts a run that has a checkpointer, and `reviewer` passes on the decision that resumes it.
    Any other run waits for the decision. `wait_seconds` bounds the wait in both, in place of the client's bound.
    """

    def __init__(
        self,
        client: Toolkeep,
        workspace: str,
        *,
        session_id: str | None = None,
        turn_id: str | None = None,
        wait_seconds: float | None = None,
        reviewer: Toolkeep | None = None,
    ) -> None:
        self._client = client
        self._workspace = workspace
        self.session_id = session_id
        self.turn_id = turn_id
        self._sender = Sender(client, workspace, reviewer, wait_seconds)
        self._has_files_scope = True

    def ls(self, path: str) -> p.LsResult:
        entries: dict[str, p.FileInfo] = {}
        try:
            for relative, file in self._files(path):
                name, slash, _ = relative.partition("/")
                folder = file["path"].removesuffix(relative) + name + slash
                entries[folder] = p.FileInfo(path=folder, is_dir=True) if slash else file
        except Refused as refusal:
            return p.LsResult(error=str(refusal))
        return p.LsResult(entries=list(entries.values()))

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> p.ReadResult:
        """A file's own text, which is what `edit` works on, or else the text that is in a binary document."""
        first = max(offset, 0) + 1
        try:
            try:
                return self._read(file_path, first, limit, raw=True)[0]
            except Refused as refusal:
                if refusal.code != "not_text":
                    raise
            window = self._read(file_path, first, limit, raw=False)[0]
        except Refused as refusal:
            return p.ReadResult(error=str(refusal))
        return _as_message(window) if file_path.lower().endswith(_TAKEN_FOR_BASE64) else window

    def _read(self, path: str, first: int, limit: int, *, raw: bool) -> tuple[p.ReadResult, int]:
        """Also returns the file's size."""
        lines: dict[int, bytes] = {}
        line, column = first, 1
        while True:
            wanted = {"path": path, "offset": line, "column": column, "limit": max(first + limit - line, 1)}
            result = self._result("read_file", wanted | {"raw": raw})
            page = result["data"]
            if "content" not in page:
                parts = result["parts"]
                return p.ReadResult(file_data=p.FileData(content=parts[0]["data"], encoding="base64")), page["size"]
            if limit <= 0 or page["total_lines"] == 0:
                nothing = p.FileData(content="", encoding="utf-8")
                return p.ReadResult(file_data=nothing, no_lines_requested=page["total_lines"] > 0), page["size"]
            for number, text in (row.split("\t", 1) for row in page["content"].split("\n")):
                lines[int(number)] = lines.get(int(number), b"") + text.encode()
            line, column = page["next_offset"], page["next_column"]
            if not page["truncated"] or line >= first + limit:
                break
            if column > 1:
                lines[line] = lines[line][: column - 1]  # Drops the notice that closes a cut line.
        window = p.ReadResult(
            file_data=p.FileData(content=b"".join(text + b"\n" for text in lines.values()).decode(), encoding="utf-8"),
            total_lines=page["total_lines"],
            start_line=first,
            end_line=max(lines),
            next_offset=max(lines) if page["truncated"] else None,
        )
        return window, page["size"]

    def grep(
        self, pattern: str, path: str | None = None, glob: str | None = None, *, max_count: int | None = None
    ) -> p.GrepResult:
        folder = "/".join(_segments(path or ""))
        search: Json = {"pattern": re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", pattern), "path": path}
        search |= {"output_mode": "content", "context": 0, "case_insensitive": False}  # A workspace may set others.
        if glob:  # The service narrows the search to a superset, since its globs differ in their details.
            wider = re.sub(r"\[[^\]/]+\]", "?", glob)
            search["path_glob"] = f"./{wider}" if "/" in glob else f"**/{wider}"
        try:
            wanted = compile_grep_include_glob(glob) if glob else lambda _path: True
            found, holders = self._data(("grep", search), ("grep", search | {"output_mode": "files_with_matches"}))
        except (Refused, InvalidGlobPatternError) as refusal:
            return p.GrepResult(error=str(refusal))
        paths = set(holders["files"])
        rows = (_match(row, paths) for row in found["matches"])
        matches = [
            p.GrepMatch(path=self._absolute(name), line=line, text=text)
            for name, line, text in rows
            if wanted(name.removeprefix(f"{folder}/"))
        ]
        kept = matches[:max_count]
        for name, its_matches in groupby(kept, lambda match: match["path"]):
            if name.lower().endswith(_READ_AS_SOURCE):
                with suppress(Refused):
                    self._point_at_source(name, pattern, its_matches)
        return p.GrepResult(matches=kept, truncated=found["truncated"] or kept != matches)

    def _point_at_source(self, path: str, pattern: str, matches: Iterable[p.GrepMatch]) -> None:
        """The service numbers the lines of the extracted text, but `read` gives the source.

        A match that the source holds only in an encoded form gets the line of the one before it, or else 1.
        """
        source = self._read(path, 1, _EVERY_LINE, raw=True)[0].file_data
        lines, last = source["content"].split("\n") if source else [], 0
        holders = [number for number, line in enumerate(lines, 1) if _holds(line, pattern)]
        for match in matches:
            later = holders[bisect_right(holders, last) :]
            whole = (number for number in later if _holds(lines[number - 1], match["text"]))
            last = next(chain(whole, later), last)
            match["line"] = last or 1

    @no_interrupts()
    def glob(self, pattern: str, path: str | None = None) -> p.GlobResult:
        try:
            wanted = compile_grep_include_glob(pattern)
            return p.GlobResult(matches=[file for relative, file in self._files(path or "/") if wanted(relative)])
        except (Refused, InvalidGlobPatternError) as refusal:
            return p.GlobResult(error=str(refusal))

    def write(self, file_path: str, content: str) -> p.WriteResult:
        try:
            self._result("write_file", {"path": file_path, "content": content})
        except Refused as refusal:
            return p.WriteResult(error=str(refusal))
        return p.WriteResult(path=file_path)

    def edit(self, file_path: str, old_string: str, new_string: str, replace_all: bool = False) -> p.EditResult:
        edit = {"path": file_path, "old_string": old_string, "new_string": new_string, "replace_all": replace_all}
        try:
            return p.EditResult(path=file_path, occurrences=self._result("edit_file", edit)["data"]["replacements"])
        except Refused as refusal:
            return p.EditResult(error=str(refusal))

    def delete(self, file_path: str) -> p.DeleteResult:
        """A folder is deleted file by file."""
        try:
            paths = [file["path"] for _, file in self._files(file_path)] or [file_path]
            for start in range(0, len(paths), _CALLS_PER_BATCH):
                self._data(*(("delete_file", {"path": path}) for path in paths[start : start + _CALLS_PER_BATCH]))
        except Refused as refusal:
            return p.DeleteResult(error=str(refusal))
        return p.DeleteResult(path=file_path)

    @no_interrupts()
    def upload_files(self, files: list[tuple[str, bytes]]) -> list[p.FileUploadResponse]:
        responses = [p.FileUploadResponse(path=path) for path, _ in files]
        for response, (path, content) in zip(responses, files, strict=True):
            try:
                self._upload(path, content)
            except (ApiError, Refused) as error:
                response.error = _TRANSFER_ERRORS.get(error.code, error.code)
        return responses

    @no_interrupts()
    def download_files(self, paths: list[str]) -> list[p.FileDownloadResponse]:
        responses = [p.FileDownloadResponse(path=path) for path in paths]
        for response in responses:
            try:
                response.content = self._download(response.path)
            except (ApiError, Refused) as error:
                # deepagents takes any error here for "no such file", and then overwrites the history that it keeps.
                if error.code in _PASSING or (isinstance(error, ApiError) and error.status in (429, 503)):
                    raise
                response.error = _TRANSFER_ERRORS.get(error.code, error.code)
        return responses

    def _upload(self, path: str, content: bytes) -> None:
        with self._files_routes():
            if self._has_files_scope:
                self._client.put_file(self._workspace, path, content, **self._attribution())
                return
        try:
            self._result("write_file", {"path": path, "content": content.decode()})
        except UnicodeDecodeError:
            raise Refused("missing_scope", "Only text can be uploaded as a tool call.") from None

    def _download(self, path: str) -> bytes | None:
        with self._files_routes():
            if self._has_files_scope:
                return self._client.get_file(self._workspace, path, **self._attribution())["content"]
        whole, size = self._read(path, 1, _EVERY_LINE, raw=True)
        if whole.file_data is None or whole.file_data["encoding"] != "utf-8":
            raise Refused("missing_scope", "Only text can be downloaded without the files scope.")
        text = whole.file_data["content"].encode()
        return text[:size] if len(text) == size + 1 else text  # Rows do not show whether the last line was ended.

    @contextmanager
    def _files_routes(self) -> Iterator[None]:
        """deepagents loads its memory, skills and history as transfers, which must work with an agent's key too."""
        try:
            yield
        except ApiError as error:
            if error.code == "missing_scope":
                self._has_files_scope = False
            elif error.code != "approval_required":  # Only a tool call can ask for approval.
                raise

    def _attribution(self) -> Attribution:
        place = current_place(self.session_id, self.turn_id)
        return Attribution(session_id=place.session_id, turn_id=place.turn_id)

    def _results(self, *calls: tuple[str, Json]) -> list[Result]:
        return self._sender.send(current_place(self.session_id, self.turn_id), calls)

    def _result(self, name: str, arguments: Json) -> Result:
        return self._results((name, arguments))[0]

    def _data(self, *calls: tuple[str, Json]) -> list[Any]:
        return [result["data"] for result in self._results(*calls)]

    def _files(self, folder: str) -> Iterator[tuple[str, p.FileInfo]]:
        """Each file under a folder, with its path from there."""
        depth = len(_segments(folder))
        cursor = None
        while True:
            [page] = self._data(("list_files", {"prefix": folder, "cursor": cursor}))
            for file in page["files"]:
                info = p.FileInfo(
                    path=self._absolute(file["path"]), is_dir=False, size=file["size"], modified_at=file["updated_at"]
                )
                yield file["path"].split("/", depth)[-1], info
            if not (cursor := page["next_cursor"]):
                return

    def _absolute(self, path: str) -> str:
        """`/workspace` is the root, so a folder of that name is `/workspace/workspace`."""
        return f"/workspace/{path}" if path.partition("/")[0] == "workspace" else f"/{path}"


class ToolkeepSandbox(ToolkeepBackend, p.SandboxBackendProtocol):
    """Adds `execute`, which is the `bash` tool. It reports paths under `/workspace`, where the shell has them."""

    @property
    def id(self) -> str:
        return f"toolkeep:{self._workspace}"

    def execute(self, command: str, *, timeout: int | None = None) -> p.ExecuteResponse:
        try:
            ran = self._result("bash", {"command": command, "timeout": timeout})["data"]
        except Refused as refusal:
            return p.ExecuteResponse(output=str(refusal), exit_code=_TIMED_OUT if refusal.code == "timeout" else 1)
        notice = f"\n[{ran['notice']}]" if ran.get("notice") else ""
        return p.ExecuteResponse(output=ran["output"] + notice, exit_code=ran["exit_code"], truncated=ran["truncated"])

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> p.ReadResult:
        """As in deepagents' own sandboxes, the last line comes without its ending."""
        window = super().read(file_path, offset, limit)
        if window.file_data:
            window.file_data["content"] = window.file_data["content"].removesuffix("\n")
        return window

    def write(self, file_path: str, content: str) -> p.WriteResult:
        written = super().write(file_path, content)
        return written if written.error else p.WriteResult(path=self._absolute(from_root(file_path)))

    def _upload(self, path: str, content: bytes) -> None:
        super()._upload(_require_absolute(path), content)

    def _download(self, path: str) -> bytes | None:
        return super()._download(_require_absolute(path))

    def _absolute(self, path: str) -> str:
        return f"/workspace/{path}"


def _require_absolute(path: str) -> str:
    if not path.startswith("/"):
        raise Refused("invalid_path", "A sandbox's transfers take absolute paths.")
    return path


def _as_message(window: p.ReadResult) -> p.ReadResult:
    """deepagents sends the content of some files to the model as base64, whatever it is. An error stays text."""
    lines = window.file_data["content"].split("\n")[:-1] if window.file_data else []
    rows = [f"{number}\t{line}" for number, line in enumerate(lines, window.start_line or 1)]
    count = max(1, bisect_right(list(accumulate(map(len, rows))), _MESSAGE_CHARACTERS))
    last = (window.start_line or 1) + len(rows[:count]) - 1
    more = f" Continue with offset={last}." if last < (window.total_lines or 0) else ""
    return p.ReadResult(error="\n".join([f"The file cannot be attached, so here is its text.{more}", *rows[:count]]))


def _segments(path: str) -> list[str]:
    return [part for part in from_root(path).split("/") if part not in ("", ".")]


def _match(row: str, paths: set[str]) -> tuple[str, int, str]:
    """A path can itself look like `name:1:`, so the list of matching files says where it ends."""
    splits = list(re.finditer(r"(?=:(\d+):)", row))
    split = next((each for each in splits if row[: each.start()] in paths), splits[0])
    return row[: split.start()], int(split[1]), row[split.end(1) + 1 :]


def _holds(line: str, text: str) -> bool:
    """As it is, or as a notebook's JSON spells it."""
    return any(each in line for each in (text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]))
