-- Counts the tool calls in a range of one tenant's audit rows, for each hour and each day: by tool, by kind of error
-- and by band of latency. As in usage, a call counts once, when it has ended. Other requests that were refused are
-- counted by their code. `store.audit_sifts` finds the same rows. Postgres inlines this into its caller's statement.
CREATE FUNCTION call_counts_v1(of_tenant uuid, after_seq bigint, through_seq bigint)
RETURNS TABLE (step text, start timestamptz, measure text, name text, calls bigint, errors bigint, total_ms float8)
LANGUAGE sql STABLE AS $$
    SELECT step, date_trunc(step, hour, 'UTC'), measure, name, sum(calls)::bigint, sum(errors)::bigint, sum(total_ms)
    FROM (
        SELECT date_bin('1 hour', time, '2000-01-01Z') AS hour, error_kind,
               CASE WHEN type <> 'call' THEN error->>'code' END AS refusal,
               -- Names that a model made up count as one tool, since there is no end to them.
               CASE WHEN error_kind = 'not_found' AND error->>'code' = 'unknown_tool' THEN '(unknown)'
                    ELSE tool END AS tool,
               width_bucket(duration_ms, '{0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384,
                                           32768, 65536, 131072, 262144, 524288}'::float8[]) AS band,
               count(*) AS calls, count(error_kind) AS errors, sum(duration_ms) AS total_ms
        FROM (
            -- ORDER BY and OFFSET keep this to a range of the primary key, whatever the statistics say.
            SELECT * FROM audit_events WHERE tenant_id = of_tenant AND seq > after_seq AND seq <= through_seq
            ORDER BY seq OFFSET 0
        ) events
        WHERE NOT replayed AND CASE
            WHEN type <> 'call' THEN status = 'error' AND parent_id IS NULL AND NOT dry_run
            WHEN parent_id IS NULL THEN status <> 'pending'
            ELSE status <> 'pending'
                AND (SELECT status FROM audit_events WHERE id = events.parent_id LIMIT 1) IS DISTINCT FROM 'pending'
        END
        GROUP BY 1, 2, 3, 4, 5
    ) grouped,
    (VALUES ('hour'), ('day')) steps (step),
    LATERAL (
        VALUES ('tool', tool), ('error', error_kind), ('latency', band::text), ('refusal', refusal)
    ) measures (measure, name)
    WHERE name IS NOT NULL AND (measure = 'refusal') = (refusal IS NOT NULL) GROUP BY 1, 2, 3, 4
$$
