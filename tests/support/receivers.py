"""A host's end of a webhook."""

import time

from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.waiting import eventually

ALL_EVENTS = ["approval.pending", "approval.decided", "files.changed", "call.refused"]


class Receiver:
    """Adds a webhook on a `Site` to a `Space`. `events` holds what came with a good signature, repeats included.

    `answer` is as a site's page, or a function from the event to that.
    """

    def __init__(self, ws, site, events=ALL_EVENTS, answer=(204, {}, b"")):
        self.answer, self.events, self.arrivals = answer, [], []
        self.url = site.page(self._receive)
        self._operator = ws.operator
        created = ws.operator.ok("POST", f"{ws.home}/webhooks", {"url": self.url, "events": events})
        self.id, self.secret = created["id"], created["secret"]
        self.home = f"{ws.home}/webhooks/{self.id}"

    def wait_for(self, count, seconds=15):
        """The events, oldest first, once there are that many."""
        eventually(lambda: len(self.events) >= count, seconds)
        return sorted(self.events, key=lambda event: event["time"].rstrip("Z"))

    def deliveries(self, **filters):
        return self._operator.items(f"{self.home}/deliveries", **filters)

    def _receive(self, request):
        try:
            event = Webhook(self.secret).verify(request.body, dict(request.headers))
        except WebhookVerificationError:
            return 401, {}, b""
        assert event["id"] == request.headers["webhook-id"]
        self.arrivals.append((event["id"], time.time()))
        self.events.append(event)
        return self.answer(event) if callable(self.answer) else self.answer
