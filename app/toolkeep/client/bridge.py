"""What the adapters for agent frameworks share: run one call under given IDs, and pass on a person's answer.

A turn is one reply of the model. The service tells calls apart by session, turn, call ID, tool and arguments. Some
models name a call `call_0` in every reply, so an adapter must give each reply a turn ID of its own, and the same one
when the run is resumed.

A framework's approval is only a wish. The service's rule stands, so it takes a reviewer's key to turn that wish into
a decision. Without one, the decision must be made elsewhere, such as in the console.
"""

import asyncio
import hashlib
import json
import logging
from collections.abc import AsyncIterator, Callable, Generator, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar

from toolkeep.client.asynchronous import AsyncToolkeep
from toolkeep.client.errors import ApiError
from toolkeep.client.synchronous import Toolkeep
from toolkeep.client.types import Approval, Json, Part, Result

T = TypeVar("T")
Client = Toolkeep | AsyncToolkeep
Step = tuple[Client, Callable[[Any], Any]]
Steps = Generator[Step, Any, T]
"""Work written once for both kinds of client. It yields a client and a use of it, and is sent what that gave."""

STILL_HELD = "This has not run: a person must approve it first. To ask again, make the same call, with valid JSON."
"""For the model, when a call is held and the framework cannot interrupt the run."""

_LONGEST_ID = 200
_LONGEST_REASON = 2000

log = logging.getLogger("toolkeep.client")


def stable_id(*facts: Any) -> str:
    """An ID that is the same in any process for the same facts."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Call:
    session_id: str
    turn_id: str
    call_id: str
    name: str
    arguments: Json | str | None
    """An object, or the model's own JSON, which the service mends where it can."""

    def __post_init__(self) -> None:
        for field in ("turn_id", "call_id"):  # Some gateways pack a signature of several kilobytes into a call's ID.
            if len(given := getattr(self, field)) > _LONGEST_ID:
                object.__setattr__(self, field, stable_id(given))


@dataclass(frozen=True)
class Outcome:
    """How a call ended: with a result, with an error, or held."""

    result: Result

    @property
    def text(self) -> str:
        """For the model, however the call ended."""
        unshown = [part["media_type"] for part in self.result.get("parts", ()) if not _is_showable(part)]
        return "\n".join([self.result["text"], *(f"[A part of type {kind} could not be shown.]" for kind in unshown)])

    @property
    def parts(self) -> list[Part]:
        """The pictures and PDFs, in base64."""
        return list(filter(_is_showable, self.result.get("parts", ())))

    @property
    def is_error(self) -> bool:
        return self.result["status"] == "error"

    @property
    def approval_id(self) -> str | None:
        """Set only while the call is held."""
        return self.result.get("approval_id") if self.result["status"] == "pending" else None

    @property
    def terminate(self) -> bool:
        """The run should end if every call of the reply says so."""
        return self.result.get("terminate", False)


def _is_showable(part: Part) -> bool:
    return part["type"] == "image" or part["media_type"] == "application/pdf"


class Options(TypedDict, total=False):
    """What every adapter takes, and hands to its `Bridge`."""

    reviewer: Client | None
    """Passes on the decision with which an interrupted run is resumed. Its key needs the `review` scope."""
    labels: Mapping[str, str] | None
    wait_seconds: float
    """How long a held call waits for a decision made elsewhere, before it interrupts the run."""


