"""A tenant with one workspace and one key, driven over HTTP."""

import copy
import json
import uuid
from urllib.parse import quote

MAIN = "/v1/workspaces/main"


class Bearer:
    """Sends requests with one token."""

    def __init__(self, server, token, tenant=None):
        self.server = server
        self.headers = {"Authorization": f"Bearer {token}"} | ({"Toolkeep-Tenant": tenant} if tenant else {})

    def send(self, method, url, body=None, headers=None, **params):
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        return self.server.http.request(
            method, url, content=content, headers=self.headers | (headers or {}), params=params or None
        )

    def ok(self, method, url, body=None, headers=None, **params):
        response = self.send(method, url, body, headers, **params)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def refused(self, status, code, method, url, body=None, headers=None, **params):
        """Returns the problem's detail."""
        response = self.send(method, url, body, headers, **params)
        assert response.status_code == status, response.text
        assert response.headers["content-type"] == "application/problem+json"
        if method == "HEAD":
            return None
        problem = response.json()
        assert (problem["status"], problem["code"]) == (status, code), problem
        return problem["detail"]

    def items(self, url, limit=1000, **params):
        page = self.ok("GET", url, limit=limit, **params)
        items = page["items"]
        while page["next_cursor"]:
            page = self.ok("GET", url, limit=limit, cursor=page["next_cursor"], **params)
            items += page["items"]
        return items


def file_url(path, workspace=MAIN):
    return f"{workspace}/files/{quote(path)}"


def as_calls(*calls):
    return [{"id": f"c{n}", "name": name, "arguments": arguments} for n, (name, arguments) in enumerate(calls)]


class Space:
    def __init__(self, server, backend="postgres", files=None, *, key=None, quota=None, tenant=None, **policy):
        self.tenant = tenant or f"t-{uuid.uuid4().hex[:12]}"
        self.home = f"/v1/admin/tenants/{self.tenant}"
        self.operator = Bearer(server, server.admin_token)
        self.admin = Bearer(server, server.admin_token, self.tenant)
        self.operator.ok("POST", "/v1/admin/tenants", {"id": self.tenant})
        workspace = {"name": "main", "backend": backend, "policy": policy, "quota": quota}
        self.operator.ok("POST", f"{self.home}/workspaces", workspace)
        self.agent = self.new_key(**key or {})
        for path, data in (files or {}).items():
            self.put(path, data)

    def new_key(self, **body):
        key = self.operator.ok("POST", f"{self.home}/keys", body)
        bearer = Bearer(self.operator.server, key["token"])
        bearer.id, bearer.token = key["id"], key["token"]
        return bearer

    def person(self, subject, **body):
        """The same workspace, with a token that the agent's key has made."""
        made = self.agent.ok("POST", "/v1/tokens", {"subject": subject, **body})
        bearer = Bearer(self.agent.server, made["token"])
        bearer.token = made["token"]
        return self.via(agent=bearer)

    def via(self, server=None, agent=None):
        """The same workspace, through another replica or with another key."""
        other = copy.copy(self)
        other.agent = agent or self.agent
        for name in ("operator", "admin", "agent") if server else ():
            setattr(other, name, copy.copy(getattr(other, name)))
            getattr(other, name).server = server
        return other

    def set_policy(self, **policy):
        return self.operator.ok("PATCH", f"{self.home}/workspaces/main", {"policy": policy})

    def usage(self):
        return self.operator.ok("GET", f"{self.home}/workspaces/main")["usage"]

    def put(self, path, data):
        return self.admin.ok("PUT", file_url(path), data.encode() if isinstance(data, str) else data)

    def get(self, path):
        response = self.admin.send("GET", file_url(path))
        assert response.status_code == 200, response.text
        return response.content

    def files(self):
        return {item["path"]: self.get(item["path"]) for item in self.admin.items(f"{MAIN}/files")}

    def set_tenant(self, **patch):
        return self.operator.ok("PATCH", self.home, patch)

    def check(self, workspace="main"):
        return self.operator.ok("POST", f"{self.home}/workspaces/{workspace}/check")

    def undo(self, **body):
        return self.admin.ok("POST", f"{MAIN}/undo", body)

    def decide(self, result, decision="approve", **body):
        return self.admin.ok("POST", f"/v1/approvals/{result['approval_id']}", {"decision": decision, **body})

    def tool_names(self):
        return [tool["name"] for tool in self.agent.ok("GET", f"{MAIN}/tools")["tools"]]

    def audit(self, **filters):
        return self.admin.items("/v1/audit", order="asc", **filters)

    def batch(self, calls, session="s", turn=None, **options):
        body = {"session_id": session, "turn_id": turn or uuid.uuid4().hex, "calls": calls, **options}
        return self.agent.ok("POST", f"{MAIN}/calls", body)["results"]

    def call(self, name, arguments, **options):
        return self.batch(as_calls((name, arguments)), **options)[0]

    def data(self, name, /, **arguments):
        result = self.call(name, arguments)
        assert result["status"] == "ok", result["error"]
        return result["data"]

    def error(self, code, name, /, **arguments):
        """Returns the message."""
        return error_message(self.call(name, arguments), code)


def error_message(result, code):
    assert result["status"] == "error", result
    assert result["error"]["code"] == code, result["error"]
    assert result["data"] is None
    assert result["effects"] == []
    return result["error"]["message"]
