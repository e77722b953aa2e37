import json

from hypothesis import given
from hypothesis import strategies as st

from toolkeep.core.json_values import canonical_json, first_fault

TEXT = st.text(st.characters(max_codepoint=0x7F)) | st.text(st.sampled_from('a"\\/\n\x7f\xe9\ud800\U0001f600'))
SCALARS = st.none() | st.booleans() | st.integers() | st.sampled_from([2**63, -(2**70), 1e16, 0.5]) | TEXT
OBJECTS = st.dictionaries(TEXT, SCALARS | st.lists(SCALARS, max_size=2), max_size=4)


@given(SCALARS | OBJECTS | st.lists(SCALARS | OBJECTS, max_size=3) | st.tuples(TEXT, st.none()))
def test_canonical_json_has_the_one_spelling_that_stored_hashes_were_made_from(value):
    assert canonical_json(value) == json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


@given(OBJECTS)
def test_half_a_surrogate_pair_is_a_fault_wherever_it_is(value):
    assert bool(first_fault(value)) == ("\ud800" in json.dumps(value, ensure_ascii=False))
