from functools import partial

import pytest

from tests.support.spaces import Space
from tests.support.upstreams import Hook, Site, add_hook, hook_tool


def taking(*required, **optional):
    properties = {name: {"type": "string"} for name in required} | {
        name: {"type": kind} for name, kind in optional.items()
    }
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


CRM = [
    hook_tool("create_invoice", taking("org", "customer", draft="boolean"), description="Bill a customer."),
    hook_tool("listInvoices", taking("org"), description="The bills of an organisation.", read_only=True),
    hook_tool("send-mail", taking("to"), description="Write to someone about their invoices."),
    hook_tool("tenki", taking(), description="東京の天気予報を調べます。", read_only=True),
]


@pytest.fixture
def hook():
    with Site() as site:
        yield Hook(site)


@pytest.fixture
def crm(outbound, hook):
    """Makes a workspace with the provider `crm`, and a policy."""

    def make(**policy):
        ws = Space(outbound)
        add_hook(ws, hook, *CRM)
        ws.set_policy(**policy)
        return ws

    return make


@pytest.fixture
def deferring(crm):
    return partial(crm, tool_preferences={"crm__*": {"deferred": True}})
