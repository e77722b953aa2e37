"""Downloads for scans. boto3 spends about six times obstore's processor time on a small object.

With boto3 alone, a search could not read 100,000 files within its time. boto3 still has the last word: it finds the
credentials and the endpoint, and is asked for every object that does not come this way.
"""

from datetime import timedelta
from functools import lru_cache
from typing import Any

import boto3
import obstore
import structlog
from obstore.exceptions import BaseError
from obstore.store import S3Store

log = structlog.get_logger()


class BulkReader:
    def __init__(self, session: boto3.Session, bucket: str, endpoint: str, region: str, timeout_seconds: float) -> None:
        self._session = session
        self._has_warned = False

        @lru_cache(1)
        def store_for(credentials: Any) -> S3Store:
            return S3Store(
                bucket,
                endpoint=endpoint,
                region=region,
                access_key_id=credentials.access_key,
                secret_access_key=credentials.secret_key,
                **({"session_token": credentials.token} if credentials.token else {}),
                client_options={
                    "allow_http": endpoint.startswith("http://"),
                    "connect_timeout": timedelta(seconds=min(timeout_seconds, 3)),
                    "timeout": timedelta(seconds=timeout_seconds),
                },
                retry_config={"max_retries": 0},
            )

        self._store_for = store_for

    def get(self, key: str) -> bytes | None:
        """It blocks. None if the object did not come, for whatever reason."""
        if (credentials := self._session.get_credentials()) is None:
            return None
        try:
            return bytes(obstore.get(self._store_for(credentials.get_frozen_credentials()), key).bytes())
        except FileNotFoundError:
            return None
        except (BaseError, OSError, ValueError) as error:
            if not self._has_warned:
                self._has_warned = True
                log.warning("a bulk download failed, so a slower way was taken", cause=str(error).partition("\n")[0])
            return None
