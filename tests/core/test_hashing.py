import hashlib
import hmac
import random

from toolkeep.core.hashing import hmac_sha256, sha256


def test_the_hashes_are_the_standard_ones_at_every_length_of_padding():
    chance = random.Random(1)
    for size in [*range(260), 5000, 70_001]:
        data, key = chance.randbytes(size), chance.randbytes(chance.choice([3, 32, 64, 100]))
        assert sha256(data) == hashlib.sha256(data).digest()
        assert hmac_sha256(key, data) == hmac.digest(key, data, "sha256")
