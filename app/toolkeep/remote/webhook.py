"""Calls a webhook, signed as Standard Webhooks specifies."""

import hashlib
from datetime import UTC, datetime
from typing import Any, get_args

import httpx2
from standardwebhooks import Webhook

from toolkeep.core.errors import ErrorKind, quote
from toolkeep.core.json_values import OverLimit, dump_json, parse_json
from toolkeep.core.limits import Limits
from toolkeep.core.offload import offload
from toolkeep.egress.errors import EgressError
from toolkeep.egress.guard import Guard
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault, reported
from toolkeep.remote.models import ToolSpec
from toolkeep.remote.outputs import Reply
from toolkeep.text.encoding import decode
from toolkeep.toolkit import Context


async def call_webhook(
    guard: Guard, credentials: Credentials, tool: ToolSpec, arguments: dict[str, Any], context: Context
) -> Reply:
    """Raises `Fault`, or `ToolError` for an error that the webhook reports."""
    assert credentials.secret is not None
    body = dump_json(
        {
            "tenant": context.tenant,
            "workspace": context.workspace_name,
            "session_id": context.session_id,
            "turn_id": context.turn_id,
            "call_id": context.call_id,
            **({"subject": context.subject} if context.subject else {}),
            "name": tool.name,
            "arguments": arguments,
        }
    )
    # The same call has the same ID each time that it is sent.
    message_id = f"msg_{hashlib.sha256(body).hexdigest()[:32]}"
    headers = credentials.headers | {"Content-Type": "application/json", "Accept": "application/json"}
    headers |= signature_headers(credentials.secret, message_id, body)
    url = httpx2.URL(credentials.url)
    try:
        response = await guard.request(context.tenant, context.policy.call_timeout_seconds, url, headers, body)
    except EgressError as error:
        raise Fault.of(error) from None
    return await offload(len(response.content), _read, response, credentials, guard.limits)


def signature_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    now = datetime.now(UTC)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }


def _read(response: httpx2.Response, credentials: Credentials, limits: Limits) -> Reply:
    answer, flaw = None, 'something other than {"data": ...} or {"error": {"kind": ..., "message": ...}}'
    try:
        answer = parse_json(decode(response.content)[0], limits)
    except OverLimit as limit:
        flaw = f"JSON that is {limit}"
    except ValueError:
        flaw = "something that is not JSON"
    answer = answer if isinstance(answer, dict) else {}
    error = answer.get("error")
    if isinstance(error, dict) and isinstance(message := error.get("message"), str):
        if error.get("kind") in get_args(ErrorKind):
            raise reported(error["kind"], message)
        if response.is_success:  # With another status it may be a gateway's error, which says nothing of the call.
            raise reported("fatal", message)
    if not response.is_success:
        fault = Fault.of_status(response, httpx2.URL(credentials.url))
        raise Fault(f"{fault}{_reason(answer, credentials)}", may_have_acted=fault.may_have_acted)
    if "data" not in answer or error is not None:
        raise Fault(f"answered with {flaw}{_reason(answer, credentials)}")
    parts = answer.get("parts")
    return Reply(
        answer["data"], list(map(_part, parts if isinstance(parts, list) else ())), answer.get("terminate") is True
    )


def _reason(answer: dict[str, Any], credentials: Credentials) -> str:
    """Web frameworks have shapes of their own for an error, and the model needs its words to mend the call."""
    said = next((text for name in ("error", "detail", "message") if isinstance(text := answer.get(name), str)), "")
    return f" (it said {quote(credentials.hidden_in(said), 300)})" if said else ""


def _part(part: Any) -> tuple[str, str]:
    if isinstance(part, dict) and isinstance(data := part.get("data"), str):
        return str(part.get("media_type")), data
    return "", ""
