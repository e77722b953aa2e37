"""web_fetch and web_search."""

import base64
import gzip
import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.pdfs import locked_pdf, pdf
from tests.support.pictures import opened, picture
from tests.support.servers import server_thread
from tests.support.upstreams import Site

HTML = {"Content-Type": "text/html"}
ARTICLE = """<!doctype html><html><head><meta charset="koi8-r"><title>Refunds</title><script>track()</script></head>
<body><nav><a href="/">Home</a></nav><article><h1>Возврат</h1>
<p>We refund any order within thirty days of its delivery, as the <a href="terms">full terms</a> set out.</p>
<h2>How</h2><p>{}</p></article></body></html>""".format("Send the parcel back, and we pay within a week. " * 8)


@pytest.fixture
def ws(new_space):
    return new_space(extra_tools=["web_fetch", "web_search"], read_only=True)


def test_a_page_comes_as_markdown_from_where_the_redirects_lead(ws, site):
    url = site.page((200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(ARTICLE.encode("koi8-r"))))
    page = ws.data("web_fetch", url=site.page((302, {"Location": urlsplit(url).path}, b"")))
    assert (page["url"], page["title"], page["truncated"]) == (url, "Refunds", False)
    assert all(text in page["content"] for text in ("# Возврат", "## How", f"[full terms]({site.url}/terms)"))
    assert "track()" not in page["content"]


