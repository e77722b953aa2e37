-- The shape of a commit plan. `store/plans.py` has the same types, field for field, and explains the fields.
-- Like every file in this folder, it is never edited once released: a change is a new file with the next version.

CREATE TYPE audit_row_v1 AS (
    id uuid, time timestamptz, type text, tenant text, tenant_id uuid, workspace text, workspace_id uuid, key_id uuid,
    session_id text, turn_id text, call_id text, parent_id uuid, tool text,
    arguments json, arguments_bytes bigint, arguments_sha256 text, arguments_truncated boolean,
    result json, result_bytes bigint, result_sha256 text, result_truncated boolean,
    call_hash text, status text, error_kind text, error json, effects json, effects_total integer,
    committed boolean, dry_run boolean, replayed boolean, replay_of uuid, approval_id uuid, request_id text,
    labels json, duration_ms double precision, subject text, terms bytea[], mac bytea
);

CREATE TYPE assumed_file_v1 AS (path text, version bigint, sha256 bytea, source_id uuid);

CREATE TYPE new_version_v1 AS (
    path text, op text, superseded_bytes bigint, from_path text, sha256 bytea, size bigint, content_type text,
    is_binary boolean, executable_bit boolean, has_shebang boolean
);

CREATE TYPE created_path_v1 AS (path text, deleted_inside integer);

CREATE TYPE file_changes_v1 AS (
    versions new_version_v1[], created created_path_v1[], folders text[], deleted text[],
    more_bytes bigint, more_files bigint, superseded_bytes bigint, more_stored_bytes bigint,
    by_undo boolean, dated_in_order boolean, audit_id uuid, turn_id text, call_id text
);

CREATE TYPE new_blob_v1 AS (sha256 bytea, content bytea);

CREATE TYPE retry_record_v1 AS (result bytea, sha256 bytea, running_for interval);

CREATE TYPE approval_request_v1 AS (
    id uuid, digest bytea, change_hash bytea, turn_id text, call_id text, tool text, preview bytea, sha256 bytea,
    valid_for interval, supersedes uuid, run_sha256 bytea, held_blobs bytea[]
);

CREATE TYPE approval_use_v1 AS (id uuid, digest bytea, action text);

CREATE TYPE spending_v1 AS (calls bigint, latest_call text, has_failed boolean);

CREATE TYPE seen_file_v1 AS (path text, version bigint);

CREATE TYPE reservation_v1 AS (id uuid, lasts interval);

CREATE TYPE merge_record_v1 AS (
    fork_id uuid, source_id uuid, number bigint, into_fork boolean, from_change bigint, audit_id uuid, apart text[]
);

CREATE TYPE commit_plan_v1 AS (
    tenant_id uuid, workspace_id uuid, backend text, key_id uuid, subject text, session_id text,
    -- Assumptions
    grant_stamp text, lease_access text, files assumed_file_v1[], retry_digest bytea, max_calls bigint,
    locks bigint[], reservation reservation_v1,
    -- Rows to write
    changes file_changes_v1, applies_changes boolean, blobs new_blob_v1[],
    retry_record retry_record_v1, settles_record boolean,
    approval_requests approval_request_v1[], approval_uses approval_use_v1[],
    spendings spending_v1[], seen seen_file_v1[], merge merge_record_v1,
    audit_events integer  -- How many it has. They travel beside the plans, since a plan is copied many times.
);
