"""One run of one operation: the trees that it works on, and what it gathers until it becomes an outcome."""

import time
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from toolkeep.core.calls import AnyEffect, CallResult, Effect, ProcessEffect, Status
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import well_formed
from toolkeep.core.policy import Policy
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer, Approval, Operation, Outcome, State, Validated
from toolkeep.store.database import Row
from toolkeep.store.plans import SeenFile
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import shrink
from toolkeep.vfs.mounted_tree import MountedTree
from toolkeep.vfs.overwrites import OverwriteGuard
from toolkeep.vfs.policy_tree import PolicyTree
from toolkeep.vfs.stored_tree import StoredTree
from toolkeep.vfs.trees import OverlayTree
from toolkeep.vfs.workspace import Workspace

# `read_file` cannot show such a file, so its error has to count as reading it, or the file could never be changed.
_COUNT_AS_READING = ("not_text", "invalid_image", "invalid_document", "file_too_large")
_NO_ANSWER = Answer({})


class Attempt:
    validated: Validated | None = None
    approval: Approval | None = None
    open_approval: Row | None = None
    """For a script whose run may be kept, its approval as it was before the run."""
    processes: Sequence[ProcessEffect] = ()
    inner: Sequence[Outcome] = ()
    inner_calls_left: int | None = None
    """What the session's budget leaves for a script."""
    inner_call_is_held = False

    def __init__(self, context: RequestContext, operation: Operation, stored: StoredTree, tree: PolicyTree) -> None:
        self.context = context
        self.operation = operation
        self.stored = stored
        self.tree = tree
        self.workspace = Workspace(tree, context.storage.limits)
        self.audit_id = new_id()
        self.started = time.monotonic()

    @classmethod
    def start(cls, context: RequestContext, operation: Operation, *, trusts_cache: bool = False) -> "Attempt":
        storage, policy, previewed = context.storage, context.policy, context.previewed
        ref, mounts = context.grant.workspace, context.grant.mounts
        stored: StoredTree
        if mounts and operation.type != "review":  # A review compares with the workspace's own files alone.
            stored = MountedTree(ref, context.db, storage.files, storage.blobs, trusts_cache, mounts)
        else:
            stored = StoredTree(ref, context.db, storage.files, storage.blobs, trusts_cache)
        session = None if context.own_rules else context.origin.session_id, context.origin.subject
        guard = OverwriteGuard(stored, session, policy, previewed.reads if previewed else ())
        below = OverlayTree(stored, previewed) if previewed else stored
        tree = PolicyTree(below, context.rules, mounts, guard, writable=operation.writes)
        return cls(context, operation, stored, tree)

    def succeeded(self, answer: Answer, effects: Sequence[Effect], diff: str | None = None) -> Outcome:
        staged = self.tree.staged
        return Outcome(
            operation=self.operation,
            state="ran",
            result=self._result("ok", effects, answer, None, diff),
            started=self.started,
            validated=self.validated,
            answer=answer,
            changes=staged,
            assumed=self.stored.handed_out if staged.changes else self.stored.from_cache,
            seen=self._seen(with_writes=True),
            inner=self.inner,
            approval=self.approval,
            log_as=self._log_as(answer) if self.inner else answer.log_as,
            failed_reads=self.tree.failed_reads,
        )

    def failed(self, error: ErrorInfo, state: State = "ran") -> Outcome:
        outcome = self._unfinished(state, self._result("error", error=shown_error(error, self.tree.policy)))
        return replace(outcome, seen=self._seen(with_writes=False)) if error.code in _COUNT_AS_READING else outcome

    def pending(self, state: State) -> Outcome:
        return self._unfinished(state, self._result("pending"))

    def _unfinished(self, state: State, result: CallResult) -> Outcome:
        return Outcome(
            operation=self.operation,
            state=state,
            result=result,
            started=self.started,
            validated=self.validated,
            assumed=self.stored.from_cache,
            inner=self.inner,
            approval=self.approval,
            tried=self.tree.asked,
            failed_reads=self.tree.failed_reads,
        )

    def _result(
        self,
        status: Status,
        effects: Sequence[Effect] = (),
        answer: Answer = _NO_ANSWER,
        error: ErrorInfo | None = None,
        diff: str | None = None,
    ) -> CallResult:
        operation = self.operation
        every: list[AnyEffect] = [*self.processes, *effects]
        return CallResult(
            id=operation.call_id,
            name=operation.name,
            status=status,
            data=answer.data if status == "ok" else None,
            error=error,
            effects=every[: self.workspace.limits.max_listed_effects],
            effects_total=len(every),
            audit_id=self.audit_id,
            duration_ms=round((time.monotonic() - self.started) * 1000, 2),
            repairs=self.validated.repairs if self.validated else None,
            metadata=operation.metadata or answer.metadata,
            parts=answer.parts,
            diff=diff,
            approval_id=self.approval.id if self.approval else None,
            parent_id=operation.parent_id,
            terminate=answer.terminate or None,
        )

    def _seen(self, *, with_writes: bool) -> list[SeenFile]:
        if self.operation.dry_run or not self.tree.guard.session_id:
            return []
        seen, staged, mounts = [], self.tree.staged, self.tree.mounts
        for path, entry in staged.reads.items():
            if not (mounts and mounts.of(path)):  # A mounted file is never replaced from here.
                seen.append(SeenFile(path, entry.version))
        if with_writes and staged.changes:
            seen += [SeenFile(path) for path, change in staged.changes.items() if change.after]
        return seen

    def _log_as(self, answer: Answer) -> Mapping[str, str]:
        """A script may return what its inner calls read."""
        every = [*(each.log_as for each in self.inner), answer.log_as]
        return {text: masked for log_as in every if log_as for text, masked in log_as.items()}


def shown_error(error: ErrorInfo, policy: Policy) -> ErrorInfo:
    message = mask_text(error.message) if policy.redact_secrets else well_formed(error.message)
    return error.model_copy(update={"message": shrink(message, policy.max_result_bytes)})


def refused_at_commit(outcome: Outcome, error: ErrorInfo, policy: Policy) -> Outcome:
    """The same run as a failure. It keeps the record of its scripts and inner calls, and none of its changes."""
    approval = outcome.approval if outcome.state != "held" else None
    processes = [effect for effect in outcome.result.effects if isinstance(effect, ProcessEffect)]
    result = CallResult(
        id=outcome.result.id,
        name=outcome.result.name,
        status="error",
        error=shown_error(error, policy),
        effects=processes,
        effects_total=len(processes),
        audit_id=outcome.result.audit_id,
        duration_ms=outcome.result.duration_ms,
        repairs=outcome.result.repairs,
        metadata=outcome.operation.metadata,
        approval_id=approval.id if approval else None,
    )
    return Outcome(
        operation=outcome.operation,
        state="ran",
        result=result,
        started=outcome.started,
        validated=outcome.validated,
        inner=outcome.inner,
        approval=approval,
        tried=[*outcome.changes.reads, *outcome.changes.changes] if outcome.changes else outcome.tried,
        failed_reads=outcome.failed_reads,
    )