@pytest.mark.parametrize("cap", [512, 4000])
def test_following_next_offset_yields_every_character_once(ws, site, cap):
    text = "".join(f'{n} "é😀\t\n' for n in range(cap // 8)) + "x" * cap
    url = site.page((200, {"Content-Type": "text/plain"}, text.encode()))
    ws.set_policy(max_result_bytes=cap)
    pages = [ws.data("web_fetch", url=url)]
    while pages[-1]["truncated"]:
        pages.append(ws.data("web_fetch", url=url, offset=pages[-1]["next_offset"]))
    assert "".join(page["content"] for page in pages) == text
    assert all(len(json.dumps(page, ensure_ascii=False, separators=(",", ":")).encode()) <= cap for page in pages)
    assert f"{len(text)} characters" in ws.error("invalid_arguments", "web_fetch", url=url, offset=len(text))


def test_a_page_keeps_what_lies_outside_its_article_and_its_code(ws, site):
    prices, code = [f"Plan {n} costs ${n}00 ①" for n in range(20)], "def f():\n\n\n\treturn 1  "
    page = "".join(f"<section>{price}</section>" for price in prices)
    page += f"<nav>Menu</nav><article>News</article><ul><li>Run:<pre>{code}</pre></li></ul>"
    url = site.page((200, {"Content-Type": "text/html; charset=Windows-31J"}, page.encode("cp932")))
    assert ws.data("web_fetch", url=url)["content"] == "\n\n".join([*prices, "News", "- Run:", f"```\n{code}\n```"])


def test_a_pdf_comes_whole_or_as_text_or_with_its_flaw(ws, site):
    def served(data):
        return site.page((200, {"Content-Type": "application/pdf"}, data))

    (part,) = ws.call("web_fetch", {"url": served(pdf(100))})["parts"]
    assert (part["media_type"], base64.b64decode(part["data"])) == ("application/pdf", pdf(100))
    long = ws.call("web_fetch", {"url": served(pdf(101))})
    assert (long.get("parts"), long["data"]["notice"]) == (None, "Only the PDF's text is shown.")
    assert long["data"]["content"] == "".join(f"[Page {n}]\nSheet {n}\n" for n in range(1, 102))
    assert ws.data("web_fetch", url=served(b"\r\n" + pdf()))["content"] == "[Page 1]\nSheet 1\n"
    for cause, data in {"damaged": pdf()[:200], "password": locked_pdf(), "101 pages": pdf(101, words="")}.items():
        assert cause in ws.error("not_text", "web_fetch", url=served(data))


def test_an_image_is_shown_and_other_failures_name_their_cause(ws, site):
    (part,) = ws.call("web_fetch", {"url": site.page((200, {}, picture()))})["parts"]
    assert opened(part).size == (8, 6)
    site.pages["/loop"] = (301, {"Location": "/loop"}, b"")
    failures = [
        ("not_text", "application/zip", site.page((200, {"Content-Type": "application/zip"}, b"PK\0\0"))),
        ("http_error", "HTTP 404", f"{site.url}/missing"),
        ("http_error", "more than 10 times", f"{site.url}/loop"),
        ("result_too_large", "TOOLKEEP_MAX_OUTBOUND_BYTES", site.page((200, HTML, site.endless()))),
        ("provider_unavailable", "closed the connection", site.page(None)),
        ("invalid_arguments", "http://", "file:///notes.txt"),
        ("address_not_allowed", "http://", site.page((302, {"Location": "file:///notes.txt"}, b""))),
    ]
    for code, cause, url in failures:
        assert cause in ws.error(code, "web_fetch", url=url)


def test_with_the_default_settings_loopback_is_never_reached(any_space, site):
    ws, url = any_space(extra_tools=["web_fetch"]), site.page((200, {}, b"private"))
    for spelling in (url, url.replace("127.0.0.1", "localhost")):
        assert "TOOLKEEP_EGRESS_ALLOW" in ws.error("address_not_allowed", "web_fetch", url=spelling)
    assert site.connections == 0
    ws.error("unknown_tool", "web_search", query="not configured")


def test_a_redirect_from_an_allowed_server_to_one_that_is_not_is_refused(ws, site):
    with Site("127.0.0.2") as other:
        url = site.page((302, {"Location": other.page((200, {}, b"private"))}, b""))
        assert "redirects to" in ws.error("address_not_allowed", "web_fetch", url=url)
        assert (site.connections, other.connections) == (1, 0)


def test_searxng_is_searched(ws, search_site):
    hits = [{"title": f"T{n}", "url": f"https://a.example/{n}", "content": "x < y"} for n in range(30)]
    search_site.pages["/search"] = (200, {}, {"results": [{"title": "no address"}, *hits]})
    results = ws.data("web_search", query="a&b=c é")["results"]
    assert (len(results), results[0]) == (10, {"title": "T0", "url": "https://a.example/0", "snippet": "x < y"})
    assert parse_qs(urlsplit(search_site.requests[-1].path).query) == {"q": ["a&b=c é"], "format": ["json"]}
    failures = {
        "search.formats": (403, {}, b""),
        "other than": (200, {}, b"<html>"),
        "sources": (200, {}, {"results": [], "unresponsive_engines": [["x", "timeout"]]}),
    }
    for cause, search_site.pages["/search"] in failures.items():
        assert cause in ws.error("provider_unavailable", "web_search", query="q")


def test_brave_is_searched_with_its_key(ws, site, database):
    hit = {"title": "A &amp; B", "url": "https://a.example/", "description": "<strong>A</strong>&#x27;s"}
    site.pages["/res/v1/web/search"] = (200, {}, {"query": {}, "web": {"results": [hit]}})
    settings = {"search_engine": "brave", "search_url": site.url, "search_key": "dummy", "egress_allow": "127.0.0.1"}
    with server_thread(database, None, **settings) as server:
        results = ws.via(server).data("web_search", query="a")["results"]
        assert results == [{"title": "A & B", "url": "https://a.example/", "snippet": "A's"}]
        assert site.requests[0].headers["X-Subscription-Token"] == "dummy"
        site.pages["/res/v1/web/search"] = (200, {}, {"query": {}})
        assert ws.via(server).data("web_search", query="a") == {"results": [], "truncated": False}
        assert "51 words" in ws.via(server).error("invalid_arguments", "web_search", query="a " * 51)
        assert len(site.requests) == 2
        assert ws.via(server).data("web_search", query="a " * 50)["results"] == []


def test_a_part_that_starts_inside_a_secret_is_masked_in_the_log(ws, site):
    url = site.page((200, {"Content-Type": "text/plain"}, "é\nDB_PASSWORD=Zq8vXk2mN7pLr4Ts9wYb\n".encode()))
    assert ws.data("web_fetch", url=url, offset=16)["content"].startswith("8vXk2mN7")
    assert "8vXk2mN7" not in str(ws.audit())
