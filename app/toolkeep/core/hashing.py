"""SHA-256 and its HMAC, for the many small inputs of a call.

These are StringZilla's. OpenSSL, behind `hashlib`, takes longer to set each hash up than to compute it. They hold the
interpreter's lock, so a file's content goes to `hashlib` instead.
"""

from collections.abc import Callable

import stringzilla

sha256: Callable[[bytes], bytes] = stringzilla.sha256
hmac_sha256: Callable[[bytes, bytes], bytes] = stringzilla.hmac_sha256
"""Takes the key, and then the message."""
