"""Runs a batch or a file transfer: check, run, commit, audit."""
