"""A long list of edits is made in one pass, and must give what one edit after another gives."""

import random

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from toolkeep.core.errors import ToolError
from toolkeep.text.document import Document
from toolkeep.text.edit_lists import EditList
from toolkeep.text.editing import Edit
from toolkeep.text.needles import Needles, NotWorthwhile


def edit_list(edits):
    return EditList(edits, False, True, lambda _: None)


def one_by_one(data, edits):
    for number, edit in enumerate(edits, 1):
        try:
            data = edit_list([edit]).apply_in_turn(Document.of(data)).data
        except ToolError as error:
            return error.info.code, f"Edit {number}"
    return data


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_edits_that_may_feed_each_other_give_what_they_give_one_by_one(ending):
    rng, outcomes = random.Random(1), set()
    for _ in range(150):
        words = [f"<\u00e9{number}>" for number in range(12)]
        data = ("".join(word + rng.choice(["", "\n", "\n"]) for word in words) + "\n").replace("\n", ending).encode()
        rng.shuffle(words)
        edits = [Edit(word, rng.choice(["", "x", "y\nz"]), rng.random() < 0.5) for word in words]
        for _ in range(rng.randrange(3)):
            at, other = rng.randrange(12), rng.choice(words)
            old = rng.choice([edits[at].old, edits[at].old[1:], edits[at].old + "\n", "x"])
            edits[at] = Edit(old, rng.choice([other + "!", other[:-1], other[1:] + "!", "<"]), edits[at].replace_all)
        try:
            outcome = edit_list(edits).apply_in_turn(Document.of(data)).data
        except ToolError as error:
            outcome = error.info.code, error.info.message.partition(" of ")[0]
        assert outcome == one_by_one(data, edits), (data, edits)
        outcomes.add(type(outcome))
    assert outcomes == {bytes, tuple}


@pytest.mark.parametrize("apply", [EditList.apply_in_turn, EditList.apply_independently])
def test_unrelated_edits_build_the_file_once(apply):
    builds = []
    data = "".join(f"key {number} = old\r\n" for number in range(300)).encode()
    edits = [Edit(f"key {number} = old\n", f"key {number} = new\n") for number in range(300)]
    applied = apply(EditList(edits, False, True, builds.append), Document.of(data))
    assert (applied.data, applied.replacements, len(builds)) == (data.replace(b"old", b"new"), 300, 1)


def test_a_failure_among_many_independent_edits_is_numbered():
    document = Document.of(b"".join(b"<%d>" % number for number in [*range(20), 7]))
    with pytest.raises(ToolError, match="Edit 8 of 20") as caught:
        edit_list([Edit(f"<{number}>", "") for number in range(20)]).apply_independently(document)
    assert caught.value.info.code == "ambiguous_match"


letters = st.sampled_from(["a", "\u00e9", "\U0001f600", "\0", "x" * 32])


@given(
    st.lists(letters | st.just("\udc80")).map("".join), st.sets(st.lists(letters, min_size=1).map("".join), min_size=1)
)
def test_one_pass_finds_what_a_search_for_each_needle_finds(text, needles):
    expected = {needle: [at for at in range(len(text)) if text.startswith(needle, at)] for needle in needles}
    try:
        found = Needles(needles).find(text)
    except NotWorthwhile:
        reject()
    assert found == {needle: starts for needle, starts in expected.items() if starts}
