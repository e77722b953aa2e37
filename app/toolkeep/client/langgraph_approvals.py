"""A held call as a LangGraph interrupt, in the shape of LangChain's human-in-the-loop requests.

`interrupt` pairs answers with questions by their order, and a resumed task runs again from its start. That is not
enough for approvals: a `ToolNode` runs its calls in any order, and a call may be held anew for a change that the person
never saw. So each request lists what its task has asked so far, and a resumed task reads that list from the checkpoint
before it sends anything. An answer then counts only for the call and the approval that were shown.

LangGraph also keeps an answer that names no interrupt in the outermost checkpoint, and offers it again to a run that is
continued with no answer at all. So it is blanked before the next question is asked.
"""

import threading
from dataclasses import dataclass
from typing import Any, NoReturn, Self

from langchain_core.runnables import RunnableConfig
from langgraph._internal._constants import (
    CONFIG_KEY_CHECKPOINTER,
    CONFIG_KEY_SCRATCHPAD,
    INTERRUPT,
    NULL_TASK_ID,
    RESUME,
)
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.types import interrupt

from toolkeep.client.bridge import Call, stable_id
from toolkeep.client.langgraph_ids import current_config

_ASKED = "toolkeep_asked"
_lock = threading.Lock()  # The calls of one task share its answers, and `interrupt` is not safe between threads.


@dataclass(frozen=True)
class Answer:
    approval_id: str
    approved: bool
    reason: str | None

    @property
    def denial(self) -> str:
        return f"A reviewer denied this call: {self.reason or 'no reason given'}"


class Interrupts:
    """What the current task has asked, and was answered. Make one with `load` or `aload`."""

    def __init__(self) -> None:
        self._run = current_config().get("configurable", {})
        self._checkpointer: Any = self._run.get(CONFIG_KEY_CHECKPOINTER)
        self._task: Any = self._run.get(CONFIG_KEY_SCRATCHPAD)
        self._asked: list[list[str] | None] = []
        """For each answer, the call's key and the approval's ID. None where the question was not ours."""

    @classmethod
    def load(cls) -> Self:
        self = cls()
        if address := self._checkpoint_if_resumed():
            self._recall(self._checkpointer.get_tuple(address))
        return self

    @classmethod
    async def aload(cls) -> Self:
        self = cls()
        if address := self._checkpoint_if_resumed():
            self._recall(await self._checkpointer.aget_tuple(address))
        return self

    @property
    def can_pause(self) -> bool:
        """A run without a checkpointer could never be resumed."""
        return bool(self._checkpointer and self._task)

    def answer(self, call: Call) -> Answer | None:
        """The latest answer about this call. One that is neither an approval nor a rejection counts as none."""
        given = zip(self._asked, self._task.resume if self._asked else (), strict=False)
        match [(asked[1], answer) for asked, answer in given if asked and asked[0] == _key(call)][-1:]:
            case [(approval_id, {"decisions": [{"type": "approve" | "reject" as kind} as decision]})]:
                reason = decision.get("message")
                return Answer(approval_id, kind == "approve", str(reason) if reason else None)
        return None

    def ask(self, call: Call, approval_id: str) -> NoReturn:
        self._checkpointer.put_writes(self._outermost(), [(RESUME, None)], NULL_TASK_ID)
        self._interrupt(call, approval_id)

    async def aask(self, call: Call, approval_id: str) -> NoReturn:
        await self._checkpointer.aput_writes(self._outermost(), [(RESUME, None)], NULL_TASK_ID)
        self._interrupt(call, approval_id)

    def _interrupt(self, call: Call, approval_id: str) -> NoReturn:
        description = f"Toolkeep holds this call of {call.name} for approval {approval_id}."
        action = {"name": call.name, "args": call.arguments, "description": description, "approval_id": approval_id}
        request = {
            "action_requests": [action],
            "review_configs": [{"action_name": call.name, "allowed_decisions": ["approve", "reject"]}],
        }
        with _lock:
            while True:  # `interrupt` hands back each earlier answer before it stops the run.
                count = len(self._task.resume)
                earlier = [*self._asked, *[None] * count][:count]
                interrupt(request | {_ASKED: [*earlier, [_key(call), approval_id]]})

    def _has_new_answer(self) -> bool:
        return self._task.get_null_resume(False) is not None

    def _checkpoint_if_resumed(self) -> RunnableConfig | None:
        with _lock:
            if not (self.can_pause and (self._task.resume or self._has_new_answer())):
                return None
        return self._address(self._run["checkpoint_ns"].rpartition("|")[0])

    def _outermost(self) -> RunnableConfig:
        return self._address(min(self._run["checkpoint_map"], key=len))

    def _address(self, graph: str) -> RunnableConfig:
        """The current checkpoint of the graph with this namespace."""
        address = {"checkpoint_ns": graph, "checkpoint_id": self._run["checkpoint_map"][graph]}
        return {"configurable": {"thread_id": self._run["thread_id"], **address}}

    def _recall(self, saved: CheckpointTuple | None) -> None:
        own_id = self._run["checkpoint_ns"].rpartition(":")[2]
        for task_id, channel, shown in (saved and saved.pending_writes) or ():
            if (task_id, channel) == (own_id, INTERRUPT) and isinstance(request := shown[0].value, dict):
                self._asked = request.get(_ASKED, [])
        with _lock:  # Takes the new answer, which would otherwise go to the run's next question.
            while len(self._task.resume) < len(self._asked) and self._has_new_answer():
                interrupt(None)


def _key(call: Call) -> str:
    return stable_id(call.turn_id, call.call_id, call.name, call.arguments)
