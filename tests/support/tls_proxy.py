"""A reverse proxy on loopback that ends TLS, and sends each request to the next of its replicas."""

import ssl
from collections import Counter
from itertools import cycle
from types import SimpleNamespace

import httpx

from tests.support.certificates import self_signed
from tests.support.upstreams import Site


class TlsProxy(Site):
    """Like nginx by default, it sends the replica's own address as Host."""

    def __init__(self, folder, *replicas):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self_signed(folder, "localhost"))
        super().__init__(tls=tls)
        self.url = f"https://127.0.0.1:{self.port}"
        self.pages = SimpleNamespace(get=lambda *_: self._forward)
        self.served = Counter()
        self._replicas = cycle(replicas)

    def _forward(self, request):
        url = next(self._replicas).url
        self.served[url] += 1
        headers = [(name, value) for name, value in request.headers.items() if name.lower() != "host"]
        headers += [("X-Forwarded-Proto", "https"), ("X-Forwarded-Host", request.headers["host"])]
        with httpx.Client(timeout=120, trust_env=False, verify=False) as http:  # A new one keeps no cookies.
            answer = http.request(request.method, url + request.path, headers=headers, content=request.body)
        kept = [each for each in answer.headers.multi_items() if each[0] != "transfer-encoding"]
        return answer.status_code, SimpleNamespace(items=lambda: kept), iter([answer.content])
