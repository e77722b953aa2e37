from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from toolkeep.core.long_text import LongText


@settings(derandomize=True)
@given(st.text('a\n\r\\nu"é😀\0', max_size=30), st.integers(1, 8))
def test_the_text_is_the_same_wherever_its_pieces_are_cut(text, size):
    with patch("toolkeep.core.long_text._PIECE_BYTES", size):
        long = LongText.of([text])
        assert str(long) == text
        assert list(long.lines()) == (text.removesuffix("\n").split("\n") if text else [])
