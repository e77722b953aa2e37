"""An S3 bucket, off the event loop. Every key here is relative to the prefix."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import boto3
import structlog
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.handlers import add_expect_header
from urllib3.exceptions import HTTPError

from toolkeep.core.errors import StorageUnavailable
from toolkeep.telemetry.metrics import STORAGE_FAILURES

A = TypeVar("A")
T = TypeVar("T")

_THREADS = 32
_THREADS_PER_CALL = 8  # So that one large import or scan leaves threads for everyone else.
_MANY_KEYS = 2 * _THREADS_PER_CALL
_LONGEST_RUN = 16  # Of downloads on one trip to a thread.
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
        self._session = boto3.Session()
        self._client = self._session.client("s3", endpoint_url=endpoint_url, config=config)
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
        if len(keys) < _MANY_KEYS:
            return await self._each(self._download, keys)
        length = min(_LONGEST_RUN, len(keys) // _THREADS_PER_CALL)
        runs = await self._each(self._download_run, [keys[at : at + length] for at in range(0, len(keys), length)])
        return [data for run in runs for data in run]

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

    def _download(self, key: str) -> bytes | None:
        try:
            answer = self._client.get_object(Bucket=self._name, Key=self.prefix + key)
        except self._client.exceptions.NoSuchKey:
            return None
        if answer.get("VersionId", _UNVERSIONED) != _UNVERSIONED:
            self._has_shown_versions = True
        return answer["Body"].read()

    def _download_run(self, keys: Sequence[str]) -> list[bytes | None]:
        """Signs bare requests and sends them on the client's connections, for a third of its processor time.

        A search could not otherwise read 100,000 files within its time. From the first answer that is not the
        content, the client itself takes over, with its retries, redirects and errors.
        """
        found: list[bytes | None] = []
        url, connections = self._url, self._client._endpoint.http_session  # type: ignore[attr-defined]
        region = self._client.meta.region_name.replace("aws-global", "us-east-1")
        credentials = self._session.get_credentials()
        signer = S3SigV4Auth(credentials and credentials.get_frozen_credentials(), "s3", region)  # type: ignore[arg-type]
        with suppress(BotoCoreError, HTTPError):
            for key in keys:
                signer.add_auth(request := AWSRequest("GET", url + quote(self.prefix + key)))
                if (answer := connections.send(request.prepare())).status_code != 200:
                    break
                found.append(answer.content)
        return found + [self._download(key) for key in keys[len(found) :]]

    @cached_property
    def _url(self) -> str:
        """What the URLs of the bucket's objects start with, as the client makes them."""
        signed = self._client.generate_presigned_url("get_object", {"Bucket": self._name, "Key": "k"})
        return signed.partition("?")[0].removesuffix("k")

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
