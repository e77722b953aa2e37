"""Wires the parts together."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

import structlog
from botocore.exceptions import BotoCoreError
from fastapi import FastAPI

from toolkeep.api.app import build_app
from toolkeep.api.services import Services
from toolkeep.approvals.inbox import Inbox
from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import AuditKeys
from toolkeep.audit.export import AuditExports
from toolkeep.audit.proofs import AuditProofs
from toolkeep.audit.reader import AuditReader
from toolkeep.audit.statistics import AuditStatistics
from toolkeep.audit.usage import Usage
from toolkeep.console.app import add_console
from toolkeep.core.access import Backend
from toolkeep.core.errors import SetupError, StorageUnavailable
from toolkeep.core.policy import Policy
from toolkeep.core.sealing import Sealer
from toolkeep.derived.texts import Texts
from toolkeep.egress.addresses import parse_networks
from toolkeep.egress.guard import Guard
from toolkeep.erasure.eraser import LOOK_SECONDS, Eraser
from toolkeep.erasure.requests import Erasures
from toolkeep.erasure.run import Stores
from toolkeep.execution.executor import Executor
from toolkeep.execution.storage import Storage
from toolkeep.history.diffs import Diffs
from toolkeep.jobs.audit import expire_logs, seal_logs
from toolkeep.jobs.cleanup import Cleaner
from toolkeep.jobs.indexing import Indexer
from toolkeep.jobs.purge import Purger
from toolkeep.jobs.timer import Timer
from toolkeep.jobs.usage import count_usage
from toolkeep.mcp.endpoint import McpEndpoint
from toolkeep.moving.exporting import Exporter
from toolkeep.moving.importing import Importer
from toolkeep.oidc.code_flow import CodeFlow
from toolkeep.oidc.documents import issuer_guard
from toolkeep.oidc.issuers import Issuers
from toolkeep.remote import stateful
from toolkeep.remote.catalog import TenantCatalog
from toolkeep.remote.providers import Providers
from toolkeep.s3.bucket import Bucket
from toolkeep.s3.guard import BucketGuard
from toolkeep.s3.objects import Objects
from toolkeep.sandbox.client import Sandbox
from toolkeep.settings import Settings, split_keys
from toolkeep.store.database import Database
from toolkeep.store.migrate import prepare_database
from toolkeep.telemetry import metrics, tracing
from toolkeep.tenants.access import Authenticator, hash_token
from toolkeep.tenants.changes import AdminChanges
from toolkeep.tenants.keys import Keys
from toolkeep.tenants.leases import Leases
from toolkeep.tenants.signed_tokens import TokenSigner
from toolkeep.tenants.tenants import Tenants
from toolkeep.tenants.tokens import Tokens
from toolkeep.tenants.trust import Trusts
from toolkeep.tenants.workspaces import Workspaces
from toolkeep.toolkit import Registry, Tool
from toolkeep.toolkit.plugins import load_plugins
from toolkeep.tools import builtin_registry
from toolkeep.tools.web_fetch import web_fetch
from toolkeep.tools.web_search import BRAVE_URL, SearchEngine, web_search
from toolkeep.transfers.links import Links
from toolkeep.vfs.blobs import Blobs, BlobStore
from toolkeep.vfs.cache import Cache
from toolkeep.vfs.postgres_store import PostgresStore
from toolkeep.vfs.s3_store import S3Store
from toolkeep.webhooks.collecting import Collector
from toolkeep.webhooks.posting import Poster
from toolkeep.webhooks.sending import Sender
from toolkeep.webhooks.subscriptions import Webhooks

__all__ = ["Settings", "create_app", "installed_tools"]

_LAST_MARK_SECONDS = 2

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Credentials:
    database_url: str = field(repr=False)
    admin_token: str = field(repr=False)
    secret_keys: list[str] = field(repr=False)

    @classmethod
    def of(cls, settings: Settings) -> "Credentials":
        if not (settings.database_url and settings.admin_token and settings.secret_key):
            names = ("database_url", "admin_token", "secret_key")
            missing = " and ".join(f"TOOLKEEP_{name.upper()}" for name in names if not getattr(settings, name))
            raise SetupError(
                f"Set {missing}. Replicas on one database must share their secrets, so none is generated for "
                "an external database. `openssl rand -hex 32` makes a good one."
            )
        url, token = settings.database_url.get_secret_value(), settings.admin_token.get_secret_value()
        return cls(url, token, split_keys(settings.secret_key))


def create_app(settings: Settings, registry: Registry | None = None) -> FastAPI:
    """The service as an ASGI application, on an external database. `registry` replaces the installed tools."""
    tools = installed_tools(settings) if registry is None else registry
    credentials = Credentials.of(settings)
    settings.check_oidc_is_complete()
    app = build_app(partial(_open_services, settings, credentials, tools), settings)
    add_console(app, Sealer(credentials.secret_keys))
    return app


def installed_tools(settings: Settings) -> Registry:
    """The built-in tools, the web tools as the settings have them, and what the installed plug-ins add."""
    registry = builtin_registry()
    registry.register(*_web_tools(settings, _guard(settings)))
    load_plugins(registry)
    return registry


def _guard(settings: Settings) -> Guard:
    return Guard(parse_networks(settings.egress_allow), settings)


def _web_tools(settings: Settings, guard: Guard) -> Iterator[Tool]:
    yield web_fetch(guard)
    url, key = (secret.get_secret_value() if secret else None for secret in (settings.search_url, settings.search_key))
    if settings.search_engine == "brave":
        if key is None:
            raise SetupError("Set TOOLKEEP_SEARCH_KEY: Brave's search needs one.")
        yield web_search(guard, SearchEngine("brave", url or BRAVE_URL, key))
    elif url:
        yield web_search(guard, SearchEngine("searxng", url, key))
    elif key:
        raise SetupError("With TOOLKEEP_SEARCH_KEY, set TOOLKEEP_SEARCH_ENGINE=brave or a SearXNG TOOLKEEP_SEARCH_URL.")


def open_bucket(settings: Settings) -> Bucket | None:
    if settings.s3_bucket is None:
        return None
    try:
        return Bucket(
            settings.s3_bucket,
            endpoint_url=settings.s3_endpoint_url,
            prefix=settings.s3_prefix,
            timeout_seconds=settings.s3_timeout_seconds,
        )
    except (BotoCoreError, ValueError) as error:
        raise SetupError(f"The S3 settings are unusable: {error}") from None


@asynccontextmanager
async def _open_services(settings: Settings, credentials: Credentials, registry: Registry) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        stack.enter_context(tracing.started())
        metrics.start((tool.name for tool in registry), settings.max_requests)
        await prepare_database(credentials.database_url, upgrade=settings.auto_migrate)
        audit_keys = AuditKeys(credentials.secret_keys)
        db = await Database.open(
            credentials.database_url,
            pool_size=settings.database_pool_size,
            timeout_seconds=settings.database_timeout_seconds,
            audit_key=audit_keys.row_key,
            prepare=settings.database_prepared_statements,
        )
        stack.push_async_callback(db.close)
        stores: dict[Backend, BlobStore] = {"postgres": PostgresStore()}
        objects = await stack.enter_async_context(_open_objects(db, settings))
        if objects:
            stores["s3"] = S3Store(objects)
        sandbox = Sandbox(settings)
        stack.push_async_callback(sandbox.close)
        blobs = Blobs(stores, Cache(settings.blob_cache_bytes))
        texts = Texts(db, blobs)
        stack.push_async_callback(texts.close)
        storage = Storage(db, blobs, texts, sandbox, settings)
        purger = Timer("purge", Purger(db, objects, settings).run_once, settings.purge_interval_seconds)
        chain = Chain(db, audit_keys)
        indexer = Indexer(db, blobs, texts, stores.keys(), settings.index_interval_seconds)
        sealer = Sealer(credentials.secret_keys)
        eraser = Eraser(Stores(db, blobs, objects, chain, audit_keys), sandbox, sealer, settings)
        stack.push_async_callback(eraser.close)
        guard = _guard(settings)
        upstream = stateful.UpstreamSessions(db, sealer, guard)
        stack.push_async_callback(upstream.finish)
        erasing = Timer("erasures", eraser.run_once, LOOK_SECONDS)
        for timer in (
            purger,
            erasing,
            Timer("upstream sessions", upstream.close_due, stateful.LOOK_SECONDS),
            _cleanup(db, objects, settings),
            Timer("index", indexer.run_once, settings.index_interval_seconds),
            Timer("seal", partial(seal_logs, db, chain), settings.seal_interval_seconds),
            Timer("usage", partial(count_usage, db), settings.seal_interval_seconds),
            Timer("audit retention", partial(expire_logs, chain), settings.purge_interval_seconds),
        ):
            stack.push_async_callback(_stop, asyncio.create_task(timer.run_forever()))
        admin = AdminChanges(db, sealer, settings)
        collector = await stack.enter_async_context(_sending_events(db, Poster(guard, sealer), settings))
        catalog = TenantCatalog(registry, db, sealer, guard, upstream)
        signer = TokenSigner(credentials.secret_keys)
        authenticator = Authenticator(db, credentials.admin_token, signer)
        trusts = Trusts(db, Issuers(issuer_guard(parse_networks(settings.egress_allow)), settings), settings.public_url)
        proofs = AuditProofs(db, chain, audit_keys)
        yield Services(
            storage=storage,
            authenticator=authenticator,
            catalog=catalog,
            executor=Executor(storage, catalog),
            audit=AuditReader(db, sealer, settings),
            audit_proofs=proofs,
            audit_exports=AuditExports(db, chain, audit_keys, settings),
            audit_statistics=AuditStatistics(db),
            usage=Usage(db),
            erasures=Erasures(admin, sealer, settings, erasing.wake),
            admin=admin,
            tenants=Tenants(admin),
            exporter=Exporter(
                admin, chain, audit_keys, sealer, objects, at_once=max(1, settings.database_pool_size // 4)
            ),
            importer=Importer(db, blobs, objects, audit_keys, sealer, proofs, settings, purger.wake),
            workspaces=Workspaces(admin, catalog, stores.keys(), settings, partial(_prepare, sandbox, registry)),
            keys=Keys(admin, catalog, trusts),
            trusts=trusts,
            sign_on=CodeFlow(settings) if settings.oidc_issuer else None,
            tokens=Tokens(authenticator, signer, storage.commits, catalog),
            leases=Leases(admin),
            links=Links(sealer),
            inbox=Inbox(admin, storage.blobs, settings),
            diffs=Diffs(db, blobs, texts),
            providers=Providers(admin, registry, sealer, guard),
            webhooks=Webhooks(admin, sealer, guard, collector),
            mcp=await stack.enter_async_context(McpEndpoint(settings.max_body_bytes).running()),
            allowed_origins={origin.strip().rstrip("/").lower() for origin in settings.allowed_origins.split(",")},
            public_url=settings.public_url,
            scrapers=[hash_token(t.get_secret_value()) for t in (settings.admin_token, settings.metrics_token) if t],
            wake_purge=purger.wake,
        )


def _prepare(sandbox: Sandbox, registry: Registry, policy: Policy) -> None:
    """Starts installing the sandbox's programs once a workspace needs them."""
    if (bash := registry.get("bash")) and (policy.tool_paths or not bash.why_not_offered(policy)):
        sandbox.prepare()


