import io
import zipfile

import pytest

from tests.support.links import FILES_KEY
from toolkeep.client import ApiError


async def test_links_ranges_head_and_zips(connect, any_space, server):
    ws = any_space({"d/f.txt": "0123456789", "other": "x"}, key=FILES_KEY)
    async with connect(server.url, ws.agent.token) as keep:
        head = await keep.head_file("main", "d/f.txt")
        assert (head["size"], head["content_type"]) == (10, "text/plain")
        for start, stop in ((2, 5), (None, 1), (7, None), (0, None), (-4, None), (8, 99)):
            part = await keep.get_file("main", "d/f.txt", start=start, stop=stop, if_range=head["etag"])
            assert part["content"] == b"0123456789"[start:stop]
        assert part["content_range"] == "bytes 8-9/10"
        with pytest.raises(ValueError, match="start"):
            await keep.get_file("main", "d/f.txt", start=5, stop=5)
        with pytest.raises(ApiError, match="404 Not Found"):
            await keep.head_file("main", "missing")

        upload = await keep.create_link("main", "d/f.txt", method="PUT", ttl_seconds=60)
        assert server.http.put(upload["url"], content=b"new").status_code == 200
        assert server.http.get((await keep.create_link("main", "d/f.txt", version=1))["url"]).text == "0123456789"
        changed = await keep.get_file("main", "d/f.txt", start=1, if_range=head["etag"], into=(file := io.BytesIO()))
        assert (changed["content"], changed["content_range"], file.getvalue()) == (None, None, b"new")

        await keep.export_archive("main", file := io.BytesIO(), prefix="d", format="zip")
        assert zipfile.ZipFile(file).namelist() == ["d/f.txt"]
