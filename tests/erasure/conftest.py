"""A service of its own, with a versioned bucket, since these tests look through all that it stores."""

import uuid

import pytest

from tests.support.erasure import files_with, objects_with, tables_with
from tests.support.postgres import new_database
from tests.support.servers import SECRETS, ServerProcess
from tests.support.upstreams import Site


class Service(ServerProcess):
    def __init__(self, settings, s3):
        super().__init__(settings)
        self.settings, self._s3 = settings, s3
        self.database = settings["TOOLKEEP_DATABASE_URL"]

    def places_with(self, text):
        """Tables by name, and then "bucket", "sandbox" and "output"."""
        elsewhere = {
            "bucket": objects_with(self._s3.client, self.settings["TOOLKEEP_S3_BUCKET"], text),
            "sandbox": files_with(self.settings["TOOLKEEP_SANDBOX_DIR"], text),
            "output": text in self.output,
        }
        return tables_with(self.database, text) | {name for name, found in elsewhere.items() if found}


@pytest.fixture(scope="session")
def service(cluster, s3, tmp_path_factory):
    bucket = f"erasure-{uuid.uuid4().hex[:8]}"
    s3.client.create_bucket(Bucket=bucket)
    s3.client.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    own = {
        "TOOLKEEP_DATABASE_URL": new_database(cluster),
        "TOOLKEEP_S3_BUCKET": bucket,
        "TOOLKEEP_SANDBOX_DIR": tmp_path_factory.mktemp("sandbox"),
        "TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32",
        "TOOLKEEP_LOG_LEVEL": "debug",
    }
    with Service(SECRETS | s3.environment() | own, s3) as process:
        yield process
        assert '"level": "error"' not in process.output, process.output[-5000:]


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def mark():
    return f"mark-{uuid.uuid4().hex}"
