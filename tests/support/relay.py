"""A TCP relay on loopback that can be made to fail, to stand between Toolkeep and a real server."""

import select
import socket
import socketserver
from contextlib import suppress

from tests.support.threaded import ServesOnAThread


class Relay(ServesOnAThread, socketserver.ThreadingTCPServer):
    """`mode` is "open", "down" (connections are dropped) or "stalled" (they get no answer)."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), _Pipe)
        self.target_port = target_port
        self.port = self.server_address[1]
        self.mode = "open"
        self.before_request = None
        """Called with what a client has sent, before that is passed on."""


class _Pipe(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target_port)) as target:
            other = {self.request: target, target: self.request}
            while True:
                for source in select.select(list(other), [], [])[0]:
                    data = source.recv(65536)
                    if not data or self.server.mode == "down":
                        return
                    if source is self.request and (hook := self.server.before_request):
                        hook(data)
                    if self.server.mode == "open":
                        other[source].sendall(data)
