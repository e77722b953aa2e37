"""SQL for the rows that the sums do not hold yet. In one statement with the sums, each row counts exactly once."""

SEALED_THROUGH = """coalesce(
    (SELECT through_seq FROM audit_checkpoints WHERE tenant_id = t.tenant_id ORDER BY position DESC LIMIT 1), 0
)"""
"""For the row `t` of `tenants`."""

BEING_SEALED = "(SELECT * FROM audit_events WHERE tenant_id = $1 AND seq > $2 AND seq <= $3)"

# OFFSET keeps the inner queries from being flattened, so that this stays one range of the key for each tenant.
UNSEALED = f"""(
    SELECT e.* FROM tenants t,
    LATERAL (SELECT {SEALED_THROUGH} AS seq OFFSET 0) sealed,
    LATERAL (SELECT * FROM audit_events WHERE tenant_id = t.tenant_id AND seq > sealed.seq ORDER BY seq OFFSET 0) e
    WHERE $1::uuid IS NULL OR t.tenant_id = $1
)"""
"""Of the tenant `$1`, or of all if that is null."""
