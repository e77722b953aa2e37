-- Stores checkpoints of several tenants, given as a JSON array of rows of `audit_checkpoints`, and adds the audit rows
-- that each covers to its tenant's sums. The caller holds the chains' locks, from `claim_unsealed_rows_v1`.
-- It runs as its caller and sets the tenant before each one's statements, so row-level security binds them all.
CREATE FUNCTION add_checkpoints_v1(checkpoints json) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off AS $$
DECLARE
    added audit_checkpoints;
    after_seq bigint;
BEGIN
    FOR added IN SELECT * FROM json_populate_recordset(NULL::audit_checkpoints, checkpoints) LOOP
        PERFORM set_config('toolkeep.tenant', added.tenant_id::text, true);
        after_seq := coalesce(
            (SELECT through_seq FROM audit_checkpoints WHERE tenant_id = added.tenant_id ORDER BY position DESC LIMIT 1),
            0
        );
        INSERT INTO audit_checkpoints VALUES (added.*);

        WITH sums AS (
            SELECT * FROM session_sums_v1(added.tenant_id, after_seq, added.through_seq)
        ), new_turns AS (
            INSERT INTO audit_turns (tenant_id, session_id, workspace_id, part, turn_id)
            SELECT tenant_id, session_id, workspace_id, part, unnest(turn_ids) FROM sums
            ON CONFLICT DO NOTHING RETURNING session_id, workspace_id, part
        )
        INSERT INTO audit_sessions AS stored (
            tenant_id, session_id, workspace_id, part, tenant, workspace, subject,
            turns, calls, errors, changes, started_at, last_at, last_seq
        )
        -- A full join, though every new turn has its session, since Postgres never runs one as a nested loop.
        SELECT tenant_id, session_id, workspace_id, part, tenant, workspace, subject,
               coalesce(turns, 0), calls, errors, changes, started_at, last_at, last_seq
        FROM sums FULL JOIN (
            SELECT session_id, workspace_id, part, count(*) AS turns FROM new_turns GROUP BY 1, 2, 3
        ) counted USING (session_id, workspace_id, part)
        ON CONFLICT (tenant_id, session_id, workspace_id, part) DO UPDATE SET
            subject = one_subject_v1(stored.subject, excluded.subject),
            turns = stored.turns + excluded.turns, calls = stored.calls + excluded.calls,
            errors = stored.errors + excluded.errors, changes = stored.changes + excluded.changes,
            started_at = least(stored.started_at, excluded.started_at),
            last_at = greatest(stored.last_at, excluded.last_at), last_seq = excluded.last_seq;

        INSERT INTO audit_counts AS stored (tenant_id, step, start, measure, name, calls, errors, total_ms)
        SELECT added.tenant_id, * FROM call_counts_v1(added.tenant_id, after_seq, added.through_seq)
        ON CONFLICT (tenant_id, step, start, measure, name) DO UPDATE SET
            calls = stored.calls + excluded.calls, errors = stored.errors + excluded.errors,
            total_ms = stored.total_ms + excluded.total_ms;
    END LOOP;
END
$$
