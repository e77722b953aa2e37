"""What an undo, a merge and a restore share: each is a reviewer's change set, which can be previewed and repeated."""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field

from toolkeep.core.access import Grant
from toolkeep.core.errors import RequestError
from toolkeep.derived.preview import Difference
from toolkeep.execution.attempt import Attempt
from toolkeep.execution.context import RequestContext
from toolkeep.execution.operation import Answer, Operation
from toolkeep.execution.retries import retry_digest
from toolkeep.execution.route_operations import operate
from toolkeep.history.diffs import Diffs, FileChange


class Reviewed(BaseModel):
    audit_id: UUID = Field(description="Its own row. Undoing that takes it back.")
    dry_run: bool
    changes: list[FileChange] = Field(description="A large preview leaves out the later diffs.")
    changes_total: int = Field(description="How many there are, if `changes` lists only some.")


class Review:
    """`request` has a `dry_run`. Its `run` ends with `answer`."""

    def __init__(
        self,
        context: RequestContext,
        name: str,
        request: BaseModel,
        idempotency_key: str | None,
        run: Callable[[Attempt], Coroutine[Any, Any, Answer]],
        **options: Any,
    ) -> None:
        asked = request.model_dump(mode="json", exclude_defaults=True)
        dry_run, identity = asked.get("dry_run", False), context.grant.principal.identity
        digest = retry_digest(name, *identity, idempotency_key) if idempotency_key and not dry_run else None
        usual = {"writes": True, "dry_run": dry_run, "respects_leases": not dry_run, "metadata": asked}
        self.operation = Operation("review", name, asked, run, retry_digest=digest, **usual | options)
        self._context = context
        self._made: Sequence[Difference] = ()
        self._contents: Mapping[bytes, bytes] = {}

    def answer(self, attempt: Attempt, made: Sequence[Difference], **more: Any) -> Answer:
        self._made, self._contents = made[: attempt.workspace.limits.max_listed_effects], attempt.tree.staged.contents
        listed = [FileChange.of(each).model_dump() for each in self._made]
        return Answer({"changes": listed, "changes_total": len(made), **more})

    async def carry_out(self) -> dict[str, Any]:
        """The fields of a `Reviewed`, and any more that `answer` was given."""
        result = (await operate(self._context, self.operation)).result
        fields = {**(result.data or {}), "audit_id": result.audit_id, "dry_run": self.operation.dry_run}
        if self.operation.dry_run:
            shown = await self.diffs(self._made)
            fields["changes"] = [*shown, *fields["changes"][len(shown) :]]
        return fields

    async def diffs(self, changes: Sequence[Difference]) -> list[FileChange]:
        """As many as make a page."""
        storage = self._context.storage
        diffs = Diffs(storage.db, storage.blobs, storage.texts)
        return await diffs.first_of(self._context.grant.workspace, changes, staged=self._contents)


def require_key(grant: Grant, action: str) -> None:
    if grant.principal.token:
        message = f"A token cannot {action}, since that changes other people's work. Use a key."
        raise RequestError(403, "missing_scope", message)
