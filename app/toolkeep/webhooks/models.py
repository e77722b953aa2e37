"""The bodies and results of the webhooks' routes."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from toolkeep.core.calls import absent
from toolkeep.remote.models import Secret, Url

EventType = Literal["approval.pending", "approval.decided", "files.changed", "call.refused"]
DeliveryStatus = Literal["pending", "delivered", "failed"]

EventTypes = Annotated[
    list[EventType], Field(min_length=1, max_length=100), AfterValidator(lambda types: list(dict.fromkeys(types)))
]


def _body(example: dict[str, Any]) -> ConfigDict:
    return ConfigDict(extra="forbid", strict=True, json_schema_extra={"examples": [example]})


class NewWebhook(BaseModel):
    model_config = _body({"url": "https://app.example/events", "events": ["approval.pending"]})

    url: Url = Field(repr=False)
    events: EventTypes
    secret: Secret | None = Field(None, repr=False, description="Without one, one is generated.")


class WebhookPatch(BaseModel):
    """What is left out stays. Any patch seals the URL and the secret under the current secret key."""

    model_config = _body({"events": ["approval.pending", "approval.decided"]})

    url: Url | None = Field(None, repr=False)
    events: EventTypes | None = Field(None, description="Replaces the whole list.")
    secret: Secret | None = Field(None, repr=False, description="Null generates a new one.")


class Webhook(BaseModel):
    id: UUID
    url: str = Field(description="Without its user, password and query.")
    events: list[EventType]
    created_at: datetime
    updated_at: datetime


class ChangedWebhook(Webhook):
    secret: str | None = Field(None, exclude_if=absent, description="Only here, and only if it was just generated.")


class Delivery(BaseModel):
    """One event on its way to one webhook."""

    id: UUID = Field(description="The event's ID, which is also its `webhook-id` header.")
    type: str
    data: dict[str, Any]
    status: DeliveryStatus
    attempts: int
    response_status: int | None = Field(description="What the receiver answered to the latest attempt that has ended.")
    error: str | None = Field(description="Why that attempt failed.")
    created_at: datetime
    last_attempt_at: datetime | None
    next_attempt_at: datetime | None
