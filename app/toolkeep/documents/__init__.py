"""Reads documents that came from outside. Their parsers run in confined processes, never in the service's."""
