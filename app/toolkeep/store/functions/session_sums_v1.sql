-- The person of a session that has rows of both. The empty text stands for several people.
CREATE FUNCTION one_subject_v1(one text, other text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN one <> other THEN '' ELSE coalesce(one, other) END
$$;

-- Sums up a range of one tenant's audit rows by session: as a whole, where `part` is empty, and for each subject in it.
-- Postgres inlines it into the statement that calls it.
CREATE FUNCTION session_sums_v1(of_tenant uuid, after_seq bigint, through_seq bigint)
RETURNS TABLE (
    tenant_id uuid, session_id text, workspace_id uuid, part text, tenant text, workspace text, subject text,
    turn_ids text[], calls bigint, errors bigint, changes bigint, started_at timestamptz, last_at timestamptz,
    last_seq bigint
)
LANGUAGE sql STABLE AS $$
    SELECT of_tenant, session_id, workspace_id, coalesce(subject_key_v1(share_of), ''), min(tenant), min(workspace),
           -- Whoever only decided on one of its calls is not the session's person.
           coalesce(share_of, one_subject_v1(
               min(subject) FILTER (WHERE type IN ('call', 'file')), max(subject) FILTER (WHERE type IN ('call', 'file'))
           )),
           array_agg(DISTINCT turn_id) FILTER (WHERE turn_id IS NOT NULL),
           count(*), count(*) FILTER (WHERE status = 'error'), count(*) FILTER (WHERE committed),
           min(time), max(time), max(seq)
    FROM (
        -- ORDER BY and OFFSET keep this to a range of the primary key, whatever the statistics say.
        SELECT *, unnest(CASE WHEN subject IS NULL THEN '{NULL}' ELSE ARRAY[NULL, subject] END) AS share_of
        FROM audit_events WHERE tenant_id = of_tenant AND seq > after_seq AND seq <= through_seq
        ORDER BY seq OFFSET 0
    ) events
    WHERE session_id IS NOT NULL AND workspace_id IS NOT NULL AND workspace IS NOT NULL
    GROUP BY session_id, workspace_id, share_of
$$
