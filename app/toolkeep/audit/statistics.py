"""An overview of tool calls, from counts that are kept as rows are sealed."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from toolkeep.audit.checkpoints import now
from toolkeep.audit.search import require_all_workspaces
from toolkeep.core.access import Principal
from toolkeep.store import audit_counts
from toolkeep.store.audit_counts import BAND_ENDS_MS
from toolkeep.store.audit_rows import reading
from toolkeep.store.database import Database, Row, Transaction

Step = Literal["hour", "day"]

_LENGTHS: dict[Step, timedelta] = {"hour": timedelta(hours=1), "day": timedelta(days=1)}
_BUSIEST_TOOLS = 20


class Activity(BaseModel):
    calls: int
    errors: dict[str, int] = Field(description="By kind.")
    refusals: dict[str, int] = Field(description="Other requests that were refused, by code, the commonest first.")
    mean_ms: float | None
    p50_ms: float | None = Field(description="Estimated from bands that double in width, as are the next two.")
    p95_ms: float | None
    p99_ms: float | None


class Period(Activity):
    start: datetime


class ToolActivity(BaseModel):
    tool: str
    calls: int
    errors: int
    mean_ms: float


class Overview(BaseModel):
    total: Activity
    periods: list[Period] = Field(description="Oldest first, quiet ones too. The last is still running.")
    tools: list[ToolActivity] = Field(description="The busiest first.")


class AuditStatistics:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def overview(self, principal: Principal, *, step: Step = "hour", periods: int = 24) -> Overview:
        """The latest hours or days, in UTC, for the principal's tenant or for all."""
        require_all_workspaces(principal)
        last = now().replace(minute=0, second=0, microsecond=0)
        last = last.replace(hour=0) if step == "day" else last
        starts = [last - back * _LENGTHS[step] for back in reversed(range(periods))]
        tenant_id = principal.tenant.id if principal.tenant else None
        async with reading(self._db, principal) as tx:
            rows = await audit_counts.between(tx, tenant_id, step, min(starts, default=last), last)
        by_start: defaultdict[datetime | None, list[Row]] = defaultdict(list)
        for row in rows:
            by_start[row["start"]].append(row)
        busiest = sorted(by_start[None], key=lambda row: (-row["calls"], row["name"]))[:_BUSIEST_TOOLS]
        return Overview(
            total=_activity(rows),
            periods=[Period(start=start, **dict(_activity(by_start[start]))) for start in starts],
            tools=[
                ToolActivity(
                    tool=row["name"], calls=row["calls"], errors=row["errors"], mean_ms=row["total_ms"] / row["calls"]
                )
                for row in busiest
            ],
        )


async def forget(tx: Transaction, tenant_id: UUID, before: datetime) -> None:
    """Drops the periods that had ended by then."""
    for step, length in _LENGTHS.items():
        await audit_counts.forget(tx, tenant_id, step, before - length)


def _activity(rows: list[Row]) -> Activity:
    errors: defaultdict[str, int] = defaultdict(int)
    refusals: Counter[str] = Counter()
    bands, total_ms = [0] * (len(BAND_ENDS_MS) + 1), 0.0
    for row in rows:
        if row["measure"] == "error":
            errors[row["name"]] += row["calls"]
        elif row["measure"] == "refusal":
            refusals[row["name"]] += row["calls"]
        elif row["measure"] == "latency":
            bands[int(row["name"])] += row["calls"]
            total_ms += row["total_ms"]
    calls = sum(bands)
    p50, p95, p99 = (_percentile(bands, calls * share) for share in (0.5, 0.95, 0.99))
    mean = total_ms / calls if calls else None
    return Activity(
        calls=calls,
        errors=dict(errors),
        refusals=dict(refusals.most_common()),
        mean_ms=mean,
        p50_ms=p50,
        p95_ms=p95,
        p99_ms=p99,
    )


def _percentile(bands: list[int], rank: float) -> float | None:
    edges = [0.0, *BAND_ENDS_MS, BAND_ENDS_MS[-1]]
    for band, calls in enumerate(bands):
        if calls and rank <= calls:
            return round(edges[band] + (edges[band + 1] - edges[band]) * rank / calls, 2)
        rank -= calls
    return None
