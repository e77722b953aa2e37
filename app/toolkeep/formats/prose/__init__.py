"""Finds the calls that a model wrote into the text of its reply. `reader.py` is the place to start."""

from toolkeep.formats.prose.reader import find_calls

__all__ = ["find_calls"]
