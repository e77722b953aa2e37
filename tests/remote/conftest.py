from functools import partial

import pytest

from tests.support.servers import ServerProcess
from tests.support.spaces import Space
from tests.support.upstreams import Site


@pytest.fixture(scope="session")
def search_site():
    with Site() as site:
        yield site


@pytest.fixture(scope="session")
def outbound_environment(environment, search_site):
    return environment | {
        "TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32",
        "TOOLKEEP_MAX_OUTBOUND_BYTES": 1024 * 1024,
        "TOOLKEEP_SEARCH_URL": search_site.url,
        "TOOLKEEP_LOG_LEVEL": "debug",
    }


@pytest.fixture(scope="session")
def outbound(outbound_environment):
    """A replica of `server` that may reach 127.0.0.1. `server` itself has the default settings."""
    with ServerProcess(outbound_environment) as process:
        yield process
        assert '"level": "error"' not in process.output


@pytest.fixture
def new_space(outbound):
    return partial(Space, outbound)


@pytest.fixture
def ws(new_space):
    return new_space()


@pytest.fixture
def site():
    with Site() as site:
        yield site
