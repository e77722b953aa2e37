"""A scan reads many objects from S3 through a second, lighter client."""

import pytest

from tests.support.s3_front import S3Front, s3_error
from toolkeep.s3.bucket import Bucket

CONTENTS = {f"tenant/{number}": b"content %d" % number for number in range(40)} | {"tenant/empty": b""}


@pytest.mark.parametrize("prefix", ["plain", "a b+c/ü%20#", "two//slashes"])
@pytest.mark.parametrize("refusals", [0, 1])
async def test_every_object_comes_whatever_the_prefix_or_the_first_answer(s3, monkeypatch, prefix, refusals):
    for name, value in s3.environment().items():
        monkeypatch.setenv(name, str(value))
    left = [s3_error(503, "SlowDown")] * refusals
    with S3Front(s3, lambda method, _: left.pop() if method == "GET" and left else None) as front:
        bucket = Bucket(s3.bucket, endpoint_url=f"http://127.0.0.1:{front.port}", prefix=prefix, timeout_seconds=10)
        try:
            await bucket.put(CONTENTS)
            assert await bucket.get(["tenant/absent", *CONTENTS]) == [None, *CONTENTS.values()]
            assert not left
            if prefix == "plain":
                assert bucket._bulk.get("plain/tenant/7") == b"content 7"
        finally:
            bucket.close()
