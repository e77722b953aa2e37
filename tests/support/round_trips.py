"""A relay between the service and Postgres that counts their round trips."""

import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import parse_qs, quote, urlsplit

from tests.support.threaded import ServesOnAThread

_SOCKET = ".s.PGSQL.5432"
_READY_FOR_QUERY = ord("Z")


class CountingRelay(ServesOnAThread, socketserver.ThreadingUnixStreamServer):
    """Postgres ends each round trip with a ReadyForQuery message. `round_trips` counts those that have passed."""

    daemon_threads = True

    def __init__(self, folder, database):
        super().__init__(str(folder / _SOCKET), _Pipe)
        [postgres_folder] = parse_qs(urlsplit(database).query)["host"]
        self.target = f"{postgres_folder}/{_SOCKET}"
        self.url = database.replace(quote(postgres_folder), quote(str(folder)))
        self.round_trips = 0
        self.counting = threading.Lock()
        self.answering = threading.Event()
        """While it is clear, Postgres's answers are held back."""
        self.answering.set()


class _Pipe(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.socket(socket.AF_UNIX) as postgres:
            postgres.connect(self.server.target)
            other, unparsed = {self.request: postgres, postgres: self.request}, bytearray()
            while True:
                for source in select.select(list(other), [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    if source is postgres:
                        self.server.answering.wait(60)
                        unparsed += data
                        self._count(unparsed)
                    other[source].sendall(data)

    def _count(self, unparsed):
        """Takes the whole messages off the buffer. Each is a byte for its type, then a length that counts itself."""
        while len(unparsed) >= 5 and len(unparsed) >= (size := 1 + int.from_bytes(unparsed[1:5])):
            with self.server.counting:
                self.server.round_trips += unparsed[0] == _READY_FOR_QUERY
            del unparsed[:size]
