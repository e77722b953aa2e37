"""A private Postgres in the data folder."""
