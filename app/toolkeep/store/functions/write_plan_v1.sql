-- Writes the rows of a plan that has passed check_plan_v1, under the locks that it was checked with.

-- Inserts each row as the tenant that has the same place in `tenants`, or leaves it out if that is NULL.
-- Starting this statement costs more than inserting a row, so all the plans of a round share it. It takes one row at a
-- time through both tables, so row-level security holds each row and its terms against that row's own setting.
CREATE FUNCTION append_audit_v1(new_rows audit_row_v1[], tenants text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH event AS (
        INSERT INTO audit_events (
            id, time, type, tenant, tenant_id, workspace, workspace_id, key_id, session_id, turn_id, call_id,
            parent_id, tool, arguments, arguments_bytes, arguments_sha256, arguments_truncated, result, result_bytes,
            result_sha256, result_truncated, call_hash, status, error_kind, error, effects, effects_total, committed,
            dry_run, replayed, replay_of, approval_id, request_id, labels, duration_ms, subject, terms, mac
        )
        SELECT (each).* FROM (SELECT unnest(new_rows) AS each, unnest(tenants) AS tenant) AS paired
        WHERE CASE WHEN tenant IS NOT NULL THEN set_config('toolkeep.tenant', tenant, true) END IS NOT NULL
        RETURNING tenant_id, time, seq, terms
    )
    INSERT INTO audit_terms (tenant_id, term, time, seq) SELECT tenant_id, unnest(terms), time, seq FROM event;
END $$;

-- Writes the files, their history and the usage. The verdict has the time, and each written path's new version.
CREATE FUNCTION write_changes_v1(plan commit_plan_v1) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    changes file_changes_v1 := plan.changes;
    moment timestamptz := clock_timestamp();
    new_head bigint;
    versions json;
BEGIN
    UPDATE workspaces SET head = head + 1, head_id = changes.audit_id, used_bytes = used_bytes + changes.more_bytes,
        used_files = used_files + changes.more_files, history_bytes = history_bytes + changes.superseded_bytes
    WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id RETURNING head INTO new_head;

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
                                   session_id, turn_id, call_id, subject, created_at, path, op, superseded_bytes,
                                   from_path, sha256, size, content_type, is_binary, executable_bit, has_shebang)
        SELECT plan.tenant_id, plan.workspace_id,
               1 + coalesce((SELECT version FROM file_versions
                             WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND path = each.path
                             ORDER BY version DESC LIMIT 1), 0),
               new_head, plan.backend, changes.by_undo, changes.audit_id, plan.session_id, changes.turn_id,
               changes.call_id, plan.subject,
               moment + (row_number() OVER () - 1) * changes.dated_in_order::int * interval '1 microsecond', each.*
        FROM unnest(changes.versions) AS each
        RETURNING tenant_id, workspace_id, path, version, sha256, size, content_type, is_binary, created_at,
                  executable_bit, has_shebang
    ), written AS (
        INSERT INTO files (tenant_id, workspace_id, path, version, sha256, size, content_type, is_binary, updated_at,
                           executable_bit, has_shebang)
        SELECT * FROM history WHERE sha256 IS NOT NULL
        ON CONFLICT (tenant_id, workspace_id, path) DO UPDATE SET
            version = excluded.version, sha256 = excluded.sha256, size = excluded.size,
            content_type = excluded.content_type, is_binary = excluded.is_binary, updated_at = excluded.updated_at,
            executable_bit = excluded.executable_bit, has_shebang = excluded.has_shebang
        RETURNING path, version
    )
    SELECT coalesce(json_object_agg(path, version), '{}') INTO versions FROM written;
    RETURN verdict_v1('committed', json_build_array(moment, versions));
END $$;

CREATE FUNCTION write_retry_record_v1(plan commit_plan_v1) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF plan.settles_record THEN
        DELETE FROM call_records
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND digest = plan.retry_digest;
    END IF;
    IF plan.retry_record IS DISTINCT FROM NULL THEN
        INSERT INTO call_records (tenant_id, workspace_id, digest, key_id, subject, backend, result, sha256,
                                  running_until)
        VALUES (plan.tenant_id, plan.workspace_id, plan.retry_digest, plan.key_id, plan.subject, plan.backend,
                (plan.retry_record).result, (plan.retry_record).sha256,
                clock_timestamp() + (plan.retry_record).running_for);
    END IF;
END $$;

CREATE FUNCTION write_approvals_v1(plan commit_plan_v1) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    request approval_request_v1;
    used approval_use_v1;
