"""Tenants, workspaces and keys, and who may reach what."""