class Bridge:
    """The plain methods need `Toolkeep` clients. Those that begin with `a` take either kind."""

    def __init__(
        self,
        client: Client,
        workspace: str,
        *,
        reviewer: Client | None = None,
        labels: Mapping[str, str] | None = None,
        wait_seconds: float = 0,
    ) -> None:
        self.client = client
        self.workspace = workspace
        self.reviewer = reviewer
        self._options = {"render": "text", "labels": dict(labels or {}), "wait_seconds": wait_seconds}

    def tools(self) -> list[Json]:
        """Each has `name`, `description`, `parameters` and `read_only`."""
        return _run(self._tools())

    async def atools(self) -> list[Json]:
        return await _arun(self._tools())

    def call(self, call: Call) -> Outcome:
        """A tool's failure is an outcome. A service that refuses the request or cannot be reached raises."""
        return _run(self._call(call))

    async def acall(self, call: Call) -> Outcome:
        return await _arun(self._call(call))

    def decide(self, call: Call, approved: bool, reason: str | None = None, *, approval_id: str | None = None) -> None:
        """Passes on a person's answer, unless there is no reviewer or the call is decided already.

        Give the `approval_id` that the person was shown, if the framework keeps it. Without it, a yes sends the call to
        find its approval, and is not passed on once the call's preview has changed. After a yes, send the call again.
        After a no, do not: it would run if someone else has approved it.
        """
        _run(self._decide(call, approved, reason, approval_id))

    async def adecide(
        self, call: Call, approved: bool, reason: str | None = None, *, approval_id: str | None = None
    ) -> None:
        await _arun(self._decide(call, approved, reason, approval_id))

    async def adeny_within(self, call: Call, reason: str | None = None) -> None:
        """Denies each held call that was made on behalf of `call`, under the ID `{call.call_id}/...`."""
        await _arun(self._deny_within(call, reason))

    def _deny_within(self, call: Call, reason: str | None) -> Steps[None]:
        if not self.reviewer:
            return
        where = {"workspace": self.workspace, "session_id": call.session_id, "status": "pending"}
        for each in (yield self.reviewer, lambda client: client.list_approvals(**where)):
            if each["turn_id"] == call.turn_id and each["call_id"].startswith(f"{call.call_id}/"):
                yield from self._decide(call, False, reason, each["id"])

    def _tools(self) -> Steps[list[Json]]:
        tools: list[Json] = yield self.client, lambda client: client.tools(self.workspace)
        return tools

    def _call(self, call: Call, **overrides: Any) -> Steps[Outcome]:
        calls = [{"id": call.call_id, "name": call.name, "arguments": call.arguments}]
        options = {"session_id": call.session_id, "turn_id": call.turn_id, **self._options, **overrides}
        ran = yield self.client, lambda client: client.run(self.workspace, calls, **options)
        return Outcome(ran["results"][0])

    def _decide(self, call: Call, approved: bool, reason: str | None, approval_id: str | None) -> Steps[None]:
        if not (reviewer := self.reviewer):
            if not approved:
                log.warning("%s was rejected, but without a reviewer Toolkeep is not told so.", call.name)
            return
        if not approval_id:
            where = {"workspace": self.workspace, "session_id": call.session_id}
            approvals = yield reviewer, lambda client: client.list_approvals(**where)
            approval_id = (yield from self._to_approve(call, approvals)) if approved else _to_deny(call, approvals)
            if not approval_id:
                return
        reason = reason and reason[:_LONGEST_REASON]
        try:
            yield reviewer, lambda client: (client.approve if approved else client.deny)(approval_id, reason)
        except ApiError as error:
            if error.code != "already_decided":
                raise

    def _to_approve(self, call: Call, newest_first: list[Approval]) -> Steps[str | None]:
        """Sends the call, since only the service knows which approval holds it. Another call's may look the same."""
        own = [each for each in newest_first if _has_ids_of(call, each)]
        pending = {each["id"]: each for each in own or _alike(call, newest_first) if each["status"] == "pending"}
        if not pending:
            return None
        outcome = yield from self._call(call, wait_seconds=0)
        if not (found := pending.get(outcome.approval_id or "")):
            return None
        older = newest_first[newest_first.index(found) + 1 :]
        earlier = next((each for each in older if each in own or _call_of(each) == _call_of(found)), None)
        if own and earlier and earlier["status"] == "superseded":
            return None  # The yes may be a repeat, given for the earlier preview. Nobody may have seen this one.
        return found["id"]


def _to_deny(call: Call, newest_first: list[Approval]) -> str | None:
    """The call must not be sent, so its approval is found by its looks. None if several calls could be meant."""
    own = [each for each in newest_first if _has_ids_of(call, each)]
    found = _alike(call, own) or own or _alike(call, newest_first)
    pending = [each for each in found if each["status"] == "pending"]
    if len(pending) > 1:
        pending = [each for each in pending if (each["tool"], each["arguments"]) in _readings(call)]
    return pending[0]["id"] if len(pending) == 1 else None


def _has_ids_of(call: Call, approval: Approval) -> bool:
    return (approval["turn_id"], approval["call_id"]) == (call.turn_id, call.call_id)


def _call_of(approval: Approval) -> tuple[Any, ...]:
    return approval["key_id"], approval["subject"], approval["tool"], approval["arguments"]


def _alike(call: Call, approvals: list[Approval]) -> list[Approval]:
    """A call that repeats one which is still held gets no approval of its own. It shares the earlier call's."""
    readings = _readings(call)
    return [
        each
        for each in approvals
        if any(each["tool"] == name and _shows(each["arguments"], sent) for name, sent in readings)
    ]


def _readings(call: Call) -> list[tuple[Any, Any]]:
    """A tool and its arguments. The approval of a `call_tool` is that of the call inside it."""
    sent = _parsed(call.arguments)
    if call.name == "call_tool" and isinstance(sent, dict):
        return [(call.name, sent), (sent.get("name"), _parsed(sent.get("arguments")) or {})]
    return [(call.name, sent)]


def _parsed(arguments: Any) -> Any:
    if isinstance(arguments, str):
        with suppress(ValueError):
            return json.loads(arguments.strip() or "{}")
    return arguments


def _shows(shown: Any, sent: Any) -> bool:
    """An approval also shows the workspace's defaults, for arguments that were left out or null."""
    if isinstance(shown, dict) and isinstance(sent, dict):
        return all(value is None or shown.get(name) == value for name, value in sent.items())
    return bool(shown == (sent or {}))


def _run(steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                answer = _blocking(*step)
            except ApiError as error:
                step = steps.throw(error)
            else:
                step = steps.send(answer)
    except StopIteration as done:
        result: T = done.value
        return result


async def _arun(steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                answer = await _awaited(*step)
            except ApiError as error:
                step = steps.throw(error)
            else:
                step = steps.send(answer)
    except StopIteration as done:
        result: T = done.value
        return result


def _blocking(client: Client, use: Callable[[Any], Any]) -> Any:
    if isinstance(client, AsyncToolkeep):
        raise TypeError("A run that is not awaited needs a Toolkeep client, not an AsyncToolkeep.")
    answer = use(client)
    return list(answer) if isinstance(answer, Iterator) else answer


async def _awaited(client: Client, use: Callable[[Any], Any]) -> Any:
    if not isinstance(client, AsyncToolkeep):
        return await asyncio.to_thread(_blocking, client, use)
    answer = use(client)
    return [item async for item in answer] if isinstance(answer, AsyncIterator) else await answer
