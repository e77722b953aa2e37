from hypothesis import given
from hypothesis import strategies as st

from toolkeep.core.json_values import json_size
from toolkeep.text.shrinking import leading, shrink

strings = st.tuples(st.text('a"\n\u00e9\U0001f600', max_size=3), st.integers(0, 500)).map(
    lambda pair: pair[0] * pair[1]
)
values = st.recursive(
    strings | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=20) | st.dictionaries(st.text("ab", max_size=3), inner),
)


@given(values, st.integers(100, 2000))
def test_any_value_fits_and_one_that_fitted_is_untouched(value, budget):
    small = shrink(value, budget)
    assert json_size(small) <= budget
    assert (small == value) == (json_size(value) <= budget)


def test_a_long_string_keeps_its_ends_and_its_neighbours():
    small = shrink({"path": "a.txt", "text": "HEAD" + "x" * 9000 + "TAIL"}, 300)
    assert small["path"] == "a.txt"
    assert small["text"].startswith("HEAD")
    assert small["text"].endswith("TAIL")
    assert "characters left out" in small["text"]


@given(st.lists(strings, max_size=6), st.integers(2, 2000))
def test_leading_takes_as_many_items_as_fit(items, budget):
    kept = leading(items, budget)
    assert kept == items[: len(kept)]
    assert json_size(kept) <= budget
    assert kept == items or json_size(items[: len(kept) + 1]) > budget
