"""Tables, migrations and tenant-bound transactions."""
