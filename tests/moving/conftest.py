import pytest

from tests.support.moving import Installation


@pytest.fixture(scope="session")
def home(cluster, s3):
    with Installation(cluster, s3) as server:
        yield server


@pytest.fixture(scope="session")
def away(cluster, s3):
    """Its ordinary limits are far too low for an import."""
    limits = {"max_body_bytes": 4096, "max_upload_bytes": 4096, "max_archive_bytes": 4096, "body_timeout_seconds": 0.5}
    with Installation(cluster, s3, **limits) as server:
        yield server
        assert '"level": "error"' not in server.output
