import pytest

from tests.support.spaces import Space
from tests.support.upstreams import Site


@pytest.fixture
def ws(sender):
    return Space(sender)


@pytest.fixture
def site():
    with Site() as site:
        yield site
