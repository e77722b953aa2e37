"""Deferred tools are offered but not listed. A model finds them with `search_tools`, and runs them with `call_tool`."""
