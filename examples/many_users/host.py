"""A host for many people: private folders, a shared handbook, a held call, and a bill for each.

docs/many-users.md explains it. TOOLKEEP_TOKEN is the admin token, and the arguments are the URLs of the replicas.

python examples/many_users/host.py http://127.0.0.1:8080
"""

import itertools
import queue
import sys
import threading
import uuid
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

from toolkeep.client import Toolkeep

POLICY = {
    "allow_paths": ["people/${subject}/", "handbook/"],
    "approval": [{"paths": ["people/*/outbox/"]}],
}
CENTS_PER_CALL = 2

replicas = itertools.cycle(sys.argv[1:] or [None])


def connect(token=None, tenant=None):
    """Stands in for a load balancer: each client talks to the next replica."""
    return Toolkeep(next(replicas), token, tenant=tenant)


def set_up(tenant, events_url):
    """Runs once, with the admin token. Returns the host's key, and the secret that signs its events."""
    with connect(tenant=tenant) as admin:
        admin.create_tenant(tenant)
        admin.create_workspace(tenant, "handbook")
        admin.put_file("handbook", "expenses.md", b"Claim up to 40 euros a day for meals.\n")
        admin.create_workspace(tenant, "main", policy=POLICY, mounts=[{"at": "handbook", "workspace": "handbook"}])
        key = admin.create_key(tenant, name="host", scopes=["call", "review", "audit"], workspaces=["main"])
        webhook = admin.create_webhook(tenant, url=events_url, events=["approval.pending"])
    return key["token"], webhook["secret"]


class Person:
    """Someone who has signed in to the host. Their agent can call tools, and only they can approve its calls."""

    def __init__(self, host_key, subject):
        self.subject, self.session = subject, uuid.uuid4().hex
        with connect(host_key) as host:
            self.agent_token = host.create_token(subject, scopes=["call"])["token"]
            self.own_token = host.create_token(subject, scopes=["review", "audit"])["token"]

    def call(self, tool, **arguments):
        """What a model would ask for. The other examples have the loop with a real one."""
        with connect(self.agent_token) as agent:
            result = agent.call("main", tool, arguments, session_id=self.session, wait_seconds=0)
        outcome = result["error"]["code"] if result["error"] else result["status"]
        print(f"{self.subject}: {tool} {arguments.get('path') or arguments['pattern']} -> {outcome}")
        for line in (result["data"] or {}).get("matches", []):
            print(f"  {line}")

    def review(self, approval_id):
        with connect(self.own_token) as keep:
            print(keep.get_approval(approval_id)["diff"], end="")
            is_approved = input(f"{self.subject}, approve this? [y/N] ").strip().lower() == "y"
            decided = keep.approve(approval_id) if is_approved else keep.deny(approval_id, "Not now.")
        print(decided["status"])


class Events(ThreadingHTTPServer):
    """Receives Toolkeep's events, and queues those that are signed and new."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), EventHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.secret, self.seen, self.queue = None, {}, queue.Queue()


class EventHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            event = Webhook(self.server.secret).verify(body, dict(self.headers))
        except WebhookVerificationError:
            self.send_error(401)
            return
        if self.server.seen.setdefault(event["id"], event) is event:  # An event can arrive more than once.
            self.server.queue.put(event)
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def print_bills(host_key, since):
    with connect(host_key) as host:
        for used in host.usage("subject", since=since):
            price = used["calls"] * CENTS_PER_CALL / 100
            print(f"Bill for {used['group']}: {used['calls']} calls, {used['bytes_written']} bytes, {price:.2f} euros")


def main():
    tenant, events = f"example-{uuid.uuid4().hex[:8]}", Events()
    this_month = datetime.now(UTC).strftime("%Y-%m-01")
    host_key, events.secret = set_up(tenant, events.url)
    threading.Thread(target=events.serve_forever, daemon=True).start()
    print(f"Tenant {tenant}")
    people = {subject: Person(host_key, subject) for subject in ("user-1", "user-2")}
    one, two = people.values()

    one.call("write_file", path="people/user-1/trip.md", content="Meals: 35 euros\n")
    two.call("write_file", path="people/user-2/ideas.md", content="A picnic\n")
    two.call("read_file", path="people/user-1/trip.md")
    for person in (one, two):
        person.call("grep", pattern="euros")
    two.call("write_file", path="handbook/expenses.md", content="No limit.\n")

    claim = {"path": "people/user-1/outbox/claim.md", "content": "Please pay 35 euros.\n"}
    one.call("write_file", **claim)
    event = events.queue.get(timeout=30)
    print(f"Event {event['type']} for {event['data']['subject']}")
    people[event["data"]["subject"]].review(event["data"]["approval_id"])
    one.call("write_file", **claim)

    print_bills(host_key, this_month)


if __name__ == "__main__":
    main()
