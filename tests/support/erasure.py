"""Runs erasures, and looks for a text in all that the service stores."""

import gzip
import io
import re
import subprocess
import zipfile
from contextlib import suppress

from tests.support.programs import postgres_programs
from tests.support.waiting import eventually

_OF_A_TENANT = re.compile(r"[0-9a-f-]{36}/")


def ended(space, erasure_id, seconds=60):
    def look():
        erasure = space.admin.ok("GET", f"/v1/erasures/{erasure_id}")
        return erasure["status"] != "running" and erasure

    return eventually(look, seconds)


def erase(space, **selector):
    erasure = ended(space, space.admin.ok("POST", "/v1/erasures", selector)["id"])
    assert erasure["status"] == "done", erasure
    return erasure


def verified(space, *kept):
    outcome = space.admin.ok("POST", "/v1/audit/verify", {"checkpoints": kept})
    assert outcome["ok"], outcome
    return outcome


def holds(data, text):
    """Also in UTF-16, and packed."""
    with suppress(gzip.BadGzipFile, EOFError):
        data += gzip.decompress(data)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        data += b"".join(map(archive.read, archive.namelist()))
    return text.encode() in data or text.encode("utf-16-le") in data


def tables_with(database, text):
    """By a `pg_dump`, in which Postgres's own compression is undone and each bytea is hexadecimal."""
    dump = subprocess.run([postgres_programs() / "pg_dump", database], capture_output=True, check=True).stdout
    found = set()
    for table, rows in re.findall(rb"^COPY public\.(\w+) [^\n]*\n(.*?)^\\\.$", dump, re.DOTALL | re.MULTILINE):
        binary = (bytes.fromhex(digits.decode()) for digits in re.findall(rb"\\\\x((?:[0-9a-f]{2})+)", rows))
        if text.encode() in rows or any(holds(value, text) for value in binary):
            found.add(table.decode())
    return found


def objects_with(client, bucket, text, prefix=""):
    """Of the tenants' objects, old versions too. The guard's marks come and go meanwhile."""
    pages = client.get_paginator("list_object_versions").paginate(Bucket=bucket, Prefix=prefix)
    return [
        each["Key"]
        for page in pages
        for each in page.get("Versions", ())
        if _OF_A_TENANT.match(each["Key"])
        and holds(client.get_object(Bucket=bucket, Key=each["Key"], VersionId=each["VersionId"])["Body"].read(), text)
    ]


def files_with(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and holds(path.read_bytes(), text)]
