"""Erases a person, a label, a text, a path or a workspace from all that a tenant keeps of the past."""
