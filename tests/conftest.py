"""One real Postgres, one real S3 server and one Toolkeep process serve the whole run."""

import os
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support.postgres import new_database  # noqa: E402
from tests.support.quick import skip_if_s3_is_needed  # noqa: E402
from tests.support.s3 import S3Server  # noqa: E402
from tests.support.servers import SECRETS, ServerProcess  # noqa: E402
from tests.support.spaces import Space  # noqa: E402
from tests.support.upstreams import Site  # noqa: E402
from toolkeep.embedded.postgres import EmbeddedPostgres  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ["DO_NOT_TRACK"] = "1"  # Otherwise pydantic-ai may ask its own host for the newest version.

pytest_plugins = ["tests.support.quick", "tests.support.sandbox"]


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with EmbeddedPostgres(tmp_path_factory.mktemp("cluster") / "postgres") as postgres:
        yield postgres.url


@pytest.fixture(scope="session")
def database(cluster):
    return new_database(cluster)


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with S3Server(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture(scope="session")
def environment(request, database):
    bucket = {} if request.config.getoption("quick") else request.getfixturevalue("s3").environment()
    return SECRETS | bucket | {"TOOLKEEP_DATABASE_URL": database, "TOOLKEEP_ALLOWED_ORIGINS": "https://app.example"}


@pytest.fixture(scope="session")
def server(request, environment):
    with ServerProcess(environment) as process:
        if request.config.getoption("quick"):
            process.http.event_hooks["response"].append(skip_if_s3_is_needed)
        yield process
        assert '"level": "error"' not in process.output


@pytest.fixture(scope="session")
def replica(environment):
    """A second process on the same database, with no cache, so that it reads what was really stored."""
    with ServerProcess(environment | {"TOOLKEEP_BLOB_CACHE_BYTES": 0}) as process:
        yield process
        assert '"level": "error"' not in process.output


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
    """A replica of `server` that may reach 127.0.0.1, as `server` and `replica` may not.

    Any of the three may take a background job. So a test that waits for such a job to reach 127.0.0.1, as an event's
    delivery does, needs a database without the other two: see `sender`.
    """
    with ServerProcess(outbound_environment) as process:
        yield process
        assert '"level": "error"' not in process.output


@pytest.fixture(scope="session")
def sending_environment():
    quick = {f"TOOLKEEP_{job}_INTERVAL_SECONDS": 0.1 for job in ("EVENT", "PURGE", "SEAL")}
    return SECRETS | quick | {"TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32", "TOOLKEEP_CLEANUP_INTERVAL_SECONDS": 0.5}


@pytest.fixture(scope="module")
def sender(cluster, sending_environment):
    """A server that may reach 127.0.0.1, on a database of its own."""
    database = new_database(cluster)
    with ServerProcess(sending_environment | {"TOOLKEEP_DATABASE_URL": database}) as process:
        process.database = database
        yield process
        assert '"level": "error"' not in process.output, process.output


@pytest.fixture(params=["postgres", "s3"])
def backend(request):
    return request.param


@pytest.fixture
def space(server, backend):
    """Makes a workspace. A test that uses it runs on both backends."""
    return partial(Space, server, backend)


@pytest.fixture
def any_space(server):
    """Makes a workspace, for a test that stores no content."""
    return partial(Space, server, "postgres")


@pytest.fixture(scope="module")
def browser(server):
    """For one module only: while Playwright runs, this thread can start no other event loop."""
    from tests.support.browser import chromium, chromium_path  # Slow to import, and few tests need it.

    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No chromium is on PATH, so the browser tests cannot run"
        )
    with chromium() as running:
        yield running