BEGIN
    FOREACH request IN ARRAY plan.approval_requests LOOP
        UPDATE approvals SET is_open = false, status = 'superseded'
        WHERE tenant_id = plan.tenant_id AND approval_id = request.supersedes AND is_open;
        INSERT INTO approvals (tenant_id, workspace_id, digest, approval_id, change_hash, status, is_open, key_id,
                               subject, session_id, turn_id, call_id, tool, backend, preview, sha256, run_sha256,
                               expires_at)
        VALUES (plan.tenant_id, plan.workspace_id, request.digest, request.id, request.change_hash, 'pending', true,
                plan.key_id, plan.subject, plan.session_id, request.turn_id, request.call_id, request.tool,
                plan.backend, request.preview, request.sha256, request.run_sha256,
                clock_timestamp() + request.valid_for);
        INSERT INTO held_blobs (tenant_id, workspace_id, approval_id, backend, sha256)
        SELECT plan.tenant_id, plan.workspace_id, request.id, plan.backend, unnest(request.held_blobs);
    END LOOP;
    FOREACH used IN ARRAY plan.approval_uses LOOP
        IF used.action = 'give_back' THEN  -- Unless the same call has asked anew in the meantime.
            UPDATE approvals SET is_open = true
            WHERE tenant_id = plan.tenant_id AND approval_id = used.id AND NOT EXISTS (
                SELECT FROM approvals
                WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id
                  AND digest = used.digest AND is_open
            );
        ELSE
            UPDATE approvals
            SET is_open = false, status = CASE WHEN used.action = 'expire' THEN 'expired' ELSE status END
            WHERE tenant_id = plan.tenant_id AND approval_id = used.id;
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION write_spendings_v1(plan commit_plan_v1) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    spending spending_v1;
BEGIN
    FOREACH spending IN ARRAY plan.spendings LOOP
        INSERT INTO session_budgets AS used (tenant_id, workspace_id, session_id, calls, failing_call, failures)
        VALUES (plan.tenant_id, plan.workspace_id, session_key_v1(plan.session_id, plan.subject),
                greatest(spending.calls, 0), spending.latest_call, CASE WHEN spending.has_failed THEN 1 ELSE 0 END)
        ON CONFLICT (tenant_id, workspace_id, session_id) DO UPDATE SET
            calls = used.calls + spending.calls, updated_at = now(),
            failing_call = coalesce(spending.latest_call, used.failing_call),
            failures = CASE WHEN spending.latest_call IS NULL THEN used.failures
                            WHEN spending.latest_call = used.failing_call AND spending.has_failed IS NOT FALSE
                                THEN used.failures + excluded.failures
                            ELSE excluded.failures END;
    END LOOP;
END $$;

-- The note that a session has read this version of a file. Version 0 notes that it has read or written any version.
CREATE FUNCTION seen_digest_v1(session_id text, path text, version bigint) RETURNS bytea LANGUAGE sql STABLE AS $$
    SELECT substr(sha256(convert_to(session_id, 'UTF8') || '\x00'::bytea || convert_to(path, 'UTF8') || '\x00'::bytea
                         || convert_to(version::text, 'UTF8')), 1, 16)
$$;

-- A note expires by its age, so reading again renews it. A recent one is left alone, which spares most writes.
CREATE FUNCTION write_seen_v1(plan commit_plan_v1) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    file seen_file_v1;
    session text := session_key_v1(plan.session_id, plan.subject);
    wanted bytea;
    noted_at timestamptz;
BEGIN
    FOREACH file IN ARRAY plan.seen LOOP
        wanted := seen_digest_v1(session, file.path, coalesce(file.version, 0));
        SELECT created_at INTO noted_at FROM session_reads
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND digest = wanted;
        IF NOT FOUND OR noted_at < now() - interval '5 minutes' THEN
            INSERT INTO session_reads (tenant_id, workspace_id, digest)
            SELECT DISTINCT plan.tenant_id, plan.workspace_id, seen_digest_v1(session, seen.path, noted)
            FROM unnest(plan.seen) AS seen, unnest(ARRAY[0, coalesce(seen.version, 0)]) AS noted
            ORDER BY 3  -- One order for every writer, so that two of them cannot deadlock.
            ON CONFLICT (tenant_id, workspace_id, digest) DO UPDATE SET created_at = excluded.created_at;
            RETURN;
        END IF;
    END LOOP;
END $$;

-- Writes all but the audit rows.
CREATE FUNCTION write_plan_v1(plan commit_plan_v1) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    verdict json;
    done text;  -- Assigning a function's result is much quicker than PERFORM.
BEGIN
    -- A plan with no stamp may have outlived its workspace, whose purge would never come back for its rows.
    IF plan.grant_stamp IS NULL THEN
        IF (SELECT deleted_at IS NULL FROM workspaces
            WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id) IS NOT TRUE THEN
            RETURN NULL;
        END IF;
    END IF;
    IF cardinality(plan.blobs) > 0 THEN
        INSERT INTO blobs (tenant_id, backend, sha256, size, content)
        SELECT plan.tenant_id, 'postgres', sha256, length(content), content FROM unnest(plan.blobs)
        ON CONFLICT DO NOTHING;
    END IF;
    IF plan.applies_changes THEN
        verdict := write_changes_v1(plan);
    END IF;
    IF plan.reservation IS DISTINCT FROM NULL AND plan.audit_events > 0 THEN
        UPDATE workspaces SET reserved_by = NULL, reserved_paths = NULL, reserved_until = NULL
        WHERE tenant_id = plan.tenant_id AND workspace_id = plan.workspace_id AND reserved_by = (plan.reservation).id;
    END IF;
    IF plan.settles_record OR plan.retry_record IS DISTINCT FROM NULL THEN
        done := write_retry_record_v1(plan);
    END IF;
    IF cardinality(plan.approval_requests) + cardinality(plan.approval_uses) > 0 THEN
        done := write_approvals_v1(plan);
    END IF;
    IF cardinality(plan.spendings) > 0 THEN
        done := write_spendings_v1(plan);
    END IF;
    IF cardinality(plan.seen) > 0 THEN
        done := write_seen_v1(plan);
    END IF;
    IF plan.merge IS DISTINCT FROM NULL THEN  -- If another merge has taken its number, the primary key ends the commit.
        INSERT INTO merges (tenant_id, fork_id, source_id, number, into_fork, from_change, audit_id, apart)
        SELECT plan.tenant_id, (plan.merge).*;
    END IF;
    RETURN verdict;
END $$;
