"""Background work. Replicas share it out through Postgres."""