@asynccontextmanager
async def _open_objects(db: Database, settings: Settings) -> AsyncIterator[Objects | None]:
    """The bucket's objects, if there is a bucket, with the guard that watches for copies of the database."""
    bucket = open_bucket(settings)
    if bucket is None:
        yield None
        return
    async with AsyncExitStack() as stack:
        stack.callback(bucket.close)
        guard = BucketGuard(db, bucket, settings.s3_mark_seconds)
        stack.push_async_callback(_leave_last_mark, guard)
        watch = Timer("bucket mark", guard.keep_watch, settings.s3_mark_seconds)
        for job in (watch.run_forever(), _warn_if_unreachable(bucket)):
            stack.push_async_callback(_stop, asyncio.create_task(job))
        yield Objects(bucket, guard)


@asynccontextmanager
async def _sending_events(db: Database, poster: Poster, settings: Settings) -> AsyncIterator[Collector]:
    """The sender is woken for new events. Its own interval is for retries, and for what other processes left."""
    sender = Sender(db, poster, lambda: sending.wake())
    sending: Timer = Timer("deliveries", sender.run_once, 2 * settings.event_interval_seconds)
    collector = Collector(db, sending.wake)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(sender.close)
        for timer in (sending, Timer("events", collector.run_once, settings.event_interval_seconds)):
            stack.push_async_callback(_stop, asyncio.create_task(timer.run_forever()))
        yield collector


async def _leave_last_mark(guard: BucketGuard) -> None:
    """Without it, a copy from the last few seconds would know every mark, though not every object."""
    with suppress(StorageUnavailable, TimeoutError):
        await asyncio.wait_for(guard.mark(even_if_fresh=True), _LAST_MARK_SECONDS)


def _cleanup(db: Database, objects: Objects | None, settings: Settings) -> Timer:
    cleaner = Cleaner(
        db,
        objects,
        interval=timedelta(seconds=settings.cleanup_interval_seconds),
        keep_retries=timedelta(hours=settings.retry_record_hours),
        grace=timedelta(seconds=settings.blob_grace_seconds),
    )
    return Timer("cleanup", cleaner.run_once, min(settings.cleanup_interval_seconds, 60))


async def _warn_if_unreachable(bucket: Bucket) -> None:
    try:
        await bucket.check()
    except StorageUnavailable:
        log.warning("S3 workspaces will fail until TOOLKEEP_S3_BUCKET exists and can be reached")


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
