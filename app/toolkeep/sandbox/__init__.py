"""Runs callers' scripts in child processes. `pool` is the service's side, and `worker` the child's."""
