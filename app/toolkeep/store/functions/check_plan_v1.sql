-- Checks a plan's assumptions. Each check_ function returns a verdict as JSON, or NULL if it has no objection.
--
-- Rows are found by their whole primary key, and other conditions are tested afterwards. A condition such as
-- `deleted_at IS NULL` in a WHERE clause would let a plan made on small tables walk a partial index instead.

-- Changes whenever anything that a grant was built from changes. `key_version` is the key's xmin.
CREATE FUNCTION grant_stamp_v1(tenant tenants, key_version xid, workspace_revision bigint) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT concat(workspace_revision, '/', key_version, '/', tenant.calls_per_second, '/', tenant.concurrent_calls, '/',
                  tenant.max_stored_bytes, '/', tenant.audit_payloads, '/', tenant.providers_revision)
$$;

-- Stands for a subject in the key of a row, in few bytes.
CREATE FUNCTION subject_key_v1(subject text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT left(encode(sha256(convert_to(subject, 'UTF8')), 'hex'), 32)
$$;

-- Two people who choose the same session ID share neither its budgets nor what it has read.
CREATE FUNCTION session_key_v1(session_id text, subject text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT coalesce(subject_key_v1(subject) || session_id, session_id)
$$;

-- A lease ends at its time, or with its key.
CREATE FUNCTION leases_in_force_v1(tenant uuid, workspace uuid, moment timestamptz) RETURNS SETOF leases
LANGUAGE sql STABLE AS $$
    SELECT * FROM leases AS lease
    WHERE tenant_id = tenant AND workspace_id = workspace AND expires_at > moment AND (
        SELECT revoked_at IS NOT NULL OR expires_at <= moment FROM api_keys
        WHERE tenant_id = tenant AND key_id = lease.key_id
    ) IS NOT TRUE
$$;

CREATE FUNCTION verdict_v1(kind text, detail anyelement) RETURNS json LANGUAGE sql STABLE AS $$
    SELECT json_build_array(kind, detail)
$$;

-- Takes the plan's locks. False means that one is taken, and that the plan may not wait for it.
CREATE FUNCTION lock_plan_v1(plan commit_plan_v1, may_wait boolean) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    name bigint;
BEGIN
    IF plan.applies_changes OR plan.reservation IS DISTINCT FROM NULL THEN
        IF may_wait THEN
            PERFORM FROM workspaces WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id
            FOR NO KEY UPDATE;
        ELSE
            PERFORM FROM workspaces WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id
            FOR NO KEY UPDATE SKIP LOCKED;
            IF NOT FOUND THEN
                RETURN false;
            END IF;
        END IF;
    END IF;
    FOREACH name IN ARRAY plan.locks LOOP
        IF may_wait THEN
            PERFORM pg_advisory_xact_lock(name);
        ELSIF NOT pg_try_advisory_xact_lock(name) THEN
            RETURN false;
        END IF;
    END LOOP;
    RETURN true;
END $$;

-- The tenant, the key and the workspace still exist, and are as the plan's grant has them.
CREATE FUNCTION check_grant_v1(plan commit_plan_v1) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    current record;
BEGIN
    SELECT t.deleted_at IS NULL AS has_tenant, t.suspended,
           k.key_id IS NULL OR k.revoked_at IS NOT NULL OR k.expires_at <= clock_timestamp() AS key_lapsed,
           plan.workspace_id IS NULL OR w.workspace_id IS NOT NULL AND w.deleted_at IS NULL AS has_workspace,
           grant_stamp_v1(t, k.xmin, w.revision) AS stamp, w.has_mounts
    INTO current FROM tenants AS t
    LEFT JOIN api_keys AS k ON k.tenant_id = plan.tenant_id AND k.key_id = plan.key_id
    LEFT JOIN workspaces AS w ON w.tenant_id = plan.tenant_id AND w.workspace_id = plan.workspace_id
    WHERE t.tenant_id = plan.tenant_id;
    IF current.has_mounts THEN
        current.stamp := current.stamp || sources_stamp_v1(plan.tenant_id, plan.workspace_id);
    END IF;

    RETURN CASE
        WHEN current.has_tenant IS NOT TRUE THEN verdict_v1('access_ended', 'tenant_deleted'::text)
        WHEN plan.grant_stamp IS NULL THEN NULL
        WHEN plan.key_id IS NOT NULL AND current.key_lapsed THEN verdict_v1('access_ended', 'key_lapsed'::text)
        WHEN plan.key_id IS NOT NULL AND current.suspended THEN verdict_v1('access_ended', 'tenant_suspended'::text)
        WHEN NOT current.has_workspace THEN verdict_v1('access_ended', 'workspace_deleted'::text)
        WHEN current.stamp <> plan.grant_stamp THEN verdict_v1('grant_changed', NULL::text)
    END;
END $$;

-- The approvals are as the plan found them: none is open for a new request, and one that is used is still open.
CREATE FUNCTION approvals_hold_v1(plan commit_plan_v1) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    request approval_request_v1;
    used approval_use_v1;
    existing record;
BEGIN
    FOREACH request IN ARRAY plan.approval_requests LOOP
        SELECT approval_id, status INTO existing FROM approvals
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND digest = request.digest AND is_open
        FOR UPDATE;
        IF FOUND AND (existing.approval_id IS DISTINCT FROM request.supersedes OR existing.status = 'denied') THEN
            RETURN false;
        END IF;
    END LOOP;
    FOREACH used IN ARRAY plan.approval_uses LOOP
        IF used.action <> 'give_back' AND (
            SELECT is_open FROM approvals WHERE tenant_id = plan.tenant_id AND approval_id = used.id FOR UPDATE
        ) IS NOT TRUE THEN
            RETURN false;
        END IF;
    END LOOP;
    RETURN true;
END $$;

-- A stored name that the changes would make both a file and a folder, or NULL.
CREATE FUNCTION find_clash_v1(plan commit_plan_v1) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    clash text;
BEGIN
    -- A new file's name is a folder if more files lie inside it than the plan deletes. "0" follows "/" in ASCII.
    SELECT created.path INTO clash FROM unnest((plan.changes).created) AS created, LATERAL (
        SELECT FROM files WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id
          AND path > created.path || '/' AND path < created.path || '0' OFFSET created.deleted_inside LIMIT 1
    ) AS inside LIMIT 1;
    IF FOUND THEN
        RETURN clash;
    END IF;
    -- A new file's folder must not be, or lie under, a file. Looking up every ancestor of deep paths would be slow,
    -- and only one can be a file: the first that is not also a folder of the stored path just before it in order.
    SELECT file.path INTO clash FROM unnest((plan.changes).folders) AS folder, string_to_array(folder, '/') AS steps,
    LATERAL (
        SELECT trim_array(string_to_array(path, '/'), 1) AS steps FROM files
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND path <= folder
        ORDER BY path DESC LIMIT 1
    ) AS previous,
    LATERAL (
        SELECT array_to_string(steps.steps[1:min(depth)], '/') AS path
        FROM unnest(steps.steps, previous.steps) WITH ORDINALITY AS pair (ours, theirs, depth)
        WHERE ours IS DISTINCT FROM theirs
    ) AS suspect,
    LATERAL (
        SELECT path FROM files
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND path = suspect.path LIMIT 1
    ) AS file
    EXCEPT SELECT unnest((plan.changes).deleted) LIMIT 1;
    RETURN clash;
END $$;

-- No name clashes, and there is room. What is over a limit can still shrink.
CREATE FUNCTION check_changes_v1(plan commit_plan_v1, workspace workspaces) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    changes file_changes_v1 := plan.changes;
    clash text;
    most bigint;
BEGIN
    IF cardinality(changes.created) > 0 THEN
        clash := find_clash_v1(plan);
        IF clash IS NOT NULL THEN
            RETURN verdict_v1('path_clash', clash);
        END IF;
    END IF;
    IF changes.more_bytes > 0 AND workspace.used_bytes + changes.more_bytes > workspace.max_bytes THEN
        RETURN verdict_v1('over_quota', json_build_array('bytes', workspace.max_bytes));
    END IF;
    IF changes.more_files > 0 AND workspace.used_files + changes.more_files > workspace.max_files THEN
        RETURN verdict_v1('over_quota', json_build_array('files', workspace.max_files));
    END IF;
    IF changes.more_stored_bytes > 0 THEN
        SELECT max_stored_bytes INTO most FROM tenants WHERE tenant_id = plan.tenant_id;
        IF most < changes.more_stored_bytes + (
            SELECT sum(used_bytes + history_bytes) FROM workspaces
            WHERE tenant_id = plan.tenant_id AND deleted_at IS NULL
        ) THEN
            RETURN verdict_v1('over_quota', json_build_array('stored_bytes', most));
        END IF;
    END IF;
    RETURN NULL;
END $$;

-- The plan keeps losing to other writers, so they wait while it is made again. A workspace has one reservation.
CREATE FUNCTION reserve_v1(plan commit_plan_v1) RETURNS void LANGUAGE sql AS $$
    UPDATE workspaces SET reserved_by = (plan.reservation).id,
        reserved_until = clock_timestamp() + (plan.reservation).lasts,
        reserved_paths = CASE WHEN cardinality(plan.files) <= 32 THEN ARRAY(SELECT path FROM unnest(plan.files)) END
    WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id
      AND (reserved_by IS NULL OR reserved_by = (plan.reservation).id OR reserved_until <= clock_timestamp())
$$;

CREATE FUNCTION check_plan_v1(plan commit_plan_v1) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    verdict json := check_grant_v1(plan);
    workspace workspaces;
    lease_ends timestamptz;
    assumed assumed_file_v1;
    stored_in uuid;
    stored_version bigint;
    stored_sha256 bytea;
    calls bigint;
BEGIN
    IF verdict IS NOT NULL OR plan.grant_stamp IS NULL THEN
        RETURN verdict;
    END IF;

    IF plan.retry_digest IS NOT NULL THEN
        PERFORM FROM call_records
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND digest = plan.retry_digest;
        IF FOUND THEN
            RETURN verdict_v1('replay', NULL::text);
        END IF;
    END IF;

    IF plan.lease_access IS NOT NULL THEN
        PERFORM FROM leases WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id;  -- Seldom any.
        IF FOUND THEN
            SELECT max(expires_at) INTO lease_ends FROM leases_in_force_v1(plan.tenant_id, plan.workspace_id, now())
            WHERE 'write' IN (access, plan.lease_access)
              AND (session_id, key_id, subject) IS DISTINCT FROM (plan.session_id, plan.key_id, plan.subject);
        END IF;
        IF lease_ends IS NOT NULL THEN
            RETURN verdict_v1('leased', greatest(1, ceil(extract(epoch FROM lease_ends - clock_timestamp()))));
        END IF;
    END IF;

    IF plan.changes IS DISTINCT FROM NULL THEN
        SELECT * INTO workspace FROM workspaces WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id;
        IF workspace.reserved_until > clock_timestamp()
           AND workspace.reserved_by IS DISTINCT FROM (plan.reservation).id THEN
            PERFORM FROM unnest((plan.changes).versions) AS written
            WHERE workspace.reserved_paths IS NULL OR written.path = ANY(workspace.reserved_paths) LIMIT 1;
            IF FOUND THEN
                RETURN verdict_v1('busy', NULL::text);
            END IF;
        END IF;
    END IF;

    FOREACH assumed IN ARRAY plan.files LOOP
        -- Apart from the query: under row-level security, Postgres uses no index for a condition with a coalesce in it.
        stored_in := coalesce(assumed.source_id, plan.workspace_id);
        SELECT version, sha256 INTO stored_version, stored_sha256 FROM files
        WHERE tenant_id = plan.tenant_id AND workspace_id = stored_in AND path = assumed.path;
        IF stored_version IS DISTINCT FROM assumed.version OR stored_sha256 IS DISTINCT FROM assumed.sha256 THEN
            IF plan.reservation IS DISTINCT FROM NULL THEN
                PERFORM reserve_v1(plan);
            END IF;
            RETURN verdict_v1('file_changed', assumed.path);
        END IF;
    END LOOP;

    IF cardinality(plan.approval_requests) + cardinality(plan.approval_uses) > 0 AND NOT approvals_hold_v1(plan) THEN
        RETURN verdict_v1('overtaken', NULL::text);
    END IF;

    IF plan.max_calls IS NOT NULL THEN
        calls := (SELECT sum(spending.calls) FROM unnest(plan.spendings) AS spending);
        IF calls > 0 AND plan.max_calls < calls + coalesce((
            SELECT used.calls FROM session_budgets AS used
            WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id
              AND session_id = session_key_v1(plan.session_id, plan.subject)
        ), 0) THEN
            RETURN verdict_v1('overtaken', NULL::text);
        END IF;
    END IF;

    IF plan.changes IS DISTINCT FROM NULL THEN
        RETURN check_changes_v1(plan, workspace);
    END IF;
    RETURN NULL;
END $$;
