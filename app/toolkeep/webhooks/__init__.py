"""Tells a host what has happened in a tenant, by signed POSTs to the tenant's webhooks."""
