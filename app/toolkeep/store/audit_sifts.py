"""Conditions on audit rows that no index serves. A search checks them row by row, and only for so long."""

import json
import re
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from toolkeep.store.audit_rows import Column
from toolkeep.store.tables import audit_events as events

_SEARCHED_NAMES = ("tool", "workspace", "subject", "session_id", "turn_id", "call_id", "request_id")
_SEARCHED_JSON = ("labels", "arguments", "error", "effects", "result")


def has_text(text: str) -> Column:
    """In either case. JSON is searched as it is stored, so a quote or a backslash is looked for with its escape."""
    plain, escaped = _in_any_case(text), _in_any_case(json.dumps(text, ensure_ascii=False)[1:-1])
    return sa.or_(
        sa.func.concat_ws("\n", *events.c[_SEARCHED_NAMES]).regexp_match(plain),
        *(sa.cast(events.c[name], sa.Text).regexp_match(escaped) for name in _SEARCHED_JSON),
    )


def _in_any_case(text: str) -> str:
    """Both cases are spelt out, since Postgres knows only those of ASCII in a database with the C locale."""
    pieces = []
    for character in text:
        cases = {each for each in (character, character.lower(), character.upper()) if len(each) == 1}
        pieces.append(f"[{''.join(sorted(cases))}]" if len(cases) > 1 else re.escape(character))
    return "".join(pieces)


def has_error_code(code: str) -> Column:
    return events.c.error.op("->>")(sa.literal("code", sa.Text)) == sa.literal(code, sa.Text)


def is_committed(committed: bool) -> Column:
    return events.c.committed == committed


def has_arguments(hashes: Collection[str]) -> Column:
    return events.c.arguments_sha256 == sa.any_(sa.literal(list(hashes), sa.ARRAY(sa.Text)))


def is_counted_call() -> Column:
    """As `call_counts_v1` counts them."""
    parent = events.alias()
    status = sa.select(parent.c.status).where(parent.c.id == events.c.parent_id).limit(1).correlate(events)
    has_ended = sa.or_(events.c.parent_id.is_(None), status.scalar_subquery().is_distinct_from("pending"))
    return sa.and_(events.c.type == "call", events.c.status != "pending", ~events.c.replayed, has_ended)


def is_known_tool() -> Column:
    return has_error_code("unknown_tool").is_not(True)


def is_counted_refusal() -> Column:
    """As `call_counts_v1` counts them."""
    is_whole_request = sa.and_(events.c.type != "call", events.c.parent_id.is_(None))
    return sa.and_(is_whole_request, events.c.status == "error", ~events.c.dry_run, ~events.c.replayed)


def is_last_of_its_session(terms: Sequence[bytes], subject: str | None) -> Column:
    """No later row of its session has all these terms, and this subject if there is one."""
    later = events.alias()
    its_subject = [] if subject is None else [later.c.subject == subject]
    has_terms = later.c.terms.op("@>")(sa.literal(list(terms), sa.ARRAY(sa.LargeBinary)))
    # Only the session's index can serve the inner query, and it stops at the first row that the outer one takes.
    following = (
        sa.select(sa.and_(later.c.workspace_id == events.c.workspace_id, has_terms, *its_subject).label("is_alike"))
        .where(later.c.tenant_id == events.c.tenant_id, later.c.session_id == events.c.session_id)
        .where(sa.tuple_(later.c.time, later.c.seq) > sa.tuple_(events.c.time, events.c.seq))
        .order_by(later.c.time, later.c.seq)
        .offset(0)
        .correlate(events)
        .lateral()
    )
    in_a_session = events.c.session_id.is_not(None), events.c.workspace_id.is_not(None)
    return sa.and_(*in_a_session, ~sa.exists().where(following.c.is_alike.is_(True)).select_from(following))
