import pytest

from tests.support.postgres import new_database
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import Space
from tests.support.upstreams import Site


@pytest.fixture(scope="session")
def sending_environment():
    quick = {f"TOOLKEEP_{job}_INTERVAL_SECONDS": 0.1 for job in ("EVENT", "PURGE", "SEAL")}
    return SECRETS | quick | {"TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32", "TOOLKEEP_CLEANUP_INTERVAL_SECONDS": 0.5}


@pytest.fixture(scope="module")
def sender(cluster, sending_environment):
    """On a database of its own, since any replica may send an event, and `server` may not reach 127.0.0.1."""
    database = new_database(cluster)
    with ServerProcess(sending_environment | {"TOOLKEEP_DATABASE_URL": database}) as process:
        process.database = database
        yield process
        assert '"level": "error"' not in process.output, process.output


@pytest.fixture
def ws(sender):
    return Space(sender)


@pytest.fixture
def site():
    with Site() as site:
        yield site
