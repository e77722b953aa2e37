"""Runs the service's processes: the embedded Postgres if there is one, and the workers."""

import asyncio
import gc
import multiprocessing
import os
import resource
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from pydantic import SecretStr
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from toolkeep.cli.allocator import return_large_buffers
from toolkeep.cli.one_write import OneWriteProtocol
from toolkeep.cli.welcome import local_url, welcome
from toolkeep.core.errors import SetupError, StorageUnavailable
from toolkeep.embedded.folder import DataFolder
from toolkeep.embedded.postgres import EmbeddedPostgres
from toolkeep.logs import configure_logging
from toolkeep.s3.bucket import Bucket
from toolkeep.s3.guard import BucketGuard
from toolkeep.server import Credentials, create_app, installed_tools, open_bucket
from toolkeep.settings import Settings
from toolkeep.store.database import Database
from toolkeep.store.migrate import has_tenants, prepare_database
from toolkeep.telemetry import metrics, tracing
from toolkeep.text.secrets import mask_text

_WAIT_FOR_DATABASE_SECONDS = 15
_SPARE_CONNECTIONS = 20
_OBJECTS_PER_COLLECTION = 20_000
_OPEN_FILES = 4096


def run_service(host: str, port: int, data_dir: Path | None, workers: int) -> None:
    settings = _start(data_dir)
    installed_tools(settings)  # A faulty plug-in or setting shows now, as a message.
    settings.check_oidc_is_complete()
    if bucket := open_bucket(settings):
        bucket.close()
    with tracing.started():
        pass
    with ExitStack() as stack:
        folder = None if settings.database_url else stack.enter_context(DataFolder(settings.data_dir))
        listener = stack.enter_context(_bind(host, port))
        token_file = folder.admin_token_file if folder and not settings.admin_token else None
        if folder:
            settings = stack.enter_context(_embedded(settings, folder, workers))
        url = Credentials.of(settings).database_url
        asyncio.run(prepare_database(url, upgrade=settings.auto_migrate, wait_seconds=_WAIT_FOR_DATABASE_SECONDS))
        config = uvicorn.Config(
            partial(_worker_app, settings),
            factory=True,
            workers=workers,
            lifespan="on",
            http=OneWriteProtocol,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,  # Longer than the idle time that load balancers commonly allow.
            timeout_worker_healthcheck=30,
        )
        with _listening_on(host, port):
            listener.listen(config.backlog)
        address = local_url(host, listener.getsockname()[1])
        if folder:
            folder.url_file.write_text(f"{address}\n")
        print(welcome(address, token_file, is_new=not asyncio.run(has_tenants(url))), flush=True)
        if workers > 1:
            with metrics.shared_by_workers():
                supervisor = _Supervisor(config, sockets=[listener])
                supervisor.run()
            started = all(worker.exitcode != STARTUP_FAILURE for worker in supervisor.processes)
        else:
            server = uvicorn.Server(config)
            server.run(sockets=[listener])
            started = server.started
        if not started:
            raise SetupError("The service could not start. The log above has the cause.")


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        """While a worker's end of the pipe is open here too, a health check waits out its timeout on a dead worker."""
        for worker in self.processes:
            worker.child_conn.close()
        super().keep_subprocess_alive()

    def terminate_all(self) -> None:
        """While the port stayed open here, new connections would hang until the last worker had drained."""
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


def run_migration(data_dir: Path | None) -> str:
    with _database_url(_start(data_dir)) as url:
        return asyncio.run(prepare_database(url, upgrade=True, wait_seconds=_WAIT_FOR_DATABASE_SECONDS))


def run_take_over(data_dir: Path | None) -> None:
    settings = _start(data_dir)
    bucket = open_bucket(settings)
    if bucket is None:
        raise SetupError("Set TOOLKEEP_S3_BUCKET, and the service's other settings.")
    with closing(bucket), _database_url(settings) as url:
        try:
            asyncio.run(_take_over(url, bucket, settings))
        except StorageUnavailable as error:
            raise SetupError(str(error)) from None


async def _take_over(url: str, bucket: Bucket, settings: Settings) -> None:
    await prepare_database(url, upgrade=settings.auto_migrate, wait_seconds=_WAIT_FOR_DATABASE_SECONDS)
    db = await Database.open(url, pool_size=1, timeout_seconds=settings.database_timeout_seconds, prepare=False)
    try:
        await BucketGuard(db, bucket, settings.s3_mark_seconds).take_over()
    finally:
        await db.close()


@contextmanager
def _database_url(settings: Settings) -> Iterator[str]:
    """For a command that needs only the database. It runs the embedded one meanwhile, if no other is set."""
    with ExitStack() as stack:
        if settings.database_url is None:
            settings = stack.enter_context(_embedded(settings, stack.enter_context(DataFolder(settings.data_dir)), 1))
        assert settings.database_url is not None
        yield settings.database_url.get_secret_value()


def _start(data_dir: Path | None) -> Settings:
    settings = Settings.load(data_dir=data_dir)
    configure_logging(settings.log_level, settings.log_format)
    # uvicorn raises the signal again once it has drained. Unwinding then stops Postgres in good order.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    return settings


@contextmanager
def _embedded(settings: Settings, folder: DataFolder, workers: int) -> Iterator[Settings]:
    """Runs Postgres, and completes the settings from the data folder."""
    postgres = EmbeddedPostgres(
        folder.path / "postgres",
        bin_dir=settings.postgres_bin,
        programs_dir=settings.programs_dir,
        connections=workers * settings.database_pool_size + _SPARE_CONNECTIONS,
    )
    secrets = {
        "admin_token": settings.admin_token or SecretStr(folder.admin_token()),
        "secret_key": settings.secret_key or SecretStr(folder.secret_key()),
    }
    with postgres:
        yield Settings.load(**dict(settings) | secrets | {"database_url": SecretStr(postgres.url)})


@contextmanager
def _listening_on(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Cannot listen on {host} port {port}: {error.strerror}. See --host and --port.") from None


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    with _listening_on(host, port):
        listener.bind((host, port))
    return listener


def _worker_app(settings: Settings) -> FastAPI:
    if parent := multiprocessing.parent_process():
        configure_logging(settings.log_level, settings.log_format)
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    return_large_buffers()
    _allow_enough_open_files()
    app = create_app(settings)
    mask_text("")  # Compiles the patterns, or the first call would wait a tenth of a second for that.
    # By default the cycle collector runs every few requests, and now and then walks every imported module.
    gc.freeze()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    return app


def _allow_enough_open_files() -> None:
    """Under the common limit of 1,024, connections to stalled webhooks could leave none for requests."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(_OPEN_FILES, most)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _end_with(parent: BaseProcess) -> None:
    """A worker that outlived a killed parent would keep the port."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
