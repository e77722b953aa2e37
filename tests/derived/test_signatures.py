"""A signature may let through a text that does not match. It must never rule out one that does."""

import hashlib
import random
import re

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple
from stringzilla import utf8_uncased_fold

from toolkeep.core.errors import ToolError
from toolkeep.core.regex import compile_regex
from toolkeep.derived.signatures import VERSION, SignatureTable, probe_for, sign
from toolkeep.text import named_secrets, secrets
from toolkeep.text.literals import AllOf
from toolkeep.text.pattern import LinePattern
from toolkeep.text.query import Query
from toolkeep.text.regex_syntax import tokens_of

WORDS = [
    "kiss",
    "\u212ai\u017fs",
    "KIß",
    "İsta",
    "i\u0307sta",
    "σοφος",
    "ΣΟΦΟΣ",
    "ﬁles",
    "files",
    "s",
    "a.b{",
    "髙橋",
    " ",
]
ATOMS = [*WORDS, *"|.*+?^$", "{0}", "{2}", "{0,1}", "+?", "(?i)", r"\Q\E", r"\Qa.b{\E", r"\b", "[sk]", r"\x73", r"\n"]
patterns = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.lists(inner, max_size=4).map("".join)
        | st.tuples(st.sampled_from(["(", "(?i:"]), inner).map(lambda pair: f"{pair[0]}{pair[1]})")
    ),
    max_leaves=6,
)
PAIRS = [(first + second).encode() for first in ["", *WORDS] for second in WORDS]
TABLE = SignatureTable(list(map(sign, PAIRS)))


def let_through(required, table=TABLE):
    everything = np.arange(len(table.gaps))
    return set((table.passing(probe, everything) if (probe := probe_for(required)) else everything).tolist())


def needs(pattern):
    return LinePattern(pattern, ignore_case=False).required


@settings(max_examples=600)
@given(patterns, st.booleans())
@example("kissx(?i)?", False)
@example("kis+files", False)
@example("(?P<e\u0301tat>kiss)", False)
def test_no_text_that_a_pattern_matches_is_ruled_out(pattern, ignore_case):
    try:
        compiled = LinePattern(pattern, ignore_case=ignore_case)
    except ToolError:
        assume(False)
    plain = compile_regex(pattern, ignore_case=ignore_case)
    assert {number for number, text in enumerate(PAIRS) if plain.search(text)} <= let_through(compiled.required)
    assert all(compiled.may_match(text) for text in PAIRS if plain.search(text))


@given(st.lists(st.sampled_from([*WORDS, "-kiss", "-files", "OR", '"s kis"', "ssfi"]), min_size=1, max_size=4))
def test_no_text_that_a_query_matches_is_ruled_out(terms):
    assume("".join(terms).strip())
    query = Query(" ".join(terms))
    assert {number for number, text in enumerate(PAIRS) if query.score("", text) is not None} <= let_through(
        query.required
    )


def test_letters_that_re2_takes_for_one_are_folded_alike():
    characters = "".join(chr(code) for code in range(0x20000) if not 0xD800 <= code < 0xE000).encode()
    cased = compile_regex(r"[\p{Lu}\p{Lt}\p{Nl}\x{24b6}-\x{24cf}]", ignore_case=True)
    letters = [characters[slice(*match.span())] for match in cased.finditer(characters)]
    text = b"".join(letters)
    assert len(letters) > 2800
    for letter in letters:
        twins = {text[slice(*each.span())] for each in compile_regex(letter.decode(), ignore_case=True).finditer(text)}
        assert len(set(map(utf8_uncased_fold, twins))) == 1, letter.decode()


@pytest.mark.parametrize(
    "pattern", ["refund", "(?i)REFUND", r"\w+fund\d*", "(refund|rebate)s?", "x?(?:refund)+", r"\brefund\b.*|rebate"]
)
def test_a_literal_rules_out_the_texts_that_lack_it(pattern):
    table = SignatureTable([sign(b"no such word here " * 20), sign(b"a Refund is due " * 20), sign(b"")])
    assert let_through(needs(pattern), table) == {1}


def test_a_large_text_is_ruled_out_though_it_holds_every_gram_somewhere():
    chance = random.Random(1)
    rows = [b"%d,%x\n" % (number, chance.getrandbits(32)) for number in range(100_000)]
    rows[10], rows[50_000] = b"quarterly_reb\n", b"_rebate_ceiling\n"
    signature = sign(text := b"".join(rows))
    table = SignatureTable([signature])
    assert let_through(needs("quarterly_rebate_ceiling"), table) == set()
    assert table.size < 0.1 * len(text)
    assert table.signatures() == [signature]
    # Literals of any length, across the end of a block.
    for length in (4, 31, 32, 33, 200):
        for start in range(65536 - length, 65537):
            assert let_through(text[start : start + length], table) == {0}


def test_deep_groups_need_no_deep_recursion():
    pattern = "(a" * 900 + ")" * 900
    assert len(tokens_of(pattern)) == 2700
    assert let_through(AllOf((needs(pattern), b"kiss")))


def test_signatures_change_only_with_their_version():
    """Stored signatures outlive the code, and the libraries, that made them. So does their note of secrets."""
    letters = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x20000)])).encode()
    made = [astuple(sign(text))[:2] for text in (letters, letters[:20_000].decode(errors="ignore").encode(), b"short")]
    rules = [
        each.pattern for each in (*vars(secrets).values(), *vars(named_secrets).values()) if type(each) is re.Pattern
    ]
    digest = hashlib.sha256(repr([made, sorted(map(repr, rules))]).encode()).hexdigest()[:12]
    assert (VERSION, digest) == (1, "a763bd1a2af6"), "Raise signatures.VERSION if the last release had this one."
