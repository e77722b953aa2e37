import io
import os
import random
import subprocess
import zipfile
from datetime import datetime

import pytest

from tests.support.links import FILES_KEY
from tests.support.source_tree import untar
from tests.support.spaces import MAIN
from toolkeep.archives.packing import ZipPacker
from toolkeep.vfs.changes import new_entry

ARCHIVE = f"{MAIN}/archive"
FILES = {
    "Übung/報告 😀.txt": "Grüße\n".encode(),
    "Übung/run": b"#!/bin/sh\n",
    "Übung/deep/noise.bin": random.Random(2).randbytes(1_500_000),
    "Übung/empty": b"",
    "Übungen/other": b"x",
    "C:/a": b"looks absolute",
}


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_zip_opens_in_unzip_and_imports_again(space, tmp_path):
    ws, other = space(FILES), space()
    response = ws.admin.send("GET", ARCHIVE, format="zip")
    assert response.headers["Content-Type"] == "application/zip"
    (tmp_path / "a.zip").write_bytes(response.content)
    elsewhere = os.environ | {"LC_ALL": "C.UTF-8", "TZ": "JST-9"}
    subprocess.run(["unzip", "-q", "a.zip", "-d", "out"], cwd=tmp_path, env=elsewhere, check=True)
    listed = ws.admin.items(f"{MAIN}/files")
    assert len([file for file in (tmp_path / "out").rglob("*") if file.is_file()]) == len(listed) == len(FILES)
    for item in listed:
        file = tmp_path / "out" / item["path"]
        assert (file.read_bytes(), os.access(file, os.X_OK)) == (FILES[item["path"]], file.name == "run")
        assert file.stat().st_mtime == int(datetime.fromisoformat(item["updated_at"]).timestamp())
    assert other.admin.ok("POST", ARCHIVE, response.content) == {"imported": len(FILES), "skipped": []}
    assert [(item["path"], item["sha256"], item["executable"]) for item in other.admin.items(f"{MAIN}/files")] == [
        (item["path"], item["sha256"], item["executable"]) for item in listed
    ]


@pytest.mark.parametrize(("format", "opened"), [("zip", unzipped), ("tar.gz", untar)])
def test_a_folder_comes_without_its_neighbours_and_hidden_files(any_space, format, opened):
    ws = any_space(FILES | {"Übung/.env": "x"}, key=FILES_KEY, hide_hidden_paths=True, deny_paths=["**/deep/**"])
    response = ws.agent.send("GET", ARCHIVE, prefix="/Übung/", format=format)
    assert opened(response.content).keys() == {"Übung/報告 😀.txt", "Übung/run", "Übung/empty"}
    assert response.headers["Content-Disposition"] == f"attachment; filename*=UTF-8''%C3%9Cbung.{format}"
    assert opened(ws.agent.send("GET", ARCHIVE, prefix="nothing", format=format).content) == {}
    ws.agent.refused(403, "path_not_allowed", "GET", ARCHIVE, prefix=".git", format=format)
    ws.agent.refused(422, "invalid_path", "GET", ARCHIVE, prefix="../x", format=format)
    ws.agent.refused(422, "invalid_request", "GET", ARCHIVE, format="rar")


def test_a_zip_is_of_the_moment_when_it_began(space, server):
    files = {name: random.Random(name).randbytes(9_000_000) for name in "ab"} | {"y": b"old", "z": b"kept"}
    ws = space(files)
    with server.http.stream("GET", ARCHIVE, params={"format": "zip"}, headers=ws.admin.headers) as response:
        ws.put("y", "new")
        ws.admin.ok("DELETE", f"{MAIN}/files/z")
        assert unzipped(response.read()) == files


def test_more_files_than_a_plain_zip_can_count(tmp_path):
    packer, entry = ZipPacker(), new_entry("f", b"", b"")
    with (tmp_path / "many.zip").open("wb") as file:
        for number in range(66_000):
            file.writelines(packer.add(entry._replace(path=str(number)), b""))
        file.write(packer.end())
    totals = subprocess.check_output(["zipinfo", "-t", tmp_path / "many.zip"], text=True)
    assert totals.startswith("66000 files")
