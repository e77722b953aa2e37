"""npm's oidc-provider as a process on loopback. The tests hold its signing keys, so they can make odd tokens too."""

import json
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.programs import node, oidc_provider
from tests.support.waiting import eventually


class SigningKey:
    def __init__(self):
        self.id = uuid.uuid4().hex
        self.private = rsa.generate_private_key(65537, 2048)
        self.jwk = jwt.algorithms.RSAAlgorithm.to_jwk(self.private, as_dict=True) | {"kid": self.id}
        del self.jwk["key_ops"]  # The issuer refuses it.


class Issuer:
    """Its URL is known before it starts, since a client's settings and its own name each other."""

    def __init__(self, people=None):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.url = f"http://127.0.0.1:{free.getsockname()[1]}"
        self.key, self.clients, self._people = SigningKey(), [], people or {}

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def start(self):
        settings = {"url": self.url, "keys": [self.key.jwk], "clients": self.clients, "people": self._people}
        # As text, since Node looks for a file's imports beside the file.
        command = [node(), "--input-type=module", "--eval", Path(__file__).with_suffix(".mjs").read_text()]
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                command, cwd=oidc_provider(), env={"ISSUER": json.dumps(settings)}, stdout=log, stderr=log
            )
        eventually(self._is_listening, 60)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def rotate(self):
        """From now on it publishes only a new key."""
        self.stop()
        self.key = SigningKey()
        self.start()

    @contextmanager
    def frozen(self):
        """It accepts connections, and answers none."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    @property
    def key_fetches(self):
        return self._log.read_text().splitlines().count("/jwks")

    def token(self, audience, key=None, key_id=None, **claims):
        """A claim that is None is left out."""
        key = key or self.key
        claims = {"iss": self.url, "aud": audience, "sub": "ada", "exp": int(time.time()) + 600} | claims
        payload = json.dumps({name: value for name, value in claims.items() if value is not None}).encode()
        return jwt.PyJWS().encode(payload, key.private, "RS256", {"kid": key_id or key.id})

    def _is_listening(self):
        assert self._process.poll() is None, self._log.read_text()
        return "listening" in self._log.read_text().splitlines()
