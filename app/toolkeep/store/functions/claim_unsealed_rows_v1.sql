-- Locks the hash chains of several tenants, and returns the rows that each one's next checkpoint is to cover.
-- It runs as its caller and sets the tenant before each one's statements, so row-level security binds them all.
CREATE FUNCTION claim_unsealed_rows_v1(tenant_ids uuid[], settled_seq bigint, rows_each int, rows_enough int)
RETURNS TABLE (
    id uuid, "time" timestamptz, type text, tenant text, tenant_id uuid, workspace text, workspace_id uuid, key_id uuid,
    session_id text, turn_id text, call_id text, parent_id uuid, tool text,
    arguments json, arguments_bytes bigint, arguments_sha256 text, arguments_truncated boolean,
    result json, result_bytes bigint, result_sha256 text, result_truncated boolean,
    call_hash text, status text, error_kind text, error json, effects json, effects_total int,
    committed boolean, dry_run boolean, replayed boolean, replay_of uuid, approval_id uuid, request_id text,
    labels json, duration_ms float8, subject text,
    seq bigint, mac bytea, is_copy boolean, head_position bigint, head_hash text
)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off AS $$
#variable_conflict use_column
DECLARE
    current_tenant uuid;
    chain_lock bigint;
    head record;
    rows_found int;
    rows_so_far int := 0;
BEGIN
    FOREACH current_tenant IN ARRAY tenant_ids LOOP
        -- The number that `lock_chain` takes: the first 8 bytes of the SHA-256 of the lock's name.
        chain_lock := ('x' || encode(sha256('audit chain'::bytea || uuid_send(current_tenant)), 'hex'))::bit(64)::bigint;
        CONTINUE WHEN NOT pg_try_advisory_xact_lock(chain_lock);
        PERFORM set_config('toolkeep.tenant', current_tenant::text, true);

        -- This statement starts after the lock was taken, so it sees what the lock's last holder committed.
        SELECT last.position, last.hash, coalesce(last.through_seq, 0) AS through_seq INTO head
        FROM tenants LEFT JOIN (
            SELECT * FROM audit_checkpoints WHERE tenant_id = current_tenant ORDER BY position DESC LIMIT 1
        ) last ON true
        WHERE tenants.tenant_id = current_tenant AND deleted_at IS NULL;
        CONTINUE WHEN NOT FOUND;

        RETURN QUERY
        SELECT id, time, type, tenant, tenant_id, workspace, workspace_id, key_id,
               session_id, turn_id, call_id, parent_id, tool,
               arguments, arguments_bytes, arguments_sha256, arguments_truncated,
               result, result_bytes, result_sha256, result_truncated,
               call_hash, status, error_kind, error, effects, effects_total,
               committed, dry_run, replayed, replay_of, approval_id, request_id, labels, duration_ms, subject,
               seq, mac,
               -- As a sum, `seq` draws Postgres to no other index than that of the IDs.
               seq > (SELECT min(same_id.seq + 0) FROM audit_events same_id WHERE same_id.id = events.id),
               head.position, head.hash
        FROM audit_events events
        WHERE tenant_id = current_tenant AND seq > head.through_seq AND seq <= settled_seq
        ORDER BY seq LIMIT rows_each;

        GET DIAGNOSTICS rows_found = ROW_COUNT;
        rows_so_far := rows_so_far + rows_found;
        EXIT WHEN rows_so_far >= rows_enough;
    END LOOP;
END
$$
