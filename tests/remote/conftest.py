from functools import partial

import pytest

from tests.support.spaces import Space
from tests.support.upstreams import Site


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
