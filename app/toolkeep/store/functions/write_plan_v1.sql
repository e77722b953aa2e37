-- Writes the rows of a plan that has passed check_plan_v1, under the locks that it was checked with.

CREATE FUNCTION append_audit_v1(new_rows audit_row_v1[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH event AS (
        INSERT INTO audit_events (
            id, time, type, tenant, tenant_id, workspace, workspace_id, key_id, session_id, turn_id, call_id,
            parent_id, tool, arguments, arguments_bytes, arguments_sha256, arguments_truncated, result, result_bytes,
            result_sha256, result_truncated, call_hash, status, error_kind, error, effects, effects_total, committed,
            dry_run, replayed, replay_of, approval_id, request_id, labels, duration_ms, terms, mac
        )
        SELECT * FROM unnest(new_rows) RETURNING tenant_id, time, seq, terms
    )
    INSERT INTO audit_terms (tenant_id, term, time, seq) SELECT tenant_id, unnest(terms), time, seq FROM event;
END $$;

-- Writes the files, their history and the usage. The verdict has the time, and each written path's new version.
CREATE FUNCTION write_changes_v1(plan commit_plan_v1) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    changes file_changes_v1 := plan.changes;
    moment timestamptz := clock_timestamp();
    number bigint;
    versions json;
BEGIN
    UPDATE workspaces SET head = head + 1, head_id = changes.audit_id, used_bytes = used_bytes + changes.more_bytes,
        used_files = used_files + changes.more_files, history_bytes = history_bytes + changes.superseded_bytes
    WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id RETURNING head INTO number;

    IF cardinality(changes.deleted) > 0 THEN
        -- By ctid, since `path = ANY(...)` takes quadratic time under a plan that was made on a small table.
        DELETE FROM files WHERE ctid = ANY(ARRAY(
            SELECT (SELECT ctid FROM files
                    WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND path = gone)
            FROM unnest(changes.deleted) AS gone
        ));
    END IF;

    WITH history AS (
        INSERT INTO file_versions (tenant_id, workspace_id, version, change_number, backend, by_undo, audit_id,
                                   session_id, turn_id, call_id, created_at, path, op, from_path, sha256, size,
                                   content_type, is_binary, superseded_bytes)
        SELECT plan.tenant_id, plan.workspace_id,
               1 + coalesce((SELECT version FROM file_versions
                             WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND path = new.path
                             ORDER BY version DESC LIMIT 1), 0),
               number, plan.backend, changes.by_undo, changes.audit_id, plan.session_id, changes.turn_id,
               changes.call_id, moment, new.*
        FROM unnest(changes.versions) AS new
        RETURNING tenant_id, workspace_id, path, version, sha256, size, content_type, is_binary, created_at
    ), written AS (
        INSERT INTO files (tenant_id, workspace_id, path, version, sha256, size, content_type, is_binary, updated_at)
        SELECT * FROM history WHERE sha256 IS NOT NULL
        ON CONFLICT (tenant_id, workspace_id, path) DO UPDATE SET
            version = excluded.version, sha256 = excluded.sha256, size = excluded.size,
            content_type = excluded.content_type, is_binary = excluded.is_binary, updated_at = excluded.updated_at
        RETURNING path, version
    )
    SELECT coalesce(json_object_agg(path, version), '{}') INTO versions FROM written;
    RETURN verdict_v1('committed', json_build_array(moment, versions));
END $$;

CREATE FUNCTION write_retry_record_v1(plan commit_plan_v1) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    new retry_record_v1 := plan.retry_record;
BEGIN
    IF plan.settles_record THEN
        DELETE FROM call_records
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND digest = plan.retry_digest;
    END IF;
    IF plan.retry_record IS DISTINCT FROM NULL THEN
        INSERT INTO call_records (tenant_id, workspace_id, digest, key_id, backend, result, sha256, running_until)
        VALUES (plan.tenant_id, plan.workspace_id, plan.retry_digest, plan.key_id, plan.backend, new.result,
                new.sha256, clock_timestamp() + new.running_for);
    END IF;
END $$;

CREATE FUNCTION write_approvals_v1(plan commit_plan_v1) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    request approval_request_v1;
    use approval_use_v1;
BEGIN
    FOREACH request IN ARRAY plan.approval_requests LOOP
        UPDATE approvals SET is_open = false, status = 'superseded'
        WHERE tenant_id = plan.tenant_id AND approval_id = request.supersedes AND is_open;
        INSERT INTO approvals (tenant_id, workspace_id, digest, approval_id, change_hash, status, is_open, key_id,
                               session_id, turn_id, call_id, tool, backend, preview, sha256, expires_at)
        VALUES (plan.tenant_id, plan.workspace_id, request.digest, request.id, request.change_hash, 'pending', true,
                plan.key_id, plan.session_id, request.turn_id, request.call_id, request.tool, plan.backend,
                request.preview, request.sha256, clock_timestamp() + request.valid_for);
    END LOOP;
    FOREACH use IN ARRAY plan.approval_uses LOOP
        IF use.action = 'give_back' THEN  -- Unless the same call has asked anew in the meantime.
            UPDATE approvals SET is_open = true WHERE tenant_id = plan.tenant_id AND approval_id = use.id AND NOT EXISTS (
                SELECT FROM approvals
                WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND digest = use.digest AND is_open
            );
        ELSE
            UPDATE approvals SET is_open = false, status = CASE WHEN use.action = 'expire' THEN 'expired' ELSE status END
            WHERE tenant_id = plan.tenant_id AND approval_id = use.id;
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION write_plan_v1(plan commit_plan_v1) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    verdict json;
    spending spending_v1;
BEGIN
    IF cardinality(plan.blobs) > 0 THEN
        INSERT INTO blobs (tenant_id, backend, sha256, size, content)
        SELECT plan.tenant_id, 'postgres', sha256, length(content), content FROM unnest(plan.blobs)
        ON CONFLICT DO NOTHING;
    END IF;
    IF plan.applies_changes THEN
        verdict := write_changes_v1(plan);
    END IF;
    IF plan.turn IS NOT NULL AND cardinality(plan.audit_rows) > 0 THEN
        UPDATE workspaces SET turn = NULL, turn_paths = NULL, turn_ends_at = NULL
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND turn = plan.turn;
    END IF;
    IF plan.settles_record OR plan.retry_record IS DISTINCT FROM NULL THEN
        PERFORM write_retry_record_v1(plan);
    END IF;
    IF cardinality(plan.approval_requests) + cardinality(plan.approval_uses) > 0 THEN
        PERFORM write_approvals_v1(plan);
    END IF;
    FOREACH spending IN ARRAY plan.spendings LOOP
        INSERT INTO session_budgets AS used (tenant_id, workspace_id, session_id, calls, failing_call, failures)
        VALUES (plan.tenant_id, plan.workspace_id, plan.session_id, greatest(spending.calls, 0), spending.failing_call,
                coalesce(spending.failures, 0))
        ON CONFLICT (tenant_id, workspace_id, session_id) DO UPDATE SET
            calls = used.calls + spending.calls, updated_at = now(),
            failing_call = CASE WHEN spending.failures IS NULL THEN used.failing_call ELSE spending.failing_call END,
            failures = CASE WHEN spending.failures IS NULL THEN used.failures
                            WHEN used.failing_call = spending.failing_call THEN used.failures + spending.failures
                            ELSE spending.failures END;
    END LOOP;
    IF cardinality(plan.seen) > 0 THEN
        -- A note expires by its age, so reading again renews it. Renewing it on every read would be a write each time.
        INSERT INTO session_reads (tenant_id, workspace_id, digest)
        SELECT plan.tenant_id, plan.workspace_id, seen FROM unnest(plan.seen) AS seen
        WHERE coalesce((
            SELECT created_at < now() - interval '5 minutes' FROM session_reads
            WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND digest = seen
        ), true)
        ON CONFLICT (tenant_id, workspace_id, digest) DO UPDATE SET created_at = excluded.created_at;
    END IF;
    IF cardinality(plan.audit_rows) > 0 THEN
        PERFORM append_audit_v1(plan.audit_rows);
    END IF;
    RETURN verdict;
END $$;
