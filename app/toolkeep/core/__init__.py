"""IDs, paths, policy and errors. No I/O."""
