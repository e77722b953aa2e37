-- The two functions that the call path calls. Each serves many tenants in one round trip. It switches to `app_role` if
-- one is given, and sets the tenant for each item, so row-level security binds every statement.
--
-- All their queries go by index. The planner settings keep a plan that was cached while a table was small from
-- scanning it once it has grown, and spare Postgres from planning each statement afresh.

-- Gives a verdict for each plan, in order. NULL means committed. A plan is checked before any of it is written, so one
-- that is refused leaves the others as they are.
--
-- `alone` is for one plan in a transaction of its own, which may wait for locks. Plans that share a round trip get the
-- verdict `busy` instead, and an unforeseen wait ends the round after `lock_timeout_ms`.
--
-- `audit_rows` has the plans' audit rows, in the plans' order.
CREATE FUNCTION commit_plans_v1(
    plans commit_plan_v1[], audit_rows audit_row_v1[], app_role text, alone boolean, lock_timeout_ms integer
) RETURNS json[] LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    plan commit_plan_v1;
    verdict json;
    verdicts json[] := '{}';
    logged_as text;  -- The plan's tenant, unless the plan is refused.
    row_tenants text[] := '{}';
    done text;  -- Assigning a function's result is much quicker than PERFORM.
BEGIN
    done := set_config('lock_timeout', lock_timeout_ms::text, true);
    IF app_role IS NOT NULL THEN
        done := set_config('role', app_role, true);
    END IF;
    -- A purge waits for the transactions that hold this lock, so a plan that finds its tenant alive with the lock in
    -- hand leaves no row behind. The log's feed waits for them too, so a plan that may be slow takes it last, with its
    -- insert, and checks its grant once more.
    IF NOT alone THEN
        LOCK TABLE audit_events IN ROW EXCLUSIVE MODE;
    END IF;
    FOREACH plan IN ARRAY plans LOOP
        logged_as := set_config('toolkeep.tenant', plan.tenant_id::text, true);
        verdict := CASE WHEN lock_plan_v1(plan, alone) THEN check_plan_v1(plan) ELSE verdict_v1('busy', NULL::text) END;
        IF verdict IS NULL THEN
            verdict := write_plan_v1(plan);
        ELSE
            logged_as := NULL;
        END IF;
        verdicts := array_append(verdicts, verdict);
        row_tenants := row_tenants || array_fill(logged_as, ARRAY[plan.audit_events]);
    END LOOP;
    IF cardinality(array_remove(row_tenants, NULL)) > 0 THEN
        done := append_audit_v1(audit_rows, row_tenants);
    END IF;
    IF alone AND logged_as IS NOT NULL AND check_grant_v1(plan) IS NOT NULL THEN
        RAISE 'the grant changed during the commit' USING ERRCODE = 'serialization_failure';
    END IF;
    RETURN verdicts;
END $$;

-- A question about a workspace: with `session_id`, what a session has seen of a file; otherwise with `path`, that
-- file's row; otherwise the workspace's latest change. `store/files.py` explains them.
CREATE TYPE lookup_v1 AS (tenant_id uuid, workspace_id uuid, path text, version bigint, session_id text, subject text);

CREATE TYPE found_v1 AS (
    path text, sha256 bytea, size bigint, content_type text, is_binary boolean, version bigint, updated_at timestamptz,
    executable_bit boolean, has_shebang boolean, head_id uuid, has_seen text
);

CREATE FUNCTION has_seen_v1(asked lookup_v1) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    past record;
    content bytea;
    flipped boolean;
    session text := session_key_v1(asked.session_id, asked.subject);
BEGIN
    FOR past IN
        SELECT version, sha256, session_id, subject, (executable_bit <> has_shebang) IS TRUE AS is_flipped
        FROM file_versions
        WHERE tenant_id = asked.tenant_id AND workspace_id = asked.workspace_id AND path = asked.path
          AND version <= asked.version ORDER BY version DESC LIMIT 16
    LOOP
        content := coalesce(content, past.sha256);
        flipped := coalesce(flipped, past.is_flipped);
        EXIT WHEN past.sha256 IS DISTINCT FROM content OR past.is_flipped <> flipped;
        IF session_key_v1(past.session_id, past.subject) = session OR EXISTS (
            SELECT FROM session_reads WHERE tenant_id = asked.tenant_id AND workspace_id = asked.workspace_id
              AND digest = seen_digest_v1(session, asked.path, past.version)
        ) THEN
            RETURN 'this_version';
        END IF;
    END LOOP;
    PERFORM FROM session_reads WHERE tenant_id = asked.tenant_id AND workspace_id = asked.workspace_id
      AND digest = seen_digest_v1(session, asked.path, 0);
    RETURN CASE WHEN FOUND THEN 'another_version' ELSE 'nothing' END;
END $$;

CREATE FUNCTION look_up_v1(lookups lookup_v1[], app_role text) RETURNS SETOF found_v1 LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    asked lookup_v1;
    answer found_v1;
    done text;
BEGIN
    IF app_role IS NOT NULL THEN
        done := set_config('role', app_role, true);
    END IF;
    FOREACH asked IN ARRAY lookups LOOP
        done := set_config('toolkeep.tenant', asked.tenant_id::text, true);
        answer := NULL;
        IF asked.session_id IS NOT NULL THEN
            answer.has_seen := has_seen_v1(asked);
        ELSIF asked.path IS NOT NULL THEN
            SELECT path, sha256, size, content_type, is_binary, version, updated_at, executable_bit, has_shebang,
                   NULL, NULL INTO answer FROM files
            WHERE tenant_id = asked.tenant_id AND workspace_id = asked.workspace_id AND path = asked.path;
        ELSE
            SELECT head, head_id INTO answer.version, answer.head_id FROM workspaces
            WHERE tenant_id = asked.tenant_id AND workspace_id = asked.workspace_id;
        END IF;
        RETURN NEXT answer;
    END LOOP;
END $$;
