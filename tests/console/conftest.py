import pytest

from tests.support.console import Console


@pytest.fixture
def console(server):
    """Signs in, as the operator unless it is given a token. With None, it stays signed out."""
    made = []

    def sign_in(token=server.admin_token):
        made.append(Console(server, token))
        return made[-1]

    yield sign_in
    for each in made:
        each.http.close()
