"""The bodies and results of the providers' routes."""

import base64
import re
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from toolkeep.core.calls import absent
from toolkeep.core.policy import Description
from toolkeep.egress.addresses import parse_url

ProviderType = Literal["mcp", "webhook"]

MOST_TOOLS = 512
MOST_HEADERS = 32

_NAME = re.compile(r"[a-z](?:_?[a-z0-9-])*")
_LONGEST_NAME = 32
_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]{1,100}")
_OUR_HEADERS = re.compile(
    r"host|connection|upgrade|te|trailer|expect|transfer-encoding|accept|accept-encoding|last-event-id"
    r"|content-.*|webhook-.*|mcp-(session-id|protocol-version|method|name|param-.*)"
)
_SHORTEST_SECRET_BYTES = 16


def _name(text: str) -> str:
    # The name and a tool's must make a name that every model takes, and that splits in only one way.
    if len(text) > _LONGEST_NAME or not _NAME.fullmatch(text):
        raise ValueError(
            f"must be at most {_LONGEST_NAME} of a-z, 0-9, - and _, start with a letter, and have no __ and no final _"
        )
    return text


def _header_name(text: str) -> str:
    if not _HEADER_NAME.fullmatch(text):
        raise ValueError("is not a header's name")
    if _OUR_HEADERS.fullmatch(text.lower()):
        raise ValueError("is a header that Toolkeep sets itself")
    return text


def _header_value(text: str) -> str:
    text = text.strip()  # A token read from a file often ends in a newline.
    if not (text.isascii() and text.isprintable() and len(text) <= 8192):
        raise ValueError("must be at most 8192 characters of printable ASCII")
    return text


def _secret(text: str) -> str:
    bare = text.strip().removeprefix("whsec_").rstrip("=")
    try:
        size = len(base64.b64decode(bare + "=" * (-len(bare) % 4), validate=True))
    except ValueError:
        size = 0
    if not _SHORTEST_SECRET_BYTES <= size <= 256:
        raise ValueError(f"must be whsec_ and the base64 of {_SHORTEST_SECRET_BYTES} to 256 bytes, or be left out")
    return text.strip()


Url = Annotated[str, AfterValidator(lambda text: str(parse_url(text)))]
HeaderName = Annotated[str, AfterValidator(_header_name)]
HeaderValue = Annotated[str, AfterValidator(_header_value)]
Secret = Annotated[str, AfterValidator(_secret)]


def _body(example: dict[str, Any]) -> ConfigDict:
    return ConfigDict(extra="forbid", strict=True, json_schema_extra={"examples": [example]})


class ToolSpec(BaseModel):
    """A tool under the name that its provider knows it by."""

    model_config = ConfigDict(extra="forbid", strict=True)

    name: str
    description: Description
    parameters: dict[str, Any] = Field(description="A JSON Schema for an object.")
    read_only: bool = Field(False, description="It changes nothing, so it may run again, and beside other calls.")


ToolSpecs = Annotated[list[ToolSpec], Field(min_length=1, max_length=MOST_TOOLS)]


class NewProvider(BaseModel):
    model_config = _body({"name": "crm", "type": "mcp", "url": "https://crm.example/mcp"})

    name: Annotated[str, AfterValidator(_name)] = Field(description="Its tools are offered as `NAME__TOOL`.")
    type: ProviderType
    url: Url = Field(repr=False, description="A user and password in it are sent as Basic authentication.")
    headers: dict[HeaderName, HeaderValue] | None = Field(None, max_length=MOST_HEADERS, repr=False)
    trust_hints: bool | None = Field(None, description="For `mcp`: believe it when it calls a tool read-only.")
    stateful: bool | None = Field(None, description="For `mcp`: keep one upstream session for each session.")
    secret: Secret | None = Field(None, repr=False, description="For `webhook`. Without one, one is generated.")
    tools: ToolSpecs | None = Field(None, description="For `webhook`.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.type == "webhook" and self.tools is None:
            raise ValueError("tools: a webhook provider must list them")
        return self


class ProviderPatch(BaseModel):
    """A JSON merge patch: what is left out stays, and null restores the default."""

    model_config = _body({"headers": {"Authorization": "Bearer NEW"}})

    url: Url | None = Field(None, repr=False)
    headers: dict[HeaderName, HeaderValue | None] | None = Field(None, repr=False)
    trust_hints: bool | None = None
    stateful: bool | None = None
    secret: Secret | None = Field(None, repr=False, description="Null generates a new one.")
    tools: ToolSpecs | None = Field(None, description="Replaces the whole list.")


class Skipped(BaseModel):
    name: str
    reason: str


class Provider(BaseModel):
    name: str
    type: ProviderType
    url: str = Field(description="Without its user, password and query.")
    header_names: list[str]
    trust_hints: bool
    stateful: bool = False
    tools: list[ToolSpec]
    skipped: list[Skipped] = Field(description="What the MCP server lists but cannot be offered.")
    created_at: datetime
    updated_at: datetime


class ChangedProvider(Provider):
    secret: str | None = Field(None, exclude_if=absent, description="Only here, and only if it was just generated.")
