"""SeaweedFS on loopback."""

import os
import random
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.programs import weed
from tests.support.waiting import eventually

CREDENTIALS = {
    "AWS_ACCESS_KEY_ID": "dummy-access-key",
    "AWS_SECRET_ACCESS_KEY": "dummy-secret-key",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


def _free_ports(count):
    """SeaweedFS also takes each port plus 10000. Both ranges are below the kernel's own picks."""
    for _ in range(100):
        ports = random.SystemRandom().sample(range(12000, 22000), count)
        try:
            with ExitStack() as stack:
                for port in [*ports, *(port + 10000 for port in ports)]:
                    stack.enter_context(socket.socket()).bind(("127.0.0.1", port))
        except OSError:
            continue
        return ports
    raise AssertionError("no free ports")


class S3Server:
    bucket = "toolkeep"

    def __init__(self, folder):
        self._folder = folder
        self._ports = _free_ports(4)
        self.port = self._ports[3]
        self.client = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id=CREDENTIALS["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=CREDENTIALS["AWS_SECRET_ACCESS_KEY"],
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=10, proxies={}),
        )

    def environment(self, port=None):
        endpoint = f"http://127.0.0.1:{port or self.port}"
        place = {"TOOLKEEP_S3_BUCKET": self.bucket, "TOOLKEEP_S3_ENDPOINT_URL": endpoint}
        return {**CREDENTIALS, **place, "TOOLKEEP_S3_MARK_SECONDS": "0.5"}  # A new server deletes nothing for three.

    def __enter__(self):
        master, volume, filer, s3 = self._ports
        command = [
            *(weed(), "server", f"-dir={self._folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.telemetry=false", f"-master.port={master}", f"-volume.port={volume}", f"-filer.port={filer}"),
            *("-s3", f"-s3.port={s3}", "-s3.port.iceberg=0", "-volume.max=100", "-master.volumeSizeLimitMB=64"),
            "-volume.preStopSeconds=0",
        ]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                command, env=os.environ | CREDENTIALS, cwd=self._folder, stdout=log, stderr=log
            )
        try:
            eventually(self._is_ready, 60)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        for port in (*self._ports, *(port + 10000 for port in self._ports)):
            for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                leftover.unlink()

    @contextmanager
    def frozen(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    @contextmanager
    def stopped(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def keys(self, prefix=""):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=prefix)
        return [item["Key"] for page in pages for item in page.get("Contents", [])]

    def _is_ready(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()[-2000:]
        try:
            if not self.client.list_buckets().get("Buckets"):
                self.client.create_bucket(Bucket=self.bucket)
            # A new SeaweedFS may take one write, and then hold the rest until it is 15 seconds old.
            for _ in range(3):
                self.client.put_object(Bucket=self.bucket, Key="probe", Body=os.urandom(20_000))
            self.client.delete_object(Bucket=self.bucket, Key="probe")
        except (BotoCoreError, ClientError):
            return False
        return True
