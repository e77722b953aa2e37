-- A workspace's mounts, as a grant needs them. Both are called only for a workspace that `has_mounts`.

-- Each mount's folder, and its source's ID, name, backend and policy, in the order of the folders.
CREATE FUNCTION mounts_of_v1(tenant uuid, reader uuid) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT json_agg(json_build_array(at, source_id, name, backend, policy::text) ORDER BY at)
        FROM mounts, LATERAL (
            SELECT name, backend, policy FROM workspaces WHERE tenant_id = tenant AND workspace_id = source_id LIMIT 1
        ) AS source
        WHERE tenant_id = tenant AND workspace_id = reader
    );
END $$;

-- Added to the grant's stamp. It grows whenever a source's policy changes. The reader's revision covers which they are.
CREATE FUNCTION sources_stamp_v1(tenant uuid, reader uuid) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT concat('+', sum((SELECT revision FROM workspaces WHERE tenant_id = tenant AND workspace_id = source_id)))
        FROM mounts WHERE tenant_id = tenant AND workspace_id = reader
    );
END $$;
