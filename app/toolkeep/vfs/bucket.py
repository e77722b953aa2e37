"""An S3 bucket, off the event loop. An object's key is the prefix, the tenant's internal ID and its own."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar
from uuid import UUID

import boto3
import structlog
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.handlers import add_expect_header
from urllib3.exceptions import HTTPError

from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.ids import parse_id
from toolkeep.telemetry.metrics import STORAGE_FAILURES

A = TypeVar("A")
T = TypeVar("T")

_THREADS = 32
_THREADS_PER_CALL = 8  # So that one large import or scan leaves threads for everyone else.

log = structlog.get_logger()


class Bucket:
    def __init__(self, name: str, *, endpoint_url: str | None, prefix: str, timeout_seconds: float) -> None:
        self._name = name
        self._prefix = f"{prefix.strip('/')}/" if prefix.strip("/") else ""
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="s3")
        # Some S3-compatible stores refuse boto3's default checksums. We check each object's SHA-256 ourselves.
        config = Config(
            connect_timeout=min(timeout_seconds, 3),
            read_timeout=timeout_seconds,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=_THREADS,
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
            s3={"addressing_style": "path" if endpoint_url else "auto"},
        )
        self._client = boto3.Session().client("s3", endpoint_url=endpoint_url, config=config)
        # Waiting for "100 Continue" costs a round trip for each object, and most objects are small.
        self._client.meta.events.unregister("before-call.s3", add_expect_header)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._client.close()

    async def check(self) -> None:
        """Raises `StorageUnavailable` unless the bucket can be listed."""
        await self._run(lambda: self._client.list_objects_v2(Bucket=self._name, Prefix=self._prefix, MaxKeys=1))

    async def put(self, tenant_id: UUID, objects: Mapping[UUID, bytes]) -> None:
        def upload(name: UUID) -> None:
            self._client.put_object(Bucket=self._name, Key=self._key(tenant_id, name), Body=objects[name])

        await self._each(upload, objects)

    async def get(self, tenant_id: UUID, names: Sequence[UUID]) -> list[bytes | None]:
        def download(name: UUID) -> bytes | None:
            try:
                return self._client.get_object(Bucket=self._name, Key=self._key(tenant_id, name))["Body"].read()
            except self._client.exceptions.NoSuchKey:
                return None

        return await self._each(download, names)

    async def delete(self, tenant_id: UUID, names: Sequence[UUID]) -> None:
        await self._delete_keys([self._key(tenant_id, name) for name in names])

    async def names(self, tenant_id: UUID) -> AsyncIterator[list[UUID]]:
        """The tenant's objects, a page at a time. A key that this service would not have made is left out."""
        folder = f"{self._prefix}{tenant_id}/"
        pages = iter(self._client.get_paginator("list_objects_v2").paginate(Bucket=self._name, Prefix=folder))
        while page := await self._run(partial(next, pages, None)):
            found = {item["Key"]: parse_id(item["Key"].removeprefix(folder)) for item in page.get("Contents", [])}
            yield [name for key, name in found.items() if name and key == self._key(tenant_id, name)]

    async def delete_some_of(self, tenant_id: UUID) -> bool:
        """Deletes a batch of whatever is under the tenant's prefix, and says whether there was anything."""
        folder = f"{self._prefix}{tenant_id}/"
        listing = await self._run(lambda: self._client.list_objects_v2(Bucket=self._name, Prefix=folder, MaxKeys=500))
        keys = [item["Key"] for item in listing.get("Contents", [])]
        await self._delete_keys(keys)
        return bool(keys)

    async def _delete_keys(self, keys: Sequence[str]) -> None:
        # One request a key: the bulk request needs a checksum on which S3-compatible stores disagree.
        await self._each(lambda key: self._client.delete_object(Bucket=self._name, Key=key), keys)

    def _key(self, tenant_id: UUID, name: UUID) -> str:
        return f"{self._prefix}{tenant_id}/{name}"

    async def _each(self, request: Callable[[A], T], items: Iterable[A]) -> list[T]:
        """The results in order. After a failure or a cancellation, no further request starts."""
        waiting = list(enumerate(items))
        results: dict[int, T] = {}

        async def work() -> None:
            while waiting:
                index, item = waiting.pop()
                results[index] = await self._run(partial(request, item))

        try:
            await asyncio.gather(*(work() for _ in range(min(_THREADS_PER_CALL, len(waiting)))))
        finally:
            waiting.clear()
        return [results[index] for index in range(len(results))]

    async def _run(self, request: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, request)
        except (BotoCoreError, ClientError, HTTPError, OSError) as error:
            STORAGE_FAILURES.labels("s3").inc()
            log.warning("object store unavailable", cause=f"{type(error).__name__}: {error}")
            raise StorageUnavailable("object store") from error
