"""One run of one operation: the trees that it works on, and what it gathers until it becomes an outcome."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from toolkeep.core.calls import AnyEffect, CallResult, Effect, ProcessEffect, Status
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import well_formed
from toolkeep.core.policy import Policy
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer, Approval, Operation, Outcome, State, Validated
from toolkeep.store.files import ANY_VERSION
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import shrink
from toolkeep.vfs.overwrites import OverwriteGuard
from toolkeep.vfs.policy_tree import PolicyTree
from toolkeep.vfs.stored_tree import StoredTree
from toolkeep.vfs.trees import OverlayTree, Tree
from toolkeep.vfs.workspace import Workspace

# For a file that cannot be shown, the attempt is all the reading that a session can do.
_COUNT_AS_READING = ("not_text", "invalid_image", "file_too_large")


@dataclass(slots=True)
class Attempt:
    context: RequestContext
    operation: Operation
    tree: PolicyTree
    workspace: Workspace
    audit_id: UUID = field(default_factory=new_id)
    started: float = field(default_factory=time.monotonic)
    validated: Validated | None = None
    approval: Approval | None = None
    processes: list[ProcessEffect] = field(default_factory=list)
    inner: list[Outcome] = field(default_factory=list)
    inner_calls_left: int | None = None
    """What the session's budget leaves for a script."""
    inner_call_is_held: bool = False

    @classmethod
    def start(cls, context: RequestContext, operation: Operation, *, trusts_cache: bool = False) -> "Attempt":
        storage, policy, previewed = context.storage, context.policy, context.previewed
        stored = StoredTree(
            context.grant.workspace, context.db, storage.files, storage.blobs, trusts_cache=trusts_cache
        )
        below: Tree = OverlayTree(stored, previewed) if previewed.changes else stored
        session_id = None if context.own_policy else context.origin.session_id
        guard = OverwriteGuard(stored, session_id, policy.require_read_before_write, set(previewed.reads))
        tree = PolicyTree(below, policy, guard, writable=operation.writes)
        return cls(context, operation, tree, Workspace(tree, storage.limits))

    def succeeded(self, answer: Answer, effects: Sequence[Effect], diff: str | None = None) -> Outcome:
        staged, stored = self.tree.staged, self.tree.guard.stored
        result = self._result(
            "ok", effects, data=answer.data, parts=answer.parts, terminate=answer.terminate or None, diff=diff
        )
        result.metadata = result.metadata if answer.metadata is None else answer.metadata
        written = [(path, ANY_VERSION) for path, change in staged.changes.items() if change.after]
        assumed = stored.handed_out if staged.changes else stored.from_cache
        return Outcome(
            *(self.operation, "ran", result, self.started, self.validated, answer, staged),
            *(assumed, self._seen(written), self.inner, self.approval),
        )

    def failed(self, error: ErrorInfo, state: State = "ran") -> Outcome:
        outcome = self._outcome(state, self._result("error", error=shown_error(error, self.tree.policy)))
        return outcome._replace(seen=self._seen([])) if error.code in _COUNT_AS_READING else outcome

    def pending(self, state: State) -> Outcome:
        return self._outcome(state, self._result("pending"))

    def _outcome(self, state: State, result: CallResult) -> Outcome:
        assumed = self.tree.guard.stored.from_cache
        gathered = {"validated": self.validated, "inner": self.inner, "approval": self.approval}
        return Outcome(self.operation, state, result, self.started, assumed=assumed, **gathered)  # type: ignore[arg-type]

    def _result(self, status: Status, effects: Sequence[Effect] = (), **fields: Any) -> CallResult:
        every: list[AnyEffect] = [*self.processes, *effects]
        return CallResult(
            id=self.operation.call_id,
            name=self.operation.name,
            status=status,
            effects=every[: self.workspace.limits.max_listed_effects],
            effects_total=len(every),
            audit_id=self.audit_id,
            duration_ms=round((time.monotonic() - self.started) * 1000, 2),
            repairs=self.validated.repairs if self.validated else None,
            metadata=self.operation.metadata,
            approval_id=self.approval.id if self.approval else None,
            parent_id=self.operation.parent_id,
            **fields,
        )

    def _seen(self, written: list[tuple[str, int]]) -> list[tuple[str, int]]:
        """Which version a session wrote is in the file's history, so a write notes only that it has seen one."""
        if self.operation.dry_run or not self.tree.guard.session_id:
            return []
        reads = self.tree.staged.reads.values()
        return written + [(entry.path, version) for entry in reads for version in (entry.version, ANY_VERSION)]


def shown_error(error: ErrorInfo, policy: Policy) -> ErrorInfo:
    message = mask_text(error.message) if policy.redact_secrets else well_formed(error.message)
    return error.model_copy(update={"message": shrink(message, policy.max_result_bytes)})


def refused_at_commit(outcome: Outcome, error: ErrorInfo, policy: Policy) -> Outcome:
    """The same run as a failure. It keeps the record of its scripts and inner calls, and none of its changes."""
    approval = outcome.approval if outcome.state != "held" else None
    processes = [effect for effect in outcome.result.effects if isinstance(effect, ProcessEffect)]
    result = CallResult(
        **outcome.result.model_dump(include={"id", "name", "audit_id", "duration_ms", "repairs"}),
        status="error",
        error=shown_error(error, policy),
        effects=[*processes],
        effects_total=len(processes),
        metadata=outcome.operation.metadata,
        approval_id=approval.id if approval else None,
    )
    return Outcome(
        outcome.operation, "ran", result, outcome.started, outcome.validated, inner=outcome.inner, approval=approval
    )
