"""A host's page on another origin, in Chromium."""

import io
import wave

import pytest

from tests.support.links import FILES_KEY, link, link_url, stranger
from tests.support.pictures import picture
from tests.support.spaces import MAIN, file_url
from tests.support.upstreams import Site

FETCH = """async ([url, options]) => {
    const answer = await fetch(url, options);
    return {status: answer.status, text: await answer.text(), ...Object.fromEntries(answer.headers)};
}"""
SHOW = """async url => {
    const image = Object.assign(new Image(), {src: url});
    await image.decode();
    return image.naturalWidth;
}"""
PLAY = """async ([url, seconds]) => {
    const video = Object.assign(document.createElement("video"), {src: url, muted: true});
    const once = name => new Promise((resolve, reject) => { video[name] = resolve; video.onerror = reject; });
    await once("onloadeddata");
    if (seconds) { video.currentTime = seconds; await once("onseeked"); }
    return [video.videoWidth, video.currentTime];
}"""
RECORD = """async url => {
    const canvas = Object.assign(document.createElement("canvas"), {width: 64, height: 48});
    const recorder = new MediaRecorder(canvas.captureStream(), {mimeType: "video/webm"}), pieces = [];
    const painter = setInterval(() => canvas.getContext("2d").fillRect(0, 0, Math.random() * 64, 48), 20);
    recorder.ondataavailable = ({data}) => data.size && pieces.push(data) == 3 && recorder.stop();
    await new Promise(resolve => { recorder.onstop = resolve; recorder.start(100); });
    clearInterval(painter);
    return (await fetch(url, {method: "PUT", body: new Blob(pieces, {type: "video/webm"})})).status;
}"""


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def page(browser, site):
    isolated = {"Content-Type": "text/html", "Cross-Origin-Embedder-Policy": "require-corp"}
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(site.page((200, isolated, b"<title>Host</title><body>")))
        yield page


