"""An S3 bucket, off the event loop. Every key here is relative to the prefix."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

import boto3
import structlog
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.handlers import add_expect_header
from urllib3.exceptions import HTTPError

from toolkeep.core.errors import StorageUnavailable
from toolkeep.s3.bulk import BulkReader
from toolkeep.telemetry.metrics import STORAGE_FAILURES

A = TypeVar("A")
T = TypeVar("T")

_THREADS = 32
_THREADS_PER_CALL = 8  # So that one large import or scan leaves threads for everyone else.
_BULK_KEYS = 16
_VERSIONS_AT_ONCE = 500
_CANNOT_LIST_VERSIONS = (400, 403, 405, 501)
_UNVERSIONED = "null"  # S3's version ID for an object that was written while versioning was off.

log = structlog.get_logger()


class Version(NamedTuple):
    key: str
    id: str | None = None
    """None stands for whatever is current. Deleting that from a versioned bucket only hides it."""
    is_latest: bool = True


class Bucket:
    def __init__(self, name: str, *, endpoint_url: str | None, prefix: str, timeout_seconds: float) -> None:
        self._name = name
        self.prefix = f"{prefix.strip('/')}/" if prefix.strip("/") else ""
        self._has_shown_versions = False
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
        session = boto3.Session()
        self._client = session.client("s3", endpoint_url=endpoint_url, config=config)
        where = self._client.meta
        self._bulk = BulkReader(session, name, where.endpoint_url, where.region_name, timeout_seconds)
        # Waiting for "100 Continue" costs a round trip for each object, and most objects are small.
        self._client.meta.events.unregister("before-call.s3", add_expect_header)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._client.close()

    async def check(self) -> None:
        """Raises `StorageUnavailable` unless the bucket can be listed."""
        await self._run(lambda: self._client.list_objects_v2(Bucket=self._name, Prefix=self.prefix, MaxKeys=1))

    async def put(self, contents: Mapping[str, bytes]) -> None:
        def upload(key: str) -> None:
            self._client.put_object(Bucket=self._name, Key=self.prefix + key, Body=contents[key])

        await self._each(upload, contents)

    async def get(self, keys: Sequence[str]) -> list[bytes | None]:
        in_bulk = len(keys) >= _BULK_KEYS

        def download(key: str) -> bytes | None:
            nonlocal in_bulk
            if in_bulk and (data := self._bulk.get(self.prefix + key)) is not None:
                return data
            in_bulk = False
            try:
                answer = self._client.get_object(Bucket=self._name, Key=self.prefix + key)
            except self._client.exceptions.NoSuchKey:
                return None
            if answer.get("VersionId", _UNVERSIONED) != _UNVERSIONED:
                self._has_shown_versions = True
            return answer["Body"].read()

        return await self._each(download, keys)

    async def keys(self, start: str) -> AsyncIterator[list[str]]:
        """The keys that begin with `start`, a page at a time."""
        paginator = self._client.get_paginator("list_objects_v2")
        pages = iter(paginator.paginate(Bucket=self._name, Prefix=self.prefix + start))
        while page := await self._run(partial(next, pages, None)):
            yield [item["Key"].removeprefix(self.prefix) for item in page.get("Contents", [])]

    async def some_versions(self, start: str, after: str = "") -> list[Version]:
        """The first versions and delete markers of the keys that begin with `start` and sort after `after`."""
        return await self._run(partial(self._some_versions, start, after))

    async def delete(self, versions: Sequence[Version]) -> list[str]:
        """Returns the keys that were only hidden. Stored content is deleted through `Objects`, which has the guard."""
        # One request a key: the bulk request needs a checksum on which S3-compatible stores disagree.
        hidden = await self._each(self._delete, versions)
        self._has_shown_versions |= any(hidden)
        return [version.key for version, is_hidden in zip(versions, hidden, strict=True) if is_hidden]

    async def drop_old_versions(self, key: str) -> None:
        """For a key that is overwritten again and again. If the bucket refuses, its lifecycle rules must do it."""

        def drop() -> None:
            with suppress(ClientError):
                for version in self._some_versions(key):
                    if version.key == key and not version.is_latest:
                        self._delete(version)

        if self._has_shown_versions:
            await self._run(drop)

    def _delete(self, version: Version) -> bool:
        key = self.prefix + version.key
        try:
            if version.id is None:
                return self._client.delete_object(Bucket=self._name, Key=key).get("DeleteMarker", False)
            self._client.delete_object(Bucket=self._name, Key=key, VersionId=version.id)
        except ClientError as error:
            # Amazon answers a repeated delete with success, and Google with an error.
            if error.response.get("Error", {}).get("Code") not in ("NoSuchKey", "NoSuchVersion"):
                raise
        return False

    def _some_versions(self, start: str, after: str = "") -> list[Version]:
        marker: dict[str, Any] = {"KeyMarker": self.prefix + after} if after else {}
        try:
            listing = self._client.list_object_versions(
                Bucket=self._name,
                Prefix=self.prefix + start,
                MaxKeys=_VERSIONS_AT_ONCE,
                **marker,
            )
        except ClientError as error:
            # Some stores have no versions at all, and a bucket without them needs no permission to list them.
            status = error.response["ResponseMetadata"]["HTTPStatusCode"]
            if self._has_shown_versions or status not in _CANNOT_LIST_VERSIONS:
                raise
            return []
        return [
            Version(item["Key"].removeprefix(self.prefix), item["VersionId"], item["IsLatest"])
            for item in (*listing.get("Versions", []), *listing.get("DeleteMarkers", []))
            if "VersionId" in item  # Google's store lists generations, which S3's requests cannot name.
        ]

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
