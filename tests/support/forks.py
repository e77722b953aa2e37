"""Drives any of a tenant's workspaces with the admin token, for merges and restores."""

from tests.support.postgres import sql
from tests.support.spaces import as_calls, file_url


class Branch:
    def __init__(self, space, name="main"):
        self.space, self.admin, self.name, self.url = space, space.admin, name, f"/v1/workspaces/{name}"

    def fork(self, name="fork", **fields):
        body = {"name": name, "from_workspace": self.name, **fields}
        self.space.operator.ok("POST", f"{self.space.home}/workspaces", body)
        return Branch(self.space, name)

    def write(self, files):
        """None deletes. Returns the time of the last upload."""
        for path, data in files.items():
            body = data.encode() if isinstance(data, str) else data
            made = self.admin.ok("DELETE" if data is None else "PUT", file_url(path, self.url), body)
        return made and made["updated_at"]

    def call(self, name, **arguments):
        self.calls = getattr(self, "calls", 0) + 1
        body = {"session_id": "s", "turn_id": f"{id(self)}-{self.calls}", "calls": as_calls((name, arguments))}
        (result,) = self.space.agent.ok("POST", f"{self.url}/calls", body)["results"]
        assert result["status"] == "ok", result
        return result

    def move(self, source, destination):
        self.call("move_file", source=source, destination=destination)

    def listing(self, **query):
        return {each["path"]: each for each in self.admin.items(f"{self.url}/files", **query)}

    def files(self, **query):
        fetched = {path: self.admin.send("GET", file_url(path, self.url), **query) for path in self.listing(**query)}
        return {path: response.raise_for_status().content.decode("latin-1") for path, response in fetched.items()}

    def merge(self, other, headers=None, **body):
        return self.admin.ok("POST", f"{self.url}/merge", {"from_workspace": other.name, **body}, headers)

    def conflict(self, other, headers=None, **body):
        """The problem document."""
        response = self.admin.send("POST", f"{self.url}/merge", {"from_workspace": other.name, **body}, headers)
        assert (response.status_code, response.json().get("code")) == (409, "merge_conflict"), response.text
        return response.json()

    def restore(self, at, headers=None, **body):
        return self.admin.ok("POST", f"{self.url}/restore", {"at": at, **body}, headers)

    def undo(self, made):
        return self.admin.ok("POST", f"{self.url}/undo", {"audit_id": made["audit_id"]})


def expire_replaced_versions(database, tenant_id):
    """As retention does, at once."""
    statement = """
        UPDATE file_versions AS old SET sha256 = NULL WHERE tenant_id = $1 AND EXISTS (
            SELECT FROM file_versions WHERE (tenant_id, workspace_id, path, version)
                                          = (old.tenant_id, old.workspace_id, old.path, old.version + 1)
        )
    """
    sql(database, statement, tenant_id)
