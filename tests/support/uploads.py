"""A request that is in flight for as long as a test likes."""

import json
from http.client import HTTPConnection


class HalfSent:
    def __init__(self, bearer, method, url, body):
        self._body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self._connection = HTTPConnection("127.0.0.1", bearer.server.http.base_url.port, timeout=120)
        headers = bearer.headers | {"Content-Length": str(len(self._body))}
        self._connection.request(method, url, self._body[:1], headers)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._connection.close()

    def finish(self):
        self._connection.send(self._body[1:])
        return self.answer()

    def answer(self):
        response = self._connection.getresponse()
        return response.status, json.load(response)
