"""File versions, and what a call, a turn or a session changed."""
