"""Toolkeep runs the tool calls of hosted LLM agents as audited transactions."""

__version__ = "0.1.0"
