"""Reads documents that came from outside. Their parsers run in confined processes, never in the service's.

The service calls `reading.py`, which gets a process from `workers.py`. `launcher.py` forks that process, `worker.py` is
what it runs, and only it uses `parsers/`.
"""
