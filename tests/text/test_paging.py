import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkeep.core.errors import ToolError
from toolkeep.text.paging import ends_in_cut_notice, read_page

pieces = st.tuples(st.text('a"\\\t\r\x01\x0c\u00e9\u2028\U0001f600', min_size=1, max_size=3), st.integers(1, 90))
lines = st.lists(pieces, max_size=3).map(lambda runs: "".join(piece * times for piece, times in runs))


@given(st.lists(lines, max_size=8), st.booleans(), st.integers(1, 5), st.integers(80, 400))
def test_following_the_pages_yields_every_byte_once(wanted, final_newline, limit, budget):
    text = "".join(f"{line}\n" for line in wanted)
    if not final_newline and wanted and wanted[-1]:
        text = text[:-1]
    got, resume = {}, (1, 1)
    while resume:
        page = read_page(text.encode(), offset=resume[0], column=resume[1], limit=limit, budget=budget)
        assert len(json.dumps(page.content, ensure_ascii=False).encode()) <= budget
        assert page.total_lines == len(wanted)
        assert page.resume is None or page.resume > resume
        content, resume = page.content, page.resume
        assert ends_in_cut_notice(content) == bool(resume and resume[1] > 1)
        rows = re.sub(r" \[line cut: [^]]*\]\Z", "", content).split("\n") if content else []
        assert len(rows) <= limit
        for row in rows:
            number, line = row.split("\t", 1)
            got[int(number)] = got.get(int(number), "") + line
    assert got == dict(enumerate(wanted, 1))


@pytest.mark.parametrize("offset", [1, 9362, 9363, 9364, 50_000])
def test_an_offset_deep_in_a_large_file(offset):
    text = b"".join(b"%06d\n" % number for number in range(1, 50_001))
    assert read_page(text, offset=offset, column=1, limit=1, budget=100).content == f"{offset}\t{offset:06}"


@pytest.mark.parametrize(
    ("offset", "column", "says"),
    [(3, 1, "has 2 lines"), (1, 5, "has 4 bytes"), (1, 3, "starts at column 2"), (10**30, 1, "has 2 lines")],
)
def test_a_position_that_does_not_exist_gives_the_real_one(offset, column, says):
    with pytest.raises(ToolError, match=says):
        read_page("a\u00e9b\nc\n".encode(), offset=offset, column=column, limit=1, budget=100)
