"""A scan reads many objects from S3 with bare requests, and leaves any trouble to the full client."""

import pytest

from tests.support.s3_front import S3Front, s3_error
from toolkeep.s3.bucket import Bucket

CONTENTS = {f"tenant/{number}": b"content %d" % number for number in range(40)} | {"tenant/empty": b""}


@pytest.mark.parametrize("prefix", ["plain", "a b+c/ü%20#"])
@pytest.mark.parametrize("refusals", [0, 1])
async def test_every_object_comes_whatever_the_prefix_or_the_first_answer(s3, monkeypatch, prefix, refusals):
    for name, value in s3.environment().items():
        monkeypatch.setenv(name, str(value))
    left = [s3_error(503, "SlowDown")] * refusals
    with S3Front(s3, lambda method, _: left.pop() if method == "GET" and left else None) as front:
        bucket = Bucket(s3.bucket, endpoint_url=f"http://127.0.0.1:{front.port}", prefix=prefix, timeout_seconds=10)
        try:
            await bucket.put(CONTENTS)
            slow = []
            bucket._client.meta.events.register("before-call.s3.GetObject", lambda **_: slow.append(True))
            assert await bucket.get(list(CONTENTS)) == list(CONTENTS.values())
            assert (left, bool(slow)) == ([], bool(refusals))
            assert await bucket.get(["tenant/absent", *CONTENTS]) == [None, *CONTENTS.values()]
        finally:
            bucket.close()
