"""An HTTP proxy on loopback that makes the test S3 server answer as another store, or a stricter policy, would."""

import http.client
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.threaded import ServesOnAThread


def s3_error(status, code):
    return status, f"<Error><Code>{code}</Code><Message>{code}</Message></Error>".encode()


class S3Front(ServesOnAThread, ThreadingHTTPServer):
    """`answer(method, path)` returns a status and a body to send, or None to pass the request on."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, s3, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target_port = s3.port
        self.port = self.server_address[1]
        self.answer = answer


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if own := self.server.answer(self.command, self.path):
            (status, body), headers = own, []
        else:
            with closing(http.client.HTTPConnection("127.0.0.1", self.server.target_port, timeout=30)) as target:
                target.request(self.command, self.path, sent, dict(self.headers))
                response = target.getresponse()
                status, body, headers = response.status, response.read(), response.getheaders()
        self.send_response(status)
        for name, value in headers:
            if name.lower().startswith("x-amz-"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass
