"""A tenant's export and import."""
