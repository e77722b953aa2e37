import html
import random
import re

import pytest

from toolkeep.text.charsets import decode_page
from toolkeep.text.webpage import read_html


def markdown(page):
    return read_html(page, "https://a.example/docs/")[1]


@pytest.mark.parametrize(
    ("data", "charset", "text"),
    [
        (b"\x93caf\xe9\x94", "ISO-8859-1", "“café”"),
        ("café".encode(), "ISO-8859-1", "café"),
        ("café".encode("utf-16"), "utf-8", "café"),
        ("café".encode("utf-16-le"), "unicode", "café"),
        (b"caf\xc3\xa9 \xff", "utf-8", "café \ufffd"),
        (b"caf\xe9", None, "café"),
        (rb"\u0041", "unicode_escape", r"\u0041"),
        (b"plain", "iso-2022-kr", "plain"),
        ("café".encode(), "no such\0thing", "café"),
        (b"\xad\xa1\xc6\xfc", "EUC-JP", "①日"),
        (b"\x1b(I1\x1b(B", "iso-2022-jp", "ｱ"),
    ],
)
def test_a_charset_is_read_as_a_browser_would(data, charset, text):
    assert decode_page(data, charset, is_markup=True) == text


@pytest.mark.parametrize(
    ("labels", "codec", "text"),
    [
        ("Shift_JIS Windows-31J x-sjis MS932 cp932", "cp932", "①髙日本"),
        ("windows-874 TIS-620 dos-874 cp874", "cp874", "ไทย…"),
        ("gb2312 GBK x-gbk gb18030", "gb18030", "镕€😀"),
        ("ks_c_5601-1987 EUC-KR windows-949 cp949", "cp949", "똠방"),
        ("big5 x-x-big5", "big5hkscs", "繁體"),
        ("iso-8859-9 latin5", "cp1254", "“ş”"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("x-mac-cyrillic", "mac-cyrillic", "Да"),
    ],
)
def test_a_label_works_in_the_header_and_in_the_page(labels, codec, text):
    for label in labels.split():
        assert decode_page(text.encode(codec), label, is_markup=False) == text
        for declaration in (
            f'<!-- <meta charset="koi8-r"> --><style>{" " * 5000}</style><meta charset="{label}">',
            f'<meta http-equiv="Content-Type" content="text/html; charset={label}">',
            f'<?xml version="1.0" encoding="{label}"?>',
        ):
            assert decode_page((declaration + text).encode(codec), "none", is_markup=True) == declaration + text


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("", []),
        ("<p>Hi", ["Hi"]),
        ("<script>x()</script>", []),
        ("<li>a</li>" * 20_000, ["-", "a"] * 20_000),
        ("<font>a " * 5000, ["a"] * 5000),
        ("<html><body>a</body></html> b <p>c", ["a", "b", "c"]),
        ("<title>T</title><my-app>a\x01</my-app>", ["a\x01"]),
        ("<nav>menu</nav><div role=navigation>menu</div><p>a", ["a"]),
        ("<nav>contents</nav>", ["contents"]),
        ("a<nav>menu<main>b", ["a", "menu", "b"]),
        ("a <p hidden>no</p><p style='color:red; display: none'>no</p><template><h1>no</h1></template>", ["a"]),
        ("a<div role=tabpanel hidden>b</div><div hidden id='S:1'>c</div>", ["a", "b", "c"]),
        ("<svg><title>no</title><text>a</text><text>b</text></svg>", ["a", "b"]),
        ("<select><option>a<option>b</select><input value=c><input type=hidden value=no>", ["a", "b", "c"]),
        ("<select><optgroup label=a><option>b</select>", ["a", "b"]),
        ("a<nav><a href=x>menu</a><p>" + "word " * 50, ["a", "[menu](https://a.example/docs/x)", *["word"] * 50]),
        ("a<nav><script>" + "x" * 500 + "</script>" + "<a href=x>menu</a> " * 500, ["a"]),
        ("a<div><embed hidden src=a.mid><p>b</div>", ["a", "b"]),
        ("<ruby>漢<rp>(<rt>kan<rp>)</ruby>", ["漢(", "kan)"]),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>no</annotation></math>", ["frac(1", "2)"]),
    ],
    ids=range(20),
)
def test_any_html_yields_its_text(page, words):
    assert markdown(page).split() == words