def svg(inside=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20">{inside}</svg>'


def test_a_page_shows_pictures_and_then_fetches_them(page, any_space):
    ws = any_space({"chart.png": picture(), "chart.svg": svg()}, key=FILES_KEY)
    for path, width in (("chart.png", 8), ("chart.svg", 30)):
        url = link_url(ws.agent, path)
        assert page.evaluate(SHOW, url) == width
        assert page.evaluate(FETCH, [url, {}])["status"] == 200


def test_a_page_uploads_a_video_and_plays_it(page, any_space):
    ws = any_space(key=FILES_KEY)
    assert page.evaluate(RECORD, link_url(ws.agent, "clip", "PUT")) == 201
    assert page.evaluate(PLAY, [link_url(ws.agent, "clip"), 0]) == [64, 0]


def test_a_player_seeks_by_ranges(page, space):
    with wave.open(sound := io.BytesIO(), "wb") as writer:
        writer.setparams((2, 2, 48_000, 0, "NONE", ""))
        writer.writeframes(bytes(4 * 48_000 * 150))
    ws = space({"talk.wav": sound.getvalue()}, key=FILES_KEY)
    assert page.evaluate(PLAY, [link_url(ws.agent, "talk.wav"), 140]) == [0, 140]
    served = [part for row in ws.audit(tool="file.get") for part in row["result"].get("ranges", ())]  # A 304 has none.
    assert max(int(part.partition("-")[0]) for part in served) > 20_000_000


def test_a_download_keeps_its_name(page, any_space):
    name = "Übersicht; 報告 100% 😀.csv"
    ws = any_space({f"out/{name}": "a,b\n"}, key=FILES_KEY)
    with page.expect_download() as started:
        page.evaluate(
            "href => Object.assign(document.createElement('a'), {href}).click()", link_url(ws.agent, f"out/{name}")
        )
    assert (started.value.suggested_filename, started.value.path().read_bytes()) == (name, b"a,b\n")


def test_a_page_reads_headers_and_errors_of_links_and_of_the_files_routes(page, any_space, server):
    ws = any_space({"f.txt": "0123456789"}, key=FILES_KEY)
    get, put, keyed = link_url(ws.agent, "f.txt"), link_url(ws.agent, "f.txt", "PUT"), server.url + file_url("f.txt")

    def fetch(url, method="GET", body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        token = {} if "/links/" in url else ws.agent.headers
        return page.evaluate(FETCH, [url, {"method": method, "body": body, "headers": token | headers}])

    for url in (get, keyed):
        head = fetch(url, "HEAD")
        assert (head["content-length"], head["accept-ranges"]) == ("10", "bytes")
        assert head["content-disposition"].endswith("f.txt")
        part = fetch(url, Range="bytes=-2", If_Range=head["etag"])
        assert (part["status"], part["text"], part["content-range"]) == (206, "89", "bytes 8-9/10")
    assert fetch(put, "PUT", "new", If_Match=head["etag"])["status"] == 200
    for refused, status in (
        (fetch(put, "PUT", "x", If_Match=head["etag"]), 412),
        (fetch(put), 403),
        (fetch(get[:-2]), 401),
    ):
        assert (refused["status"], refused["x-request-id"] in refused["text"]) == (status, True)
    assert fetch(f"{server.url}{MAIN}/archive?format=zip")["text"].startswith("PK")
    assert fetch(f"{server.url}{MAIN}/links", "POST", '{"path": "f.txt"}', Idempotency_Key="k")["status"] == 201
    assert fetch(keyed, "DELETE")["status"] == 204


def test_a_page_of_another_origin_can_neither_read_nor_upload(page, any_space):
    ws = any_space({"f.png": picture()}, key=FILES_KEY)
    page.set_content('<iframe sandbox="allow-scripts" srcdoc="<body>"></iframe>')  # Its origin is `null`.
    frame, get = page.frames[1], link_url(ws.agent, "f.png")
    assert frame.evaluate(SHOW, get) == 8
    for request in ([get, {}], [link_url(ws.agent, "f.png", "PUT"), {"method": "PUT", "body": "x"}]):
        with pytest.raises(Exception, match="Failed to fetch"):
            frame.evaluate(FETCH, request)
    assert ws.files() == {"f.png": picture()}


@pytest.mark.parametrize(
    ("origin", "url", "is_allowed"),
    [
        ("https://app.example", "/links/x", True),
        ("https://app.example", f"{MAIN}/versions/a/mcp", True),
        ("https://app.example.org", "/links/x", False),
        ("https://app.example", "/v1/admin/tenants/links/keys", False),
        ("https://app.example", "/v1/workspaces/links/calls", False),
    ],
)
def test_a_preflight_passes_only_for_the_allowed_origins_and_routes(server, origin, url, is_allowed):
    answer = server.http.options(url, headers={"Origin": origin, "Access-Control-Request-Method": "PUT"})
    assert (answer.is_success, answer.headers.get("Access-Control-Allow-Origin") == origin) == (is_allowed, is_allowed)


def test_users_content_never_runs_as_a_page(page, any_space, site, server):
    script = f'<script xmlns="http://www.w3.org/1999/xhtml">fetch("{site.url}/ran")</script>'
    html = f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{script}</body></html>'
    types = [
        "text/html",
        "application/xhtml+xml",
        "text/xml",
        "application/pdf",
        "image/png",
        "text/plain",
        "unknown/unknown",
        "multipart/x-mixed-replace; boundary=b",
    ]
    ws = any_space(key=FILES_KEY)
    for number, (kind, content) in enumerate([*((kind, html) for kind in types), ("image/svg+xml", svg(script))]):
        stranger(server).ok("PUT", link(ws.agent, str(number), "PUT"), content.encode(), {"Content-Type": kind})
        url = link_url(ws.agent, str(number))
        with page.expect_download():
            page.evaluate("url => location.assign(url)", url)
        for tag, attribute in (("iframe", "src"), ("embed", "src"), ("object", "data")):
            with page.expect_response(url):
                page.evaluate(
                    f"url => document.body.appendChild(document.createElement('{tag}')).{attribute} = url", url
                )
    # The same markup does run where nothing stops it, and it was the last to start.
    with page.expect_request(f"{site.url}/ran?unguarded"):
        unguarded = site.page((200, {"Content-Type": "text/html"}, html.replace("/ran", "/ran?unguarded").encode()))
        page.evaluate("url => location.assign(url)", unguarded)
    assert "/ran" not in [request.path for request in site.requests]
