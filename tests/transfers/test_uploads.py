import gzip

import pytest

from tests.support.links import FILES_KEY, link
from tests.support.spaces import file_url

FORM = b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\nnew\r\n--x--\r\n'


@pytest.mark.parametrize(
    ("headers", "body", "status", "code"),
    [
        ({"Content-Range": "bytes 3-4/5"}, b"le", 400, "partial_upload"),
        ({"Content-Encoding": "gzip"}, gzip.compress(b"new", mtime=0), 415, "wrapped_upload"),
        ({"Content-Type": "Multipart/Form-Data; boundary=x"}, FORM, 415, "wrapped_upload"),
    ],
    ids=["resumed", "compressed", "form"],
)
def test_a_body_that_is_not_the_whole_file_does_not_replace_it(any_space, headers, body, status, code):
    ws = any_space({"f": "whole"}, key=FILES_KEY)
    urls = file_url("f"), link(ws.agent, "f", "PUT")
    for url in urls:
        ws.agent.refused(status, code, "PUT", url, body, headers)
    assert ws.files() == {"f": b"whole"}
    assert [row["error"]["code"] for row in ws.audit(path="f") if row["error"]] == [code, code]
    for url in urls:
        assert ws.agent.ok("PUT", url, body, {"Content-Encoding": "identity"})["size"] == len(body)


def test_a_condition_counts_on_any_of_its_lines(any_space, server):
    ws = any_space({"f": "old"}, key=FILES_KEY)
    url, tag = link(ws.agent, "f", "PUT"), ws.agent.send("HEAD", file_url("f")).headers["ETag"]
    for name, status in (("If-None-Match", 412), ("If-Match", 200)):
        assert server.http.put(url, content=b"new", headers=[(name, '"other"'), (name, tag)]).status_code == status
    assert server.http.put(url, content=b"lost", headers={"If-Match": ""}).status_code == 412
