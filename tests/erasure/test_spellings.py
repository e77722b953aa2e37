import base64
import json
from urllib.parse import quote

import pytest

from toolkeep.erasure.spellings import Spellings
from toolkeep.text.shrinking import head_and_tail

TEXT = 'Zoë "Z" Müller\n12/a Hauptstraße'
DIFF = "@@ -1 +1,2 @@\n" + "".join(f"+{line}\n" for line in TEXT.split("\n"))


def spellings_of(text):
    yield from (text.encode(codec) for codec in ("utf-8", "utf-16", "utf-16-be", "utf-32", "cp1252"))
    yield from (each.encode() for each in (text.replace("\n", "\r\n"), text.replace(" ", "\n"), quote(text)))
    yield json.dumps({"arguments": json.dumps({"content": text})}).encode()
    yield from (base64.b64encode(b"x" * before + text.encode() + b"y") for before in range(3))


@pytest.mark.parametrize(("text", "is_found"), [(TEXT, True), (TEXT.replace("12", "13"), False), (TEXT.lower(), False)])
def test_a_text_is_found_however_it_is_spelt_and_no_other_is(text, is_found):
    assert {Spellings(TEXT).are_in_content(data) for data in spellings_of(text)} == {is_found}


def test_in_diffs_listings_and_cut_excerpts():
    numbered = "".join(f"{number:6}\t{line}\n" for number, line in enumerate(TEXT.split("\n"), 9))
    cut = head_and_tail(TEXT + "." * 500, 30)
    assert all(Spellings(TEXT).are_in_json(json.dumps({"shown": each})) for each in (DIFF, numbered, cut))


def test_what_cannot_be_unpacked_is_not_called_clean():
    assert Spellings(TEXT).are_in_content(b"PK\3\4 damaged") is None


def test_the_longest_text_can_be_searched_for():
    text = "a b\n" * 4000
    assert Spellings(text).are_in_text(text.replace("\n", "\n+"))
