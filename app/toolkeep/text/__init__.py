"""Decoding, paging, matching and editing, as pure functions."""