def test_structure_becomes_markdown():
    page = """<base href="/v2/"><h2> Plans <a href="#plans"></a></h2>
    <p>Now <del>$9</del> <b>$5 </b>for 10<sup>3</sup> <code>a_b</code>, see <a href="a b">the
    terms</a>.<a href="x"></a><br><img alt="A chart" src="c.png"><img src="dot.png">
    <ol start=3><li><p>three<ul><li>inner</ul><li>four</ol><blockquote>said</blockquote>
    <table><tr><th>Plan<th>Term<th>Price<tr><td rowspan=2>Pro<td><p>month<p>ly<td>a|b<tr><td><td>50
    <tr><td colspan=2>Other<td>ask</table>"""
    assert markdown(page).split("\n\n") == [
        "## Plans",
        "Now ~~$9~~ **$5** for 10^(3) `a_b`, see [the terms](https://a.example/v2/a%20b).\n"
        "![A chart](https://a.example/v2/c.png)",
        "3. three",
        "  - inner\n4. four",
        "> said",
        "| Plan | Term | Price |\n|---|---|---|\n| Pro | month ly | a\\|b |\n| | | 50 |\n| Other | | ask |",
    ]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('<pre>\n\n a<br><a href="x">b</a>\r\n</pre>', "```\n\n a\nb\n```"),
        ('<pre><button>Copy</button><code class="x language-c++">a</code></pre>', "```c++\na\n```"),
        ("<pre><div>a</div><div><br></div><div>  b</div></pre>", "```\na\n\n  b\n```"),
        ('<div style="white-space: pre;"><div>a</div><br><div>  b</div></div>', "```\na\n\n  b\n```"),
        ("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
    ],
)
def test_the_markup_in_a_code_block_is_no_part_of_the_code(page, text):
    assert markdown(page) == text


HOLDERS = [
    *("<ul><li>{}</li></ul>", "<ol><li>{}</li></ol>", "<table><tr><td>{}</td></tr></table>", "<a href=x>{}</a>"),
    *(f"<{tag}>{{}}</{tag}>" for tag in ("article", "section", "aside", "header", "footer", "form", "details", "h2")),
    *(f"<{tag}>{{}}</{tag}>" for tag in ("blockquote", "b", "code", "p", "button", "noscript", "x-card")),
    *("<div>{}", "<td>{}", "<li>{}", "{}</div>"),
]


@pytest.mark.parametrize("seed", range(5))
def test_random_pages_keep_every_word_and_their_code_exactly(seed):
    chance, words, codes = random.Random(seed), [], []

    def content(depth):
        if depth and chance.random() < 0.8:
            return chance.choice(HOLDERS).format("".join(content(depth - 1) for _ in range(chance.randint(1, 3))))
        if chance.random() < 0.7:
            words.append(f"w{len(words)}é")
            return words[-1]
        codes.append("".join(chance.choices(["\n", "\n", "  ", "\t", "```", "<b>&", "|", "*é", "\xa0"], k=12)) + "x ")
        return f"<pre><code>{html.escape(codes[-1])}</code></pre>".replace("\n", chance.choice(["\n", "\r\n"]))

    text = markdown("".join(content(5) for _ in range(60)))
    assert re.findall(r"w\d+é", text) == words
    assert [code for _, code in re.findall(r"^(`{3,})\n(.*?)\n\1$", text, re.DOTALL | re.MULTILINE)] == codes


def test_thousands_of_unclosed_elements_cost_no_text_and_show_no_markup():
    row = '<div title="a > b">{0} <!-- > --><script>if (a > b) "<b>"</script></i><pre>x\n\n y</pre><span>&gt; '
    _, text = read_html("".join(row.format(number) for number in range(3000)), "https://example.com/")
    assert text == "\n".join(f"{number}\n\n```\nx\n\n y\n```\n\n>" for number in range(3000))
