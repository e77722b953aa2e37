// Generated from the service's OpenAPI document by `make typescript-types`. Do not edit.

export interface paths {
    "/.well-known/oauth-protected-resource/mcp/{tenant}/{key_id}/{workspace}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Resource Metadata
         * @description Tells an MCP client which issuer to ask for a token. It needs no token itself.
         */
        get: operations["get_resource_metadata"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Alive
         * @description The process is serving requests.
         */
        get: operations["alive"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/links/{token}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get By Link */
        get: operations["get_by_link"];
        /**
         * Put By Link
         * @description Stores the body as it is. Without a specific Content-Type, the type is guessed from the name.
         */
        put: operations["put_by_link"];
        post?: never;
        delete?: never;
        options?: never;
        /**
         * Head By Link
         * @description The headers of a GET. No content is loaded, and the file does not count as read.
         */
        head: operations["head_by_link"];
        patch?: never;
        trace?: never;
    };
    "/mcp/{tenant}/{key_id}/{workspace}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mcp With Issuers Token
         * @description The MCP endpoint, for a bearer JWT of the key's issuer whose audience is this URL.
         */
        post: operations["mcp_with_issuers_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Metrics
         * @description Prometheus metrics, summed over this replica's workers. It takes the admin token or the metrics token.
         */
        get: operations["metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Ready
         * @description Postgres takes writes. S3 is left out, since its outage must not take Postgres workspaces out of service.
         */
        get: operations["ready"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import Tenant
         * @description Creates a tenant from its export, whole or not at all. The body may have any size.
         */
        post: operations["import_tenant"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Tenants */
        get: operations["list_tenants"];
        put?: never;
        /** Create Tenant */
        post: operations["create_tenant"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Tenant */
        get: operations["get_tenant"];
        put?: never;
        post?: never;
        /**
         * Delete Tenant
         * @description Access ends at once. A job then erases all the tenant's data, its log too, leaving one admin row.
         */
        delete: operations["delete_tenant"];
        options?: never;
        head?: never;
        /** Update Tenant */
        patch: operations["update_tenant"];
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export Tenant
         * @description Streams the whole tenant as it is now, without providers' and webhooks' credentials. It goes on working.
         *
         *     Until the export ends, none of the tenant's objects leaves the bucket, and a purge of the tenant waits.
         */
        get: operations["export_tenant"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Keys */
        get: operations["list_keys"];
        put?: never;
        /** Create Key */
        post: operations["create_key"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/keys/{key_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke Key */
        delete: operations["revoke_key"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/providers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Providers */
        get: operations["list_providers"];
        put?: never;
        /**
         * Create Provider
         * @description An MCP server is asked for its tools now, and must answer.
         */
        post: operations["create_provider"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/providers/{provider}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Provider */
        get: operations["get_provider"];
        put?: never;
        post?: never;
        /** Delete Provider */
        delete: operations["delete_provider"];
        options?: never;
        head?: never;
        /**
         * Update Provider
         * @description With a new `url` or `headers`, an MCP server is asked for its tools again, and must answer.
         */
        patch: operations["update_provider"];
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/providers/{provider}/refresh": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Refresh Provider
         * @description Asks an MCP server for its tools again, and seals the credentials under the current secret key.
         */
        post: operations["refresh_provider"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/webhooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Webhooks */
        get: operations["list_webhooks"];
        put?: never;
        /**
         * Create Webhook
         * @description It gets the events of what commits from now on, even while the tenant is suspended.
         *
         *     A change to a mounted workspace is announced once, under that workspace's own name.
         */
        post: operations["create_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/webhooks/{webhook_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Webhook */
        get: operations["get_webhook"];
        put?: never;
        post?: never;
        /**
         * Delete Webhook
         * @description No further attempt starts. A job then erases its deliveries.
         */
        delete: operations["delete_webhook"];
        options?: never;
        head?: never;
        /**
         * Update Webhook
         * @description With a new `url` or `secret`, deliveries that wait for a retry are tried now.
         */
        patch: operations["update_webhook"];
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/webhooks/{webhook_id}/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Deliveries
         * @description Newest first, for a week.
         */
        get: operations["list_deliveries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/webhooks/{webhook_id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Test Webhook
         * @description Sends a `webhook.test` event once, with `{webhook_id}` as its data, and returns how that went.
         */
        post: operations["test_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/workspaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Workspaces */
        get: operations["list_workspaces"];
        put?: never;
        /** Create Workspace */
        post: operations["create_workspace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/workspaces/{workspace}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Workspace */
        get: operations["get_workspace"];
        put?: never;
        post?: never;
        /**
         * Delete Workspace
         * @description Access ends at once. A job then erases its files and their history. Its audit rows stay.
         */
        delete: operations["delete_workspace"];
        options?: never;
        head?: never;
        /** Update Workspace */
        patch: operations["update_workspace"];
        trace?: never;
    };
    "/v1/admin/tenants/{tenant}/workspaces/{workspace}/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check Stored Content
         * @description Reads every kept version from the store, and compares it with its hash and the usage with the files.
         */
        post: operations["check_stored_content"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/approvals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Approvals
         * @description Newest first. The admin token without Toolkeep-Tenant sees all tenants.
         */
        get: operations["list_approvals"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/approvals/{approval_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Approval */
        get: operations["get_approval"];
        put?: never;
        /**
         * Decide Approval
         * @description The call runs, or gets its denial, when its host sends it again.
         */
        post: operations["decide_approval"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Audit Rows
         * @description The admin token without Toolkeep-Tenant sees all tenants.
         */
        get: operations["list_audit_rows"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit/{audit_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Audit Row */
        get: operations["get_audit_row"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit/chain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Audit Chain
         * @description The service's public keys, and how far the tenant's log is sealed. It verifies no row.
         */
        get: operations["get_audit_chain"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit/checkpoints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Checkpoints
         * @description Newest first.
         */
        get: operations["list_checkpoints"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export Audit
         * @description Streams rows, oldest first. A tenant's whole log as JSON Lines has its checkpoints too, and verifies offline.
         *
         *     The header Toolkeep-Verifiable says whether this export does. A failure midway drops the connection.
         */
        get: operations["export_audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit/feed": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow Audit
         * @description Oldest first. It always returns a cursor, and never skips a row that commits late.
         *
         *     The cursor `now` starts at the present end of the log.
         */
        get: operations["follow_audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Verify Audit
         * @description Seals what is pending, then checks the tenant's log against its signed checkpoints.
         */
        post: operations["verify_audit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/erasures": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Erasures
         * @description Newest first.
         */
        get: operations["list_erasures"];
        put?: never;
        /**
         * Create Erasure
         * @description A job then erases what matches from the history, the log and all other records. Live files are only listed.
         */
        post: operations["create_erasure"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/erasures/{erasure_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Erasure */
        get: operations["get_erasure"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Sessions
         * @description Most recently active first. `since` and `until` apply to a session's latest call, with `label` if given.
         *
         *     A session's totals include its expired rows until its last row has gone.
         */
        get: operations["list_sessions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create Token
         * @description A token for one person, which only narrows the key that makes it, and ends with that key.
         */
        post: operations["create_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Usage
         * @description Sums of tool calls, exact up to the moment, without replays and held calls. They outlive the log's retention.
         */
        get: operations["get_usage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/archive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export Archive
         * @description Streams the workspace or a folder, as it was at one moment.
         */
        get: operations["export_archive"];
        put?: never;
        /**
         * Import Archive
         * @description Imports a zip, tar or tar.gz body, all or nothing. Files at the same paths are replaced, and others stay.
         *
         *     A tar's hard link becomes a copy, and of two entries with one name the later is kept. A tar, or a zip made on Unix,
         *     sets the executable bit. Backslashes in a zip's names separate folders.
         */
        post: operations["import_archive"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/calls": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Run Calls
         * @description Runs the calls of one model reply. A tool that fails is a result with `status: "error"`, in a 200.
         *
         *     After a 503 or a lost connection, send the same batch again: what has run already is replayed.
         */
        post: operations["run_calls"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Changes
         * @description The net change of a session, a turn or one audit row, in path order.
         */
        get: operations["list_changes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/files": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Files */
        get: operations["list_files"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/files/{path}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get File */
        get: operations["get_file"];
        /**
         * Put File
         * @description Stores the body as it is. Without a specific Content-Type, the type is guessed from the name.
         */
        put: operations["put_file"];
        post?: never;
        /** Delete File */
        delete: operations["delete_file"];
        options?: never;
        /**
         * Head File
         * @description The headers of a GET. No content is loaded, and the file does not count as read.
         */
        head: operations["head_file"];
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/leases": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Leases */
        get: operations["list_leases"];
        put?: never;
        /**
         * Take Lease
         * @description Never waits: readers share, a writer is alone, and a conflict is 409. Its holder sends it again to renew it.
         */
        post: operations["take_lease"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/leases/{lease_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Release Lease
         * @description Only its own key and subject, or the admin token can. A lease that has ended already is no error.
         */
        delete: operations["release_lease"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create Link
         * @description A URL that gets or puts one file with no header. It is bound by its maker's policy, and ends with its key.
         *
         *     An upload fails if the link expires midway, but a download that has begun goes on. A use has no session, so a lease
         *     keeps it out. Without TOOLKEEP_PUBLIC_URL, the URL's start comes from this request's `Forwarded`,
         *     `X-Forwarded-Proto`, `X-Forwarded-Host` and `Host` headers.
         */
        post: operations["create_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/mcp": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mcp
         * @description A stateless streamable-HTTP MCP endpoint with the key's tools.
         */
        post: operations["mcp"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/merge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Merge Workspace
         * @description Brings in what changed there since the fork or the last merge. A conflict is 409, and changes nothing.
         */
        post: operations["merge_workspace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Restore Files
         * @description Makes the files as they were at that time, as one new, audited change.
         *
         *     It leaves mounted folders alone. Leases, quotas, `tool_paths` and expired versions refuse it as they do an undo.
         */
        post: operations["restore_files"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Tools
         * @description The tools that the policy offers, byte-identical until it or a file that defines a skill or tool changes.
         */
        get: operations["list_tools"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/undo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Undo Changes
         * @description A new, audited change. Where others have changed the same files, it is 409 with `conflicts`.
         */
        post: operations["undo_changes"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{workspace}/versions/{path}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Versions
         * @description Newest first, deletions included, each with the call that made it.
         */
        get: operations["list_versions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** ApiKey */
        ApiKey: {
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Expires At */
            expires_at: string | null;
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Mcp Url
             * @description With `trusts`: where its tokens work, and their audience. It ends in a workspace. Put another of the key's workspaces there to get that one's URL, which is an audience of its own.
             */
            mcp_url?: string | null;
            /** Name */
            name: string | null;
            /**
             * Policy
             * @description The fields of Policy that the key sets.
             */
            policy: {
                [key: string]: unknown;
            };
            /** Revoked At */
            revoked_at: string | null;
            /** Scopes */
            scopes: ("call" | "files" | "audit" | "review" | "manage")[];
            trusts?: components["schemas"]["Trust"] | null;
            /** Workspaces */
            workspaces: string[] | null;
        };
        /** Approval */
        Approval: {
            /** Arguments */
            arguments: unknown;
            /** Call Id */
            call_id: string;
            /**
             * Changed Since
             * @description Up to 20 of its files that have changed while it waits to run. Only when it is read by its ID.
             */
            changed_since?: components["schemas"]["LaterChange"][] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Decided At */
            decided_at: string | null;
            /**
             * Decided By
             * @description The deciding key. Null for the admin token and for single sign-on.
             */
            decided_by: string | null;
            /** Decided By Key Name */
            decided_by_key_name?: string | null;
            /**
             * Decided By Subject
             * @description The person who decided, where one is known.
             */
            decided_by_subject?: string | null;
            /**
             * Denied Before
             * @description Up to 5 of its session's earlier denials. Only when it is read by its ID.
             */
            denied_before?: components["schemas"]["Denial"][] | null;
            /**
             * Diff
             * @description The whole change that approving allows. Empty if the call changes no file.
             */
            diff: string;
            /**
             * Expires At
             * Format: date-time
             */
            expires_at: string;
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Key Id */
            key_id: string | null;
            /** Key Name */
            key_name?: string | null;
            /**
             * Preview Lost
             * @description The store has lost `arguments` and `diff`, which are empty. The call can be denied, not approved.
             */
            preview_lost: boolean;
            /** Reason */
            reason: string | null;
            /** Session Id */
            session_id: string;
            /**
             * Status
             * @description `superseded` means that the call would now do something else.
             * @enum {string}
             */
            status: "pending" | "approved" | "denied" | "expired" | "superseded";
            /** Subject */
            subject?: string | null;
            /** Tenant */
            tenant: string;
            /** Tool */
            tool: string;
            /** Turn Id */
            turn_id: string;
            /** Workspace */
            workspace: string;
        };
        /**
         * ApprovalRule
         * @description A call that matches both lists waits for a decision. With neither, any call that changes something does.
         */
        ApprovalRule: {
            /**
             * Paths
             * @description Globs, of which the call would change a match.
             */
            paths?: string[] | null;
            /** Tools */
            tools?: string[] | null;
        };
        /** AuditRow */
        AuditRow: {
            /** Approval Id */
            approval_id: string | null;
            /** Arguments */
            arguments: unknown;
            /**
             * Arguments Bytes
             * @description The size of the whole arguments, as canonical JSON.
             */
            arguments_bytes: number;
            /** Arguments Sha256 */
            arguments_sha256: string;
            /** Arguments Truncated */
            arguments_truncated: boolean;
            /** Call Hash */
            call_hash: string | null;
            /** Call Id */
            call_id: string | null;
            /**
             * Committed
             * @description Changes were committed with this row.
             */
            committed: boolean;
            /** Dry Run */
            dry_run: boolean;
            /** Duration Ms */
            duration_ms: number;
            /** Effects */
            effects: (components["schemas"]["Effect"] | components["schemas"]["ProcessEffect"])[];
            /** Effects Total */
            effects_total: number;
            /**
             * Erased
             * @description True if an erasure has taken a part of it.
             */
            erased?: boolean | null;
            error: components["schemas"]["ErrorInfo"] | null;
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Key Id
             * @description Null for the admin token, for single sign-on and for jobs.
             */
            key_id: string | null;
            /**
             * Key Name
             * @description Looked up on reading, so it is neither signed nor exported.
             */
            key_name?: string | null;
            /** Labels */
            labels: {
                [key: string]: string;
            };
            /** Parent Id */
            parent_id: string | null;
            /**
             * Replay Of
             * @description The row of the call whose result was returned again.
             */
            replay_of: string | null;
            /** Replayed */
            replayed: boolean;
            /** Request Id */
            request_id: string;
            /** Result */
            result: unknown;
            /** Result Bytes */
            result_bytes: number;
            /** Result Sha256 */
            result_sha256: string;
            /** Result Truncated */
            result_truncated: boolean;
            /** Session Id */
            session_id: string | null;
            /**
             * Status
             * @enum {string}
             */
            status: "ok" | "error" | "pending";
            /**
             * Subject
             * @description The person: a token's subject, or someone who signed in.
             */
            subject: string | null;
            /** Tenant */
            tenant: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /**
             * Tool
             * @description The tool's name, or an action such as `file.put` or `key.create`.
             */
            tool: string;
            /** Turn Id */
            turn_id: string | null;
            /**
             * Type
             * @enum {string}
             */
            type: "call" | "file" | "admin" | "review" | "request";
            /** Workspace */
            workspace: string | null;
        };
        /**
         * CallResult
         * @description How one call ended.
         */
        CallResult: {
            /**
             * Approval Id
             * @description What the call waits for, or ran under.
             */
            approval_id?: string | null;
            /**
             * Audit Id
             * Format: uuid
             */
            audit_id: string;
            /** Data */
            data?: {
                [key: string]: unknown;
            } | null;
            /**
             * Diff
             * @description In a dry run, what would change.
             */
            diff?: string | null;
            /**
             * Duration Ms
             * @default 0
             */
            duration_ms?: number;
            /**
             * Effects
             * @default []
             */
            effects?: (components["schemas"]["Effect"] | components["schemas"]["ProcessEffect"])[];
            /**
             * Effects Total
             * @description How many effects there were, if `effects` lists only some.
             * @default 0
             */
            effects_total?: number;
            error?: components["schemas"]["ErrorInfo"] | null;
            /** Id */
            id: string;
            /**
             * Metadata
             * @description For the host, not the model.
             */
            metadata?: {
                [key: string]: unknown;
            } | null;
            /** Name */
            name: string;
            /**
             * Parent Id
             * @description The audit row of the call that made this one.
             */
            parent_id?: string | null;
            /** Parts */
            parts?: components["schemas"]["Part"][] | null;
            /**
             * Repairs
             * @description What was mended in the arguments.
             */
            repairs?: string[] | null;
            /**
             * Replayed
             * @description This is the stored result of an earlier, identical call.
             * @default false
             */
            replayed?: boolean;
            /**
             * Status
             * @enum {string}
             */
            status: "ok" | "error" | "pending";
            /**
             * Terminate
             * @description The tool asks the host to end its loop.
             */
            terminate?: boolean | null;
            /**
             * Text
             * @description With `render`, the result for the model.
             */
            text?: string | null;
        };
        /**
         * CallsRequest
         * @example {
         *       "calls": [
         *         {
         *           "arguments": {
         *             "new_string": "y",
         *             "old_string": "x",
         *             "path": "a.md"
         *           },
         *           "id": "c1",
         *           "name": "edit_file"
         *         }
         *       ],
         *       "session_id": "s-1",
         *       "turn_id": "t-1"
         *     }
         */
        CallsRequest: {
            /**
             * Calls
             * @description Native calls or, with `format`, the provider's items untouched.
             */
            calls?: components["schemas"]["NativeCall"][] | {
                [key: string]: unknown;
            }[] | null;
            /**
             * Cut Off
             * @description The model's reply hit its length limit, so run nothing.
             * @default false
             */
            cut_off?: boolean;
            /**
             * Dry Run
             * @description Commit only the audit rows, and add a diff to each result. Later calls see the earlier ones' changes. It leaves no retry record, and neither asks for an approval nor uses one up.
             * @default false
             */
            dry_run?: boolean;
            /**
             * Format
             * @default native
             * @enum {string}
             */
            format?: "native" | "openai-chat" | "openai-responses" | "anthropic" | "gemini" | "text";
            /**
             * Labels
             * @description Copied to the audit rows.
             */
            labels?: {
                [key: string]: string;
            } | null;
            /**
             * Render
             * @description The form of `text` in native results, and of `messages`.
             */
            render?: ("text" | "json") | null;
            /**
             * Sequential
             * @description Run read-only calls one by one too.
             * @default false
             */
            sequential?: boolean;
            /**
             * Session Id
             * @description Required, unless the token names one.
             */
            session_id?: string | null;
            /**
             * Text
             * @description With the `text` format, the model's reply.
             */
            text?: string | null;
            /** Turn Id */
            turn_id: string;
            /**
             * Wait Seconds
             * @description How long a held call may wait for its decision, up to the batch's time limit.
             * @default 0
             */
            wait_seconds?: number;
        };
        /**
         * CallsResponse
         * @example {
         *       "results": [
         *         {
         *           "audit_id": "019b53e2-c1d8-7c3f-a1b0-a5a6f0c4d9e7",
         *           "data": {
         *             "path": "a.md",
         *             "replacements": 1,
         *             "size": 12
         *           },
         *           "duration_ms": 1.4,
         *           "effects": [
         *             {
         *               "bytes_after": 12,
         *               "kind": "file",
         *               "op": "modify",
         *               "path": "a.md"
         *             }
         *           ],
         *           "effects_total": 1,
         *           "id": "c1",
         *           "name": "edit_file",
         *           "replayed": false,
         *           "status": "ok"
         *         }
         *       ]
         *     }
         */
        CallsResponse: {
            /**
             * Messages
             * @description To append to the conversation.
             */
            messages?: {
                [key: string]: unknown;
            }[] | null;
            /**
             * Pending
             * @description A call waits for approval: send the same batch again.
             * @default false
             */
            pending?: boolean;
            /**
             * Remaining Text
             * @description The reply without its calls.
             */
            remaining_text?: string | null;
            /**
             * Results
             * @description With a provider's format, they have no `data` or `parts`.
             */
            results: components["schemas"]["CallResult"][];
            /**
             * Terminate
             * @description Every call succeeded, and asks the host to end its loop.
             * @default false
             */
            terminate?: boolean;
        };
        /** ChainState */
        ChainState: {
            last: components["schemas"]["Checkpoint"] | null;
            /**
             * Public Keys
             * @description From the service's settings, not its database. The first one signs.
             */
            public_keys: string[];
            /** @description Present if retention has removed the oldest rows. */
            start: components["schemas"]["Checkpoint"] | null;
            /**
             * Unsealed
             * @description How many rows wait for a checkpoint.
             */
            unsealed: number;
        };
        /** ChangedProvider */
        ChangedProvider: {
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Header Names */
            header_names: string[];
            /** Name */
            name: string;
            /**
             * Secret
             * @description Only here, and only if it was just generated.
             */
            secret?: string | null;
            /**
             * Skipped
             * @description What the MCP server lists but cannot be offered.
             */
            skipped: components["schemas"]["toolkeep__remote__models__Skipped"][];
            /**
             * Stateful
             * @default false
             */
            stateful?: boolean;
            /** Tools */
            tools: components["schemas"]["ToolSpec"][];
            /** Trust Hints */
            trust_hints: boolean;
            /**
             * Type
             * @enum {string}
             */
            type: "mcp" | "webhook";
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Url
             * @description Without its user, password and query.
             */
            url: string;
        };
        /** ChangedWebhook */
        ChangedWebhook: {
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Events */
            events: ("approval.pending" | "approval.decided" | "files.changed" | "call.refused")[];
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Secret
             * @description Only here, and only if it was just generated.
             */
            secret?: string | null;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Url
             * @description Without its user, password and query.
             */
            url: string;
        };
        /**
         * Checkpoint
         * @description A signed statement of what a tenant's log held at one position.
         */
        Checkpoint: {
            /**
             * Entries Sha256
             * @description Of the list of its rows, which an export holds.
             * @default
             */
            entries_sha256?: string;
            /**
             * Forged
             * @description The position of a row that the service did not write so.
             */
            forged?: number | null;
            /**
             * Hash
             * @description The chain's hash at `position`.
             */
            hash: string;
            /**
             * Kind
             * @description `rows` seals rows, `start` stands for those that retention removed, and `end` closes an export.
             * @enum {string}
             */
            kind: "rows" | "start" | "end";
            /**
             * Oldest
             * @description The time of its oldest row. For `start`, the time before which rows were removed.
             */
            oldest?: string | null;
            /**
             * Position
             * @description How many rows the log has had, up to here.
             */
            position: number;
            /**
             * Public Key
             * @default
             */
            public_key?: string;
            /**
             * Rows
             * @description How many of them this covers.
             * @default 0
             */
            rows?: number;
            /**
             * Signature
             * @default
             */
            signature?: string;
            /** Tenant */
            tenant: string;
            /**
             * Tenant Id
             * Format: uuid
             * @description Tells this tenant from an earlier or later one of the same name.
             */
            tenant_id: string;
            /**
             * Time
             * Format: date-time
             * @description When it was signed.
             */
            time: string;
        };
        /** CheckReport */
        CheckReport: {
            /** Bytes */
            bytes: number;
            /** Files */
            files: number;
            /** Ok */
            ok: boolean;
            /**
             * Problems
             * @description At most 1,000.
             */
            problems: components["schemas"]["Flaw"][];
            /**
             * Versions
             * @description Those whose content was read, the current ones included.
             */
            versions: number;
        };
        /** ConflictSide */
        ConflictSide: {
            /**
             * Diff
             * @description From the base, or from nothing. Null if it is too long to show.
             * @default null
             */
            diff?: string | null;
            /** Path */
            path: string;
            /** Size */
            size: number;
            /**
             * Version
             * @description In that side's workspace, for `GET /files/{path}?version=`.
             */
            version: number;
        };
        /** ConflictSides */
        ConflictSides: {
            /** @description Null if that side deleted the file. */
            ours: components["schemas"]["ConflictSide"] | null;
            /** Path */
            path: string;
            /**
             * Reason
             * @enum {string}
             */
            reason: "lines" | "binary" | "encoding" | "too_large" | "base_expired" | "both_created" | "deleted" | "renamed" | "file_and_folder" | "mounted";
            theirs: components["schemas"]["ConflictSide"] | null;
        };
        /** CreatedKey */
        CreatedKey: {
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Expires At */
            expires_at: string | null;
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Mcp Url
             * @description With `trusts`: where its tokens work, and their audience. It ends in a workspace. Put another of the key's workspaces there to get that one's URL, which is an audience of its own.
             */
            mcp_url?: string | null;
            /** Name */
            name: string | null;
            /**
             * Policy
             * @description The fields of Policy that the key sets.
             */
            policy: {
                [key: string]: unknown;
            };
            /** Revoked At */
            revoked_at: string | null;
            /** Scopes */
            scopes: ("call" | "files" | "audit" | "review" | "manage")[];
            /**
             * Token
             * @description Shown only here. Toolkeep stores its hash.
             */
            token: string;
            trusts?: components["schemas"]["Trust"] | null;
            /** Workspaces */
            workspaces: string[] | null;
        };
        /** CreatedLink */
        CreatedLink: {
            /**
             * Expires At
             * Format: date-time
             */
            expires_at: string;
            /**
             * Url
             * @description Whoever has it can use it, so keep it as you would a password.
             */
            url: string;
        };
        /** CreatedToken */
        CreatedToken: {
            /**
             * Expires At
             * Format: date-time
             */
            expires_at: string;
            /** Token */
            token: string;
        };
        /**
         * Decision
         * @example {
         *       "decision": "approve"
         *     }
         */
        Decision: {
            /**
             * Decision
             * @enum {string}
             */
            decision: "approve" | "deny";
            /**
             * Reason
             * @description With a denial, the model reads this.
             */
            reason?: string | null;
        };
        /**
         * Deletion
         * @description Access has ended, and a job is erasing the data.
         */
        Deletion: {
            /**
             * Deleted At
             * Format: date-time
             */
            deleted_at: string;
        };
        /**
         * Delivery
         * @description One event on its way to one webhook.
         */
        Delivery: {
            /** Attempts */
            attempts: number;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Data */
            data: {
                [key: string]: unknown;
            };
            /**
             * Error
             * @description Why that attempt failed.
             */
            error: string | null;
            /**
             * Id
             * Format: uuid
             * @description The event's ID, which is also its `webhook-id` header.
             */
            id: string;
            /** Last Attempt At */
            last_attempt_at: string | null;
            /** Next Attempt At */
            next_attempt_at: string | null;
            /**
             * Response Status
             * @description What the receiver answered to the latest attempt that has ended.
             */
            response_status: number | null;
            /**
             * Status
             * @enum {string}
             */
            status: "pending" | "delivered" | "failed";
            /** Type */
            type: string;
        };
        /** Denial */
        Denial: {
            /**
             * Decided At
             * Format: date-time
             */
            decided_at: string;
            /** Decided By */
            decided_by: string | null;
            /** Decided By Key Name */
            decided_by_key_name: string | null;
            /** Decided By Subject */
            decided_by_subject: string | null;
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Is Same Call
             * @description It had the same caller, tool and arguments.
             */
            is_same_call: boolean;
            /** Reason */
            reason: string | null;
            /** Tool */
            tool: string;
        };
        /**
         * Effect
         * @description What a call did to one file.
         */
        Effect: {
            /** Bytes After */
            bytes_after?: number;
            /**
             * Executable
             * @description If the call turned this on or off.
             */
            executable?: boolean;
            /**
             * From Path
             * @description Where a renamed file was.
             */
            from_path?: string;
            /**
             * Kind
             * @constant
             */
            kind: "file";
            /**
             * Op
             * @enum {string}
             */
            op: "read" | "create" | "modify" | "append" | "delete" | "rename";
            /** Path */
            path: string;
        };
        /** Erasure */
        Erasure: {
            /** @description So far. In a dry run, what would be erased. */
            counts: components["schemas"]["ErasureCounts"];
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Dry Run */
            dry_run: boolean;
            /** Finished At */
            finished_at: string | null;
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Live Paths
             * @description Sorted and distinct. Of the first 1,000 files that still hold the content.
             */
            live_paths: string[];
            /**
             * Live Paths By Workspace
             * @description The same paths, under their workspaces' names.
             */
            live_paths_by_workspace: {
                [key: string]: string[];
            };
            /**
             * Problem
             * @description Why it failed, or what it is waiting for.
             */
            problem: string | null;
            /**
             * Selector
             * @enum {string}
             */
            selector: "subject" | "label" | "text" | "path" | "workspace";
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "done" | "failed";
        };
        /** ErasureCounts */
        ErasureCounts: {
            /**
             * Approvals
             * @default 0
             */
            approvals?: number;
            /**
             * Audit Rows
             * @default 0
             */
            audit_rows?: number;
            /**
             * Bytes
             * @description The sum of their sizes.
             * @default 0
             */
            bytes?: number;
            /**
             * Deliveries
             * @default 0
             */
            deliveries?: number;
            /**
             * Live Files
             * @description Files that still hold the content.
             * @default 0
             */
            live_files?: number;
            /**
             * Retry Records
             * @default 0
             */
            retry_records?: number;
            /**
             * Shared Versions
             * @description Old versions that stay, since a live file has the same content.
             * @default 0
             */
            shared_versions?: number;
            /**
             * Unreadable
             * @description For `text`: contents that are lost, locked or too large to search whole.
             * @default 0
             */
            unreadable?: number;
            /**
             * Versions
             * @description Old versions that lost their content.
             * @default 0
             */
            versions?: number;
        };
        /**
         * ErrorInfo
         * @description Why a call failed.
         */
        ErrorInfo: {
            /**
             * Code
             * @description A stable name for the cause.
             */
            code: string;
            /**
             * Kind
             * @description What to do next: only `transient` is worth an unchanged retry.
             * @enum {string}
             */
            kind: "validation" | "not_found" | "permission" | "stale" | "budget" | "transient" | "fatal";
            /**
             * Message
             * @description Written so that the model can succeed on its next try.
             */
            message: string;
        };
        /** FeedPage */
        FeedPage: {
            /** Items */
            items: components["schemas"]["AuditRow"][];
            /**
             * Next Cursor
             * @description Always present. Keep it, and send it as `cursor` next time.
             */
            next_cursor: string;
        };
        /** FileChange */
        FileChange: {
            /**
             * Diff
             * @description In git's format.
             */
            diff?: string | null;
            /** From Path */
            from_path?: string | null;
            /**
             * Interleaved
             * @description Something else changed the file in between, and the diff includes that.
             */
            interleaved?: boolean | null;
            /**
             * Op
             * @enum {string}
             */
            op: "read" | "create" | "modify" | "append" | "delete" | "rename";
            /** Path */
            path: string;
        };
        /** FileInfo */
        FileInfo: {
            /** Content Type */
            content_type: string;
            /** Etag */
            etag: string;
            /**
             * Executable
             * @description Null for a file from before this was stored: `#!` decides.
             */
            executable: boolean | null;
            /** Path */
            path: string;
            /**
             * Sha256
             * @description Null for a mounted file whose source masks secrets.
             */
            sha256: string | null;
            /** Size */
            size: number;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Version
             * @description Counts the changes at this path, from 1.
             */
            version: number;
        };
        /** FileVersion */
        FileVersion: {
            /**
             * Audit Id
             * Format: uuid
             */
            audit_id: string;
            /** By Undo */
            by_undo: boolean;
            /** Call Id */
            call_id: string | null;
            /** Content Type */
            content_type: string | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Executable
             * @description Null for a deletion, and as in the list of files.
             */
            executable: boolean | null;
            /**
             * Expired
             * @description Its content is past the tenant's retention, or was erased.
             */
            expired: boolean;
            /** From Path */
            from_path: string | null;
            /**
             * Key Id
             * @description As in its audit row, for as long as the log keeps that.
             */
            key_id: string | null;
            /** Key Name */
            key_name: string | null;
            /**
             * Op
             * @enum {string}
             */
            op: "read" | "create" | "modify" | "append" | "delete" | "rename";
            /** Session Id */
            session_id: string | null;
            /** Sha256 */
            sha256: string | null;
            /**
             * Size
             * @description Null for a deletion.
             */
            size: number | null;
            /** Subject */
            subject: string | null;
            /** Turn Id */
            turn_id: string | null;
            /** Version */
            version: number;
        };
        /** Flaw */
        Flaw: {
            /**
             * Code
             * @enum {string}
             */
            code: "content_lost" | "wrong_counter" | "history_mismatch";
            /** Message */
            message: string;
            /** Path */
            path?: string | null;
            /** Version */
            version?: number | null;
        };
        /** Health */
        Health: {
            /**
             * Status
             * @default ok
             * @constant
             */
            status?: "ok";
        };
        /** Imported */
        Imported: {
            /**
             * Imported
             * @description Files, not folders.
             */
            imported: number;
            /** Skipped */
            skipped: components["schemas"]["toolkeep__archives__unpacking__Skipped"][];
        };
        /** ImportedTenant */
        ImportedTenant: {
            /** Audit Rows */
            audit_rows: number;
            /** Content Bytes */
            content_bytes: number;
            /**
             * Exported At
             * Format: date-time
             */
            exported_at: string;
            /** Files */
            files: number;
            /** Id */
            id: string;
            /** @description Null if the database failed after the import had committed. */
            log?: components["schemas"]["Verification"] | null;
            /**
             * Missing Credentials
             * @description These fail until they are entered again.
             */
            missing_credentials: components["schemas"]["MissingCredentials"][];
            /**
             * Public Keys
             * @description Of the installation that it came from. The first signed the file.
             */
            public_keys: string[];
            /** Workspaces */
            workspaces: number;
        };
        /** LaterChange */
        LaterChange: {
            /**
             * Audit Id
             * Format: uuid
             */
            audit_id: string;
            /** By Undo */
            by_undo: boolean;
            /** Call Id */
            call_id: string | null;
            /** Content Type */
            content_type: string | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Executable
             * @description Null for a deletion, and as in the list of files.
             */
            executable: boolean | null;
            /**
             * Expired
             * @description Its content is past the tenant's retention, or was erased.
             */
            expired: boolean;
            /** From Path */
            from_path: string | null;
            /**
             * Key Id
             * @description As in its audit row, for as long as the log keeps that.
             */
            key_id: string | null;
            /** Key Name */
            key_name: string | null;
            /**
             * Op
             * @enum {string}
             */
            op: "read" | "create" | "modify" | "append" | "delete" | "rename";
            /** Path */
            path: string;
            /** Session Id */
            session_id: string | null;
            /** Sha256 */
            sha256: string | null;
            /**
             * Size
             * @description Null for a deletion.
             */
            size: number | null;
            /** Subject */
            subject: string | null;
            /** Turn Id */
            turn_id: string | null;
            /** Version */
            version: number;
        };
        /** Lease */
        Lease: {
            /**
             * Access
             * @enum {string}
             */
            access: "read" | "write";
            /**
             * Expires At
             * Format: date-time
             */
            expires_at: string;
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Key Id */
            key_id: string | null;
            /** Session Id */
            session_id: string;
            /** Subject */
            subject?: string | null;
        };
        /** LogProblem */
        LogProblem: {
            /** Audit Id */
            audit_id?: string | null;
            /**
             * Kind
             * @enum {string}
             */
            kind: "changed" | "removed" | "inserted" | "moved" | "forged" | "cut_off" | "rewritten" | "bad_checkpoint" | "unverifiable";
            /**
             * Line
             * @description In an export.
             */
            line?: number | null;
            /** Message */
            message: string;
            /**
             * Position
             * @description In the tenant's log, whose first row ever is 1.
             */
            position?: number | null;
        };
        /** Merged */
        Merged: {
            /**
             * Audit Id
             * Format: uuid
             * @description Its own row. Undoing that takes it back.
             */
            audit_id: string;
            /**
             * Changes
             * @description A large preview leaves out the later diffs.
             */
            changes: components["schemas"]["FileChange"][];
            /**
             * Changes Total
             * @description How many there are, if `changes` lists only some.
             */
            changes_total: number;
            /** Dry Run */
            dry_run: boolean;
            /**
             * Settled
             * @description The first of the paths whose conflict `on_conflict` decided.
             */
            settled: string[];
        };
        /**
         * MergeRequest
         * @example {
         *       "from_workspace": "run-42"
         *     }
         */
        MergeRequest: {
            /**
             * Dry Run
             * @description Change nothing, and show each file's diff.
             * @default false
             */
            dry_run?: boolean;
            /**
             * From Workspace
             * @description A fork of this workspace, or its source.
             */
            from_workspace: string;
            /**
             * On Conflict
             * @description Whose change stands where the two disagree. Ours is the workspace in the path.
             * @default fail
             * @enum {string}
             */
            on_conflict?: "fail" | "ours" | "theirs";
        };
        /** MissingCredentials */
        MissingCredentials: {
            /**
             * Fields
             * @description What a PATCH of it must give.
             */
            fields: string[];
            /**
             * Header Names
             * @default []
             */
            header_names?: string[];
            /**
             * Id
             * @description A provider's name, or a webhook's ID.
             */
            id: string;
            /**
             * Type
             * @enum {string}
             */
            type: "provider" | "webhook";
            /**
             * Url
             * @description Without its user, password and query.
             */
            url: string;
        };
        /**
         * MountSetting
         * @description Another workspace of the tenant, live and read-only, under a folder.
         * @example {
         *       "at": "handbook",
         *       "workspace": "handbook"
         *     }
         */
        MountSetting: {
            /**
             * At
             * @description The folder.
             */
            at: string;
            /**
             * Workspace
             * @description The source. Its own mounts are not followed.
             */
            workspace: string;
        };
        /** NativeCall */
        NativeCall: {
            /**
             * Arguments
             * @description An object, or the model's raw JSON string.
             */
            arguments?: unknown;
            /**
             * Id
             * @description Without one, a call takes its position: `#1`, `#2` and so on.
             */
            id?: string | null;
            /**
             * Name
             * @description Without one, the call fails as `unknown_tool`.
             */
            name?: string | null;
        };
        /**
         * NewErasure
         * @description No message here quotes what was sent.
         * @example {
         *       "dry_run": true,
         *       "subject": "u-42"
         *     }
         */
        NewErasure: {
            /**
             * Dry Run
             * @description Only count.
             * @default false
             */
            dry_run?: boolean;
            /**
             * Label
             * @description `NAME:VALUE`. What the calls with this label left.
             */
            label?: string | null;
            /**
             * Path
             * @description A file or a folder of `workspace`.
             */
            path?: string | null;
            /**
             * Subject
             * @description What this person's calls left, and the name itself.
             */
            subject?: string | null;
            /**
             * Text
             * @description Whatever holds this text. Case counts.
             */
            text?: string | null;
            /**
             * Workspace
             * @description Alone, the past of each workspace that has or had this name.
             */
            workspace?: string | null;
        };
        /**
         * NewKey
         * @example {
         *       "name": "agent",
         *       "scopes": [
         *         "call"
         *       ],
         *       "workspaces": [
         *         "main"
         *       ]
         *     }
         */
        NewKey: {
            /** Expires At */
            expires_at?: string | null;
            /** Name */
            name?: string | null;
            /** @description Narrows each workspace's policy, in the fields that it sets. */
            policy?: components["schemas"]["Policy"] | null;
            /**
             * Scopes
             * @default [
             *       "call"
             *     ]
             */
            scopes?: ("call" | "files" | "audit" | "review" | "manage")[];
            /** @description An OIDC issuer whose JWTs act as this key's tokens, at `mcp_url`. */
            trusts?: components["schemas"]["Trust"] | null;
            /**
             * Workspaces
             * @description Null means all of the tenant's, future ones too.
             */
            workspaces?: string[] | null;
        };
        /**
         * NewLease
         * @example {
         *       "access": "write",
         *       "session_id": "s-1",
         *       "ttl_seconds": 60
         *     }
         */
        NewLease: {
            /**
             * Access
             * @enum {string}
             */
            access: "read" | "write";
            /** Session Id */
            session_id: string;
            /**
             * Ttl Seconds
             * @default 60
             */
            ttl_seconds?: number;
        };
        /**
         * NewLink
         * @example {
         *       "method": "GET",
         *       "path": "out/chart.png",
         *       "ttl_seconds": 600
         *     }
         */
        NewLink: {
            /**
             * Method
             * @description A GET link also takes HEAD.
             * @default GET
             * @enum {string}
             */
            method?: "GET" | "PUT";
            /**
             * Path
             * @description The file need not exist yet.
             */
            path: string;
            /**
             * Ttl Seconds
             * @description An hour, or the service's limit if that is less.
             */
            ttl_seconds?: number | null;
            /**
             * Version
             * @description In place of whichever is current at a use.
             */
            version?: number | null;
        };
        /**
         * NewProvider
         * @example {
         *       "name": "crm",
         *       "type": "mcp",
         *       "url": "https://crm.example/mcp"
         *     }
         */
        NewProvider: {
            /** Headers */
            headers?: {
                [key: string]: string;
            } | null;
            /**
             * Name
             * @description Its tools are offered as `NAME__TOOL`.
             */
            name: string;
            /**
             * Secret
             * @description For `webhook`. Without one, one is generated.
             */
            secret?: string | null;
            /**
             * Stateful
             * @description For `mcp`: keep one upstream session for each session.
             */
            stateful?: boolean | null;
            /**
             * Tools
             * @description For `webhook`.
             */
            tools?: components["schemas"]["ToolSpec"][] | null;
            /**
             * Trust Hints
             * @description For `mcp`: believe it when it calls a tool read-only.
             */
            trust_hints?: boolean | null;
            /**
             * Type
             * @enum {string}
             */
            type: "mcp" | "webhook";
            /**
             * Url
             * @description A user and password in it are sent as Basic authentication.
             */
            url: string;
        };
        /**
         * NewTenant
         * @example {
         *       "id": "acme",
         *       "name": "Acme Ltd"
         *     }
         */
        NewTenant: {
            /**
             * Audit Payloads
             * @description `hash` keeps only the size and SHA-256 of arguments and results. The default is `excerpt`.
             */
            audit_payloads?: ("excerpt" | "hash") | null;
            /** Id */
            id: string;
            limits?: components["schemas"]["TenantLimits"] | null;
            /** Name */
            name?: string | null;
            retention?: components["schemas"]["Retention"] | null;
        };
        /**
         * NewToken
         * @example {
         *       "scopes": [
         *         "call"
         *       ],
         *       "subject": "user-42",
         *       "ttl_seconds": 900
         *     }
         */
        NewToken: {
            /**
             * Labels
             * @description Copied to each of its audit rows. A request cannot replace them.
             */
            labels?: {
                [key: string]: string;
            } | null;
            /** @description Narrows the key's policy, in the fields that it sets. */
            policy?: components["schemas"]["Policy"] | null;
            /**
             * Scopes
             * @description Null means the key's, without manage.
             */
            scopes?: ("call" | "files" | "audit" | "review" | "manage")[] | null;
            /**
             * Session Id
             * @description The only session that it may use. It does not narrow audit or review.
             */
            session_id?: string | null;
            /**
             * Subject
             * @description The person, as the host knows them. The log names it.
             */
            subject: string;
            /**
             * Ttl Seconds
             * @default 3600
             */
            ttl_seconds?: number;
            /**
             * Workspaces
             * @description Null means the key's.
             */
            workspaces?: string[] | null;
        };
        /**
         * NewWebhook
         * @example {
         *       "events": [
         *         "approval.pending"
         *       ],
         *       "url": "https://app.example/events"
         *     }
         */
        NewWebhook: {
            /** Events */
            events: ("approval.pending" | "approval.decided" | "files.changed" | "call.refused")[];
            /**
             * Secret
             * @description Without one, one is generated.
             */
            secret?: string | null;
            /** Url */
            url: string;
        };
        /**
         * NewWorkspace
         * @example {
         *       "name": "main",
         *       "policy": {
         *         "deny_paths": [
         *           ".env",
         *           "secrets/"
         *         ]
         *       }
         *     }
         */
        NewWorkspace: {
            /**
             * At
             * @description Start with the files that `from_workspace` had at this time.
             */
            at?: string | null;
            /**
             * Backend
             * @description Where file content lives. It never changes.
             * @default postgres
             * @enum {string}
             */
            backend?: "postgres" | "s3";
            /**
             * From Workspace
             * @description Start with its files and backend and, unless given, its policy, quota and mounts.
             */
            from_workspace?: string | null;
            /** Mounts */
            mounts?: components["schemas"]["MountSetting"][] | null;
            /** Name */
            name: string;
            policy?: components["schemas"]["Policy"] | null;
            quota?: components["schemas"]["QuotaSetting"] | null;
        };
        /** Page[ApiKey] */
        Page_ApiKey_: {
            /** Items */
            items: components["schemas"]["ApiKey"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Approval] */
        Page_Approval_: {
            /** Items */
            items: components["schemas"]["Approval"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Checkpoint] */
        Page_Checkpoint_: {
            /** Items */
            items: components["schemas"]["Checkpoint"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Delivery] */
        Page_Delivery_: {
            /** Items */
            items: components["schemas"]["Delivery"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Erasure] */
        Page_Erasure_: {
            /** Items */
            items: components["schemas"]["Erasure"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[FileChange] */
        Page_FileChange_: {
            /** Items */
            items: components["schemas"]["FileChange"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[FileInfo] */
        Page_FileInfo_: {
            /** Items */
            items: components["schemas"]["FileInfo"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[FileVersion] */
        Page_FileVersion_: {
            /** Items */
            items: components["schemas"]["FileVersion"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Lease] */
        Page_Lease_: {
            /** Items */
            items: components["schemas"]["Lease"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Provider] */
        Page_Provider_: {
            /** Items */
            items: components["schemas"]["Provider"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Tenant] */
        Page_Tenant_: {
            /** Items */
            items: components["schemas"]["Tenant"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[UsageItem] */
        Page_UsageItem_: {
            /** Items */
            items: components["schemas"]["UsageItem"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Webhook] */
        Page_Webhook_: {
            /** Items */
            items: components["schemas"]["Webhook"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /** Page[Workspace] */
        Page_Workspace_: {
            /** Items */
            items: components["schemas"]["Workspace"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
        };
        /**
         * Part
         * @description Something for the model that is not text. It is outside the result's cap, and is not audited.
         */
        Part: {
            /**
             * Data
             * @description Base64.
             */
            data: string;
            /** Media Type */
            media_type: string;
            /**
             * Type
             * @default image
             * @enum {string}
             */
            type?: "image" | "audio" | "file";
        };
        /**
         * Policy
         * @description On a key or a token, only the fields that are set count, and they can only narrow the workspace's policy.
         */
        Policy: {
            /**
             * Allow Paths
             * @description If set, globs of the only paths that are shown. ${subject} is the caller's subject.
             */
            allow_paths?: string[] | null;
            /**
             * Allowed Extensions
             * @description Hides all other files, those with no extension too. Case is ignored.
             */
            allowed_extensions?: string[] | null;
            /**
             * Allowed Tools
             * @description If set, only these tools are offered.
             */
            allowed_tools?: string[] | null;
            /**
             * Approval
             * @description Calls that wait for a decision.
             * @default []
             */
            approval?: components["schemas"]["ApprovalRule"][];
            /**
             * Call Timeout Seconds
             * @description Time allowed for one call.
             * @default 120
             */
            call_timeout_seconds?: number;
            /**
             * Deny Paths
             * @description Globs of paths that are hidden.
             * @default []
             */
            deny_paths?: string[];
            /**
             * Descriptions
             * @description Tool descriptions, by tool name.
             * @default {}
             */
            descriptions?: {
                [key: string]: string;
            };
            /**
             * Disable Extended
             * @description Removes grep, glob, edit_file, multi_edit, move_file.
             * @default false
             */
            disable_extended?: boolean;
            /**
             * Excluded Tools
             * @description Tools that are not offered.
             * @default []
             */
            excluded_tools?: string[];
            /**
             * Extra Tools
             * @description Turns on opt-in tools. If a key sets it, a tool must be in both lists.
             * @default []
             */
            extra_tools?: string[];
            /**
             * Hide Hidden Paths
             * @description Hides paths with a segment that starts with . or _
             * @default false
             */
            hide_hidden_paths?: boolean;
            /**
             * Loose Edits
             * @description Lets an edit match despite odd spaces, quotes or dashes.
             * @default false
             */
            loose_edits?: boolean;
            /**
             * Max Calls Per Session
             * @description Calls that one session may make, counted from when this was set.
             */
            max_calls_per_session?: number | null;
            /**
             * Max File Bytes
             * @description Cap on a file written, edited, moved or searched. Unset: the upload limit, and 1 MiB of new text.
             */
            max_file_bytes?: number | null;
            /**
             * Max Repeated Failures
             * @description How often in a row a session may send the same failing call.
             */
            max_repeated_failures?: number | null;
            /**
             * Max Result Bytes
             * @description Cap on a result's JSON.
             * @default 65536
             */
            max_result_bytes?: number;
            /**
             * Max Scan Bytes
             * @description Bytes of files that one search may fetch. Unset: the whole workspace.
             */
            max_scan_bytes?: number | null;
            /**
             * Read Only
             * @description Removes every tool that changes anything.
             * @default false
             */
            read_only?: boolean;
            /**
             * Read Only Paths
             * @description Globs of paths that cannot be changed.
             * @default []
             */
            read_only_paths?: string[];
            /**
             * Redact Secrets
             * @description Masks credential-shaped strings in results.
             * @default false
             */
            redact_secrets?: boolean;
            /**
             * Repair Arguments
             * @description Mends argument mistakes that have only one reading.
             * @default true
             */
            repair_arguments?: boolean;
            /**
             * Require Read Before Write
             * @description A session may change a file only after reading its current version.
             * @default false
             */
            require_read_before_write?: boolean;
            /**
             * Skill Paths
             * @description Folders of Agent Skills. Turns on load_skill.
             * @default []
             */
            skill_paths?: string[];
            /**
             * Tool Paths
             * @description Folders of tools. Only a caller with bash can change them.
             * @default []
             */
            tool_paths?: string[];
            /**
             * Tool Preferences
             * @description Order, default arguments and deferral, by tool name.
             * @default {}
             */
            tool_preferences?: {
                [key: string]: components["schemas"]["ToolPreference"];
            };
        };
        /**
         * Problem
         * @example {
         *       "code": "missing_scope",
         *       "detail": "This needs a key with the files scope.",
         *       "request_id": "019b53e2c1d87c3fa1b0a5a6f0c4d9e7",
         *       "status": 403,
         *       "title": "Forbidden",
         *       "type": "about:blank"
         *     }
         */
        Problem: {
            /**
             * Code
             * @description A stable name for the cause.
             */
            code: string;
            /**
             * Conflicts
             * @description The paths or workspaces in the way.
             * @default null
             */
            conflicts?: string[] | null;
            /** Detail */
            detail: string;
            /** Request Id */
            request_id: string;
            /**
             * Sides
             * @description Of a merge's first conflicts.
             * @default null
             */
            sides?: components["schemas"]["ConflictSides"][] | null;
            /** Status */
            status: number;
            /** Title */
            title: string;
            /**
             * Type
             * @default about:blank
             */
            type?: string;
        };
        /**
         * ProcessEffect
         * @description A script that a call ran.
         */
        ProcessEffect: {
            /** Command */
            command: string;
            /**
             * Exit Code
             * @description Null if it was stopped.
             */
            exit_code: number | null;
            /**
             * Kind
             * @default process
             * @constant
             */
            kind?: "process";
            /**
             * Output Truncated
             * @default false
             */
            output_truncated?: boolean;
            /**
             * Timed Out
             * @default false
             */
            timed_out?: boolean;
        };
        /** Provider */
        Provider: {
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Header Names */
            header_names: string[];
            /** Name */
            name: string;
            /**
             * Skipped
             * @description What the MCP server lists but cannot be offered.
             */
            skipped: components["schemas"]["toolkeep__remote__models__Skipped"][];
            /**
             * Stateful
             * @default false
             */
            stateful?: boolean;
            /** Tools */
            tools: components["schemas"]["ToolSpec"][];
            /** Trust Hints */
            trust_hints: boolean;
            /**
             * Type
             * @enum {string}
             */
            type: "mcp" | "webhook";
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Url
             * @description Without its user, password and query.
             */
            url: string;
        };
        /**
         * ProviderPatch
         * @description A JSON merge patch: what is left out stays, and null restores the default.
         * @example {
         *       "headers": {
         *         "Authorization": "Bearer NEW"
         *       }
         *     }
         */
        ProviderPatch: {
            /** Headers */
            headers?: {
                [key: string]: string | null;
            } | null;
            /**
             * Secret
             * @description Null generates a new one.
             */
            secret?: string | null;
            /** Stateful */
            stateful?: boolean | null;
            /**
             * Tools
             * @description Replaces the whole list.
             */
            tools?: components["schemas"]["ToolSpec"][] | null;
            /** Trust Hints */
            trust_hints?: boolean | null;
            /** Url */
            url?: string | null;
        };
        /** Quota */
        Quota: {
            /** Max Bytes */
            max_bytes: number;
            /** Max Files */
            max_files: number;
        };
        /**
         * QuotaSetting
         * @description Bounds on live files. A bound that is left out or null takes the service's default.
         * @example {
         *       "max_bytes": 104857600
         *     }
         */
        QuotaSetting: {
            /** Max Bytes */
            max_bytes?: number | null;
            /** Max Files */
            max_files?: number | null;
        };
        /** ResourceMetadata */
        ResourceMetadata: {
            /** Authorization Servers */
            authorization_servers: string[];
            /**
             * Bearer Methods Supported
             * @default [
             *       "header"
             *     ]
             */
            bearer_methods_supported?: string[];
            /**
             * Resource
             * @description The audience that a token must have.
             */
            resource: string;
            /** Scopes Supported */
            scopes_supported?: string[] | null;
        };
        /** Restored */
        Restored: {
            /**
             * Audit Id
             * Format: uuid
             * @description Its own row. Undoing that takes it back.
             */
            audit_id: string;
            /**
             * Changes
             * @description A large preview leaves out the later diffs.
             */
            changes: components["schemas"]["FileChange"][];
            /**
             * Changes Total
             * @description How many there are, if `changes` lists only some.
             */
            changes_total: number;
            /** Dry Run */
            dry_run: boolean;
        };
        /**
         * RestoreRequest
         * @example {
         *       "at": "2026-12-28T09:00:00Z"
         *     }
         */
        RestoreRequest: {
            /**
             * At
             * Format: date-time
             */
            at: string;
            /**
             * Dry Run
             * @description Change nothing, and show each file's diff.
             * @default false
             */
            dry_run?: boolean;
            /**
             * Prefix
             * @description Only this folder or file.
             * @default
             */
            prefix?: string;
        };
        /**
         * Retention
         * @description In days. Null keeps for ever.
         * @example {
         *       "audit_days": 365,
         *       "version_days": 30
         *     }
         */
        Retention: {
            /** Audit Days */
            audit_days?: number | null;
            /**
             * Version Days
             * @description Counted from when a version was replaced or deleted.
             */
            version_days?: number | null;
        };
        /** SearchPage[AuditRow] */
        SearchPage_AuditRow_: {
            /** Items */
            items: components["schemas"]["AuditRow"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
            /**
             * Searched To
             * @description The search stopped at this time, with the page not full. The cursor goes on.
             */
            searched_to?: string | null;
        };
        /** SearchPage[SessionSummary] */
        SearchPage_SessionSummary_: {
            /** Items */
            items: components["schemas"]["SessionSummary"][];
            /**
             * Next Cursor
             * @description Send it as `cursor` for the next page. Null on the last.
             */
            next_cursor: string | null;
            /**
             * Searched To
             * @description The search stopped at this time, with the page not full. The cursor goes on.
             */
            searched_to?: string | null;
        };
        /** SessionSummary */
        SessionSummary: {
            /**
             * Calls
             * @description Its rows in the log: held, refused, replayed and nested calls too.
             */
            calls: number;
            /**
             * Changes
             * @description How many of the calls committed a change.
             */
            changes: number;
            /** Errors */
            errors: number;
            /**
             * Labels
             * @description Those of its latest call that had any, among its last 50 rows.
             */
            labels: {
                [key: string]: string;
            };
            /**
             * Last At
             * Format: date-time
             */
            last_at: string;
            /** Session Id */
            session_id: string;
            /**
             * Started At
             * Format: date-time
             */
            started_at: string;
            /**
             * Subject
             * @description The person who made its calls, or the first of several.
             */
            subject: string | null;
            /** Tenant */
            tenant: string;
            /** Turns */
            turns: number;
            /** Workspace */
            workspace: string;
        };
        /**
         * SkippedFile
         * @description A `SKILL.md` or `tool.json` that cannot be used.
         */
        SkippedFile: {
            /** Path */
            path: string;
            /** Reason */
            reason: string;
        };
        /** Tenant */
        Tenant: {
            /**
             * Audit Payloads
             * @enum {string}
             */
            audit_payloads: "excerpt" | "hash";
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Id */
            id: string;
            limits: components["schemas"]["TenantLimits"];
            /** Name */
            name: string | null;
            retention: components["schemas"]["Retention"];
            /** Suspended */
            suspended: boolean;
        };
        /**
         * TenantLimits
         * @description A bound that is null does not apply.
         * @example {
         *       "calls_per_second": 50
         *     }
         */
        TenantLimits: {
            /**
             * Calls Per Second
             * @description Over all replicas together.
             */
            calls_per_second?: number | null;
            /**
             * Concurrent Calls
             * @description Requests at once, in each process.
             */
            concurrent_calls?: number | null;
            /**
             * Max Stored Bytes
             * @description Over the files and history of all its workspaces.
             */
            max_stored_bytes?: number | null;
        };
        /**
         * TenantPatch
         * @description A JSON merge patch: what is left out stays, and null restores the default.
         * @example {
         *       "suspended": true
         *     }
         */
        TenantPatch: {
            /** Audit Payloads */
            audit_payloads?: ("excerpt" | "hash") | null;
            limits?: components["schemas"]["TenantLimits"] | null;
            /** Name */
            name?: string | null;
            retention?: components["schemas"]["Retention"] | null;
            /**
             * Suspended
             * @description While true, the tenant's keys are refused.
             */
            suspended?: boolean | null;
        };
        /**
         * ToolDefinition
         * @description A tool as it is listed for a model.
         */
        ToolDefinition: {
            /**
             * Access
             * @enum {string}
             */
            access: "none" | "read" | "write";
            /**
             * Deferred
             * @description Only with `deferred=list`, and only if it is true.
             * @default false
             */
            deferred?: boolean;
            /** Description */
            description: string;
            /** Name */
            name: string;
            /** Parameters */
            parameters: {
                [key: string]: unknown;
            };
            /** Read Only */
            read_only: boolean;
        };
        /** Skipped */
        toolkeep__archives__unpacking__Skipped: {
            /** Path */
            path: string;
            /** Reason */
            reason: string;
        };
        /** Skipped */
        toolkeep__remote__models__Skipped: {
            /** Name */
            name: string;
            /** Reason */
            reason: string;
        };
        /** ToolList */
        ToolList: {
            /**
             * Skipped
             * @description The `SKILL.md` and `tool.json` files that cannot be used.
             */
            skipped?: components["schemas"]["SkippedFile"][] | null;
            /** Tools */
            tools: components["schemas"]["ToolDefinition"][] | {
                [key: string]: unknown;
            }[];
        };
        /**
         * ToolPreference
         * @description Under a tool's name, or `PROVIDER__*`. The tool's own entry wins, field by field.
         */
        ToolPreference: {
            /**
             * Arguments
             * @description Defaults for what the model leaves out. The model can see them.
             */
            arguments?: {
                [key: string]: unknown;
            } | null;
            /**
             * Deferred
             * @description The tool is not listed. The model finds it with search_tools.
             */
            deferred?: boolean | null;
            /**
             * Weight
             * @description Heavier tools are listed first. Unset, it is 0.
             */
            weight?: number | null;
        };
        /**
         * ToolSpec
         * @description A tool under the name that its provider knows it by.
         */
        ToolSpec: {
            /** Description */
            description: string;
            /** Name */
            name: string;
            /**
             * Parameters
             * @description A JSON Schema for an object.
             */
            parameters: {
                [key: string]: unknown;
            };
            /**
             * Read Only
             * @description It changes nothing, so it may run again, and beside other calls.
             * @default false
             */
            read_only?: boolean;
        };
        /** Trust */
        Trust: {
            /**
             * Claims
             * @description A token must have each claim, with this value or with one of this list.
             */
            claims?: {
                [key: string]: unknown;
            } | null;
            /**
             * Issuer
             * @description The `iss` of its tokens.
             */
            issuer: string;
        };
        /** Undone */
        Undone: {
            /**
             * Audit Id
             * Format: uuid
             * @description Its own row. Undoing that takes it back.
             */
            audit_id: string;
            /**
             * Changes
             * @description A large preview leaves out the later diffs.
             */
            changes: components["schemas"]["FileChange"][];
            /**
             * Changes Total
             * @description How many there are, if `changes` lists only some.
             */
            changes_total: number;
            /** Dry Run */
            dry_run: boolean;
        };
        /**
         * UndoRequest
         * @example {
         *       "session_id": "s-1",
         *       "turn_id": "t-1"
         *     }
         */
        UndoRequest: {
            /** Audit Id */
            audit_id?: string | null;
            /**
             * Dry Run
             * @description Change nothing, and show each file's diff.
             * @default false
             */
            dry_run?: boolean;
            /**
             * Force
             * @description Overwrite what others did to these files, and ignore leases.
             * @default false
             */
            force?: boolean;
            /** Session Id */
            session_id?: string | null;
            /**
             * Subject
             * @description Only this person's, where people share an ID.
             */
            subject?: string | null;
            /** Turn Id */
            turn_id?: string | null;
        };
        /** UsageItem */
        UsageItem: {
            /**
             * Bytes Written
             * @description The sizes, after each call, of the files that it created or changed.
             */
            bytes_written: number;
            /**
             * Calls
             * @description Tool calls that ended, with a result or an error.
             */
            calls: number;
            /** Duration Ms */
            duration_ms: number;
            /** Errors */
            errors: number;
            /**
             * Group
             * @description Null for the calls that have no subject, no key or no such label.
             */
            group: string | null;
        };
        /** Verification */
        Verification: {
            /**
             * Checked
             * @description How many rows were found intact.
             */
            checked: number;
            /**
             * Compared
             * @description How many of the checkpoints that were kept elsewhere are in the log.
             * @default 0
             */
            compared?: number;
            /**
             * Erased
             * @description How many of those the service has erased, each with a signed proof.
             * @default 0
             */
            erased?: number;
            /** @description The last checkpoint that held. Keep it elsewhere. */
            last?: components["schemas"]["Checkpoint"] | null;
            /**
             * Longest Unsealed Seconds
             * @description The longest that a row waited for its checkpoint. Until then it could be removed unnoticed.
             * @default 0
             */
            longest_unsealed_seconds?: number;
            /** Ok */
            ok: boolean;
            /** @description The first one. */
            problem?: components["schemas"]["LogProblem"] | null;
            /** @description Present if retention has removed the oldest rows. */
            start?: components["schemas"]["Checkpoint"] | null;
        };
        /**
         * VerifyRequest
         * @example {
         *       "checkpoints": []
         *     }
         */
        VerifyRequest: {
            /**
             * Checkpoints
             * @description Checkpoints that were kept elsewhere. They reveal a tail that was cut off.
             * @default []
             */
            checkpoints?: components["schemas"]["Checkpoint"][];
        };
        /** Webhook */
        Webhook: {
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Events */
            events: ("approval.pending" | "approval.decided" | "files.changed" | "call.refused")[];
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Url
             * @description Without its user, password and query.
             */
            url: string;
        };
        /**
         * WebhookPatch
         * @description What is left out stays. Any patch seals the URL and the secret under the current secret key.
         * @example {
         *       "events": [
         *         "approval.pending",
         *         "approval.decided"
         *       ]
         *     }
         */
        WebhookPatch: {
            /**
             * Events
             * @description Replaces the whole list.
             */
            events?: ("approval.pending" | "approval.decided" | "files.changed" | "call.refused")[] | null;
            /**
             * Secret
             * @description Null generates a new one.
             */
            secret?: string | null;
            /** Url */
            url?: string | null;
        };
        /** Workspace */
        Workspace: {
            /**
             * Backend
             * @enum {string}
             */
            backend: "postgres" | "s3";
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Mounts
             * @default []
             */
            mounts?: components["schemas"]["MountSetting"][];
            /** Name */
            name: string;
            policy: components["schemas"]["Policy"];
            quota: components["schemas"]["Quota"];
            usage: components["schemas"]["WorkspaceUsage"];
        };
        /**
         * WorkspacePatch
         * @description A JSON merge patch: what is left out stays, and null restores the default.
         * @example {
         *       "policy": {
         *         "read_only": true
         *       }
         *     }
         */
        WorkspacePatch: {
            /**
             * Backend
             * @description Refused unless it is the current backend.
             */
            backend?: ("postgres" | "s3") | null;
            /**
             * Mounts
             * @description The whole list. Null removes them all.
             */
            mounts?: components["schemas"]["MountSetting"][] | null;
            /**
             * Policy
             * @description Fields of Policy.
             */
            policy?: {
                [key: string]: unknown;
            } | null;
            quota?: components["schemas"]["QuotaSetting"] | null;
        };
        /** WorkspaceUsage */
        WorkspaceUsage: {
            /** Bytes */
            bytes: number;
            /** Files */
            files: number;
            /**
             * History Bytes
             * @description The size of the versions that were replaced or deleted, and are kept.
             */
            history_bytes: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    get_resource_metadata: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key_id: string;
                tenant: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ResourceMetadata"];
                };
            };
        };
    };
    alive: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
        };
    };
    get_by_link: {
        parameters: {
            query?: never;
            header?: {
                "if-match"?: string[] | null;
                "if-none-match"?: string[] | null;
                /** @description Unless it is the file's ETag, all of it is sent. */
                "if-range"?: string | null;
                /** @description Such as `bytes=0-499`, `bytes=500-` or `bytes=-500`. */
                range?: string | null;
            };
            path: {
                /** @description From the link's `url`. */
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            /** @description The range or, for several, multipart/byteranges */
            206: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            /** @description If-None-Match names the current version */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    put_by_link: {
        parameters: {
            query?: never;
            header?: {
                "if-match"?: string[] | null;
                "if-none-match"?: string[] | null;
            };
            path: {
                /** @description From the link's `url`. */
                token: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Replaced */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FileInfo"];
                };
            };
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FileInfo"];
                };
            };
        };
    };
    head_by_link: {
        parameters: {
            query?: never;
            header?: {
                "if-match"?: string[] | null;
                "if-none-match"?: string[] | null;
            };
            path: {
                /** @description From the link's `url`. */
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description If-None-Match names the current version */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    mcp_with_issuers_token: {
        parameters: {
            query?: {
                /** @description For clients that can send only a URL and a token. */
                session_id?: string | null;
            };
            header?: {
                /** @description What `initialize` gave an older client. */
                "mcp-session-id"?: string | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                /** @description A key that trusts an issuer. */
                key_id: string;
                tenant: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, never> | unknown[];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never> | unknown[];
                    "text/event-stream": string;
                };
            };
            /** @description A notification was accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
        };
    };
    ready: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
        };
    };
    import_tenant: {
        parameters: {
            query?: {
                /** @description For all workspaces. By default each keeps its own. */
                backend?: ("postgres" | "s3") | null;
                /** @description Refuses a file that this key did not sign. */
                public_key?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportedTenant"];
                };
            };
        };
    };
    list_tenants: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Tenant_"];
                };
            };
        };
    };
    create_tenant: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewTenant"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
        };
    };
    get_tenant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
        };
    };
    delete_tenant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deletion"];
                };
            };
        };
    };
    update_tenant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TenantPatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
        };
    };
    export_tenant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
        };
    };
    list_keys: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ApiKey_"];
                };
            };
        };
    };
    create_key: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
            };
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewKey"] | null;
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedKey"];
                };
            };
        };
    };
    revoke_key: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key_id: string;
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    list_providers: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Provider_"];
                };
            };
        };
    };
    create_provider: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
            };
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewProvider"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangedProvider"];
                };
            };
        };
    };
    get_provider: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                provider: string;
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Provider"];
                };
            };
        };
    };
    delete_provider: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                provider: string;
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    update_provider: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                provider: string;
                tenant: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ProviderPatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangedProvider"];
                };
            };
        };
    };
    refresh_provider: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
            };
            path: {
                provider: string;
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Provider"];
                };
            };
        };
    };
    list_webhooks: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Webhook_"];
                };
            };
        };
    };
    create_webhook: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
            };
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewWebhook"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangedWebhook"];
                };
            };
        };
    };
    get_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
        };
    };
    delete_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    update_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WebhookPatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangedWebhook"];
                };
            };
        };
    };
    list_deliveries: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
                status?: ("pending" | "delivered" | "failed") | null;
            };
            header?: never;
            path: {
                tenant: string;
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Delivery_"];
                };
            };
        };
    };
    test_webhook: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
            };
            path: {
                tenant: string;
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Delivery"];
                };
            };
        };
    };
    list_workspaces: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Workspace_"];
                };
            };
        };
    };
    create_workspace: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
            };
            path: {
                tenant: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewWorkspace"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
        };
    };
    get_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
        };
    };
    delete_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deletion"];
                };
            };
        };
    };
    update_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkspacePatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
        };
    };
    check_stored_content: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tenant: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckReport"];
                };
            };
        };
    };
    list_approvals: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
                session_id?: string | null;
                status?: ("pending" | "approved" | "denied" | "expired" | "superseded") | null;
                subject?: string | null;
                workspace?: string | null;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Approval_"];
                };
            };
        };
    };
    get_approval: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                approval_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Approval"];
                };
            };
        };
    };
    decide_approval: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                approval_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Decision"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Approval"];
                };
            };
        };
    };
    list_audit_rows: {
        parameters: {
            query?: {
                /** @description Whether the row committed a change. */
                committed?: boolean | null;
                /** @description The rows that the console's overview counts as calls, or as refused requests. */
                counted_as?: ("call" | "refusal") | null;
                cursor?: string | null;
                error_code?: string | null;
                error_kind?: ("validation" | "not_found" | "permission" | "stale" | "budget" | "transient" | "fatal") | null;
                key_id?: string | null;
                /** @description `NAME:VALUE`. Repeat it to require several. */
                label?: string[];
                limit?: number;
                order?: "desc" | "asc";
                /** @description The row of the call that made these calls. */
                parent_id?: string | null;
                /** @description A path that the call named, read or changed. */
                path?: string | null;
                /** @description Words and "quoted phrases" that a row must all have, in any case. */
                q?: string | null;
                session_id?: string | null;
                /** @description At or after this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                since?: string | null;
                status?: ("ok" | "error" | "pending") | null;
                subject?: string | null;
                tool?: string | null;
                turn_id?: string | null;
                type?: ("call" | "file" | "admin" | "review" | "request") | null;
                /** @description Before this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                until?: string | null;
                workspace?: string | null;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchPage_AuditRow_"];
                };
            };
        };
    };
    get_audit_row: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                audit_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditRow"];
                };
            };
        };
    };
    get_audit_chain: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChainState"];
                };
            };
        };
    };
    list_checkpoints: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Checkpoint_"];
                };
            };
        };
    };
    export_audit: {
        parameters: {
            query?: {
                /** @description Whether the row committed a change. */
                committed?: boolean | null;
                /** @description The rows that the console's overview counts as calls, or as refused requests. */
                counted_as?: ("call" | "refusal") | null;
                error_code?: string | null;
                error_kind?: ("validation" | "not_found" | "permission" | "stale" | "budget" | "transient" | "fatal") | null;
                format?: "jsonl" | "csv";
                key_id?: string | null;
                /** @description `NAME:VALUE`. Repeat it to require several. */
                label?: string[];
                /** @description The row of the call that made these calls. */
                parent_id?: string | null;
                /** @description A path that the call named, read or changed. */
                path?: string | null;
                /** @description Words and "quoted phrases" that a row must all have, in any case. */
                q?: string | null;
                session_id?: string | null;
                /** @description At or after this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                since?: string | null;
                status?: ("ok" | "error" | "pending") | null;
                subject?: string | null;
                tool?: string | null;
                turn_id?: string | null;
                type?: ("call" | "file" | "admin" | "review" | "request") | null;
                /** @description Before this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                until?: string | null;
                workspace?: string | null;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": string;
                    "text/csv": string;
                };
            };
        };
    };
    follow_audit: {
        parameters: {
            query?: {
                /** @description Whether the row committed a change. */
                committed?: boolean | null;
                /** @description The rows that the console's overview counts as calls, or as refused requests. */
                counted_as?: ("call" | "refusal") | null;
                cursor?: string | null;
                error_code?: string | null;
                error_kind?: ("validation" | "not_found" | "permission" | "stale" | "budget" | "transient" | "fatal") | null;
                key_id?: string | null;
                /** @description `NAME:VALUE`. Repeat it to require several. */
                label?: string[];
                limit?: number;
                /** @description The row of the call that made these calls. */
                parent_id?: string | null;
                /** @description A path that the call named, read or changed. */
                path?: string | null;
                /** @description Words and "quoted phrases" that a row must all have, in any case. */
                q?: string | null;
                session_id?: string | null;
                /** @description At or after this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                since?: string | null;
                status?: ("ok" | "error" | "pending") | null;
                subject?: string | null;
                tool?: string | null;
                turn_id?: string | null;
                type?: ("call" | "file" | "admin" | "review" | "request") | null;
                /** @description Before this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                until?: string | null;
                workspace?: string | null;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FeedPage"];
                };
            };
        };
    };
    verify_audit: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["VerifyRequest"] | null;
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
        };
    };
    list_erasures: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Erasure_"];
                };
            };
        };
    };
    create_erasure: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewErasure"];
            };
        };
        responses: {
            /** @description Successful Response */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
        };
    };
    get_erasure: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                erasure_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
        };
    };
    list_sessions: {
        parameters: {
            query?: {
                cursor?: string | null;
                /** @description `NAME:VALUE`. Repeat it to require several. */
                label?: string[];
                limit?: number;
                session_id?: string | null;
                /** @description At or after this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                since?: string | null;
                subject?: string | null;
                /** @description Before this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                until?: string | null;
                workspace?: string | null;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchPage_SessionSummary_"];
                };
            };
        };
    };
    create_token: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewToken"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedToken"];
                };
            };
        };
    };
    get_usage: {
        parameters: {
            query?: {
                cursor?: string | null;
                /** @description CSV has every group, and no pages. */
                format?: "json" | "csv";
                /** @description `day` (in UTC), `workspace`, `tool`, `key`, `subject` or `label:NAME`. */
                group_by?: string;
                limit?: number;
                /** @description At or after this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                since?: string | null;
                subject?: string | null;
                /** @description Before this time: RFC 3339, a span back from now such as `15m`, `today` or `yesterday`. */
                until?: string | null;
                workspace?: string | null;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_UsageItem_"];
                    "text/csv": string;
                };
            };
        };
    };
    export_archive: {
        parameters: {
            query?: {
                /** @description The workspace's own files as they were at this time. */
                at?: string | null;
                format?: "tar.gz" | "zip";
                /** @description A folder. Its files keep their whole paths. */
                prefix?: string;
            };
            header?: {
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/gzip": string;
                    "application/zip": string;
                };
            };
        };
    };
    import_archive: {
        parameters: {
            query?: {
                /** @description Skip files under a mount, which are otherwise refused. */
                skip_mounted?: boolean;
            };
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
        };
    };
    run_calls: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CallsRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallsResponse"];
                    "text/event-stream": string;
                };
            };
        };
    };
    list_changes: {
        parameters: {
            query?: {
                audit_id?: string | null;
                /** @description Give binary files a patch that `git apply` can use. */
                binary?: boolean;
                cursor?: string | null;
                limit?: number;
                session_id?: string | null;
                /** @description Only this person's, where people share an ID. */
                subject?: string | null;
                turn_id?: string | null;
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_FileChange_"];
                };
            };
        };
    };
    list_files: {
        parameters: {
            query?: {
                /** @description The workspace's own files as they were at this time. */
                at?: string | null;
                cursor?: string | null;
                limit?: number;
                /** @description A folder. */
                prefix?: string;
            };
            header?: {
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_FileInfo_"];
                };
            };
        };
    };
    get_file: {
        parameters: {
            query?: {
                /** @description The workspace's own files as they were at this time. */
                at?: string | null;
                /** @description An old version, in place of the current. */
                version?: number | null;
            };
            header?: {
                "if-match"?: string[] | null;
                "if-none-match"?: string[] | null;
                /** @description Unless it is the file's ETag, all of it is sent. */
                "if-range"?: string | null;
                /** @description Such as `bytes=0-499`, `bytes=500-` or `bytes=-500`. */
                range?: string | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                path: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            /** @description The range or, for several, multipart/byteranges */
            206: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            /** @description If-None-Match names the current version */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    put_file: {
        parameters: {
            query?: never;
            header?: {
                "if-match"?: string[] | null;
                "if-none-match"?: string[] | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                path: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Replaced */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FileInfo"];
                };
            };
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FileInfo"];
                };
            };
        };
    };
    delete_file: {
        parameters: {
            query?: never;
            header?: {
                "if-match"?: string[] | null;
                "if-none-match"?: string[] | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                path: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    head_file: {
        parameters: {
            query?: {
                /** @description The workspace's own files as they were at this time. */
                at?: string | null;
                /** @description An old version, in place of the current. */
                version?: number | null;
            };
            header?: {
                "if-match"?: string[] | null;
                "if-none-match"?: string[] | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                path: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description If-None-Match names the current version */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    list_leases: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Lease_"];
                };
            };
        };
    };
    take_lease: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewLease"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Lease"];
                };
            };
        };
    };
    release_lease: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                lease_id: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    create_link: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewLink"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedLink"];
                };
            };
        };
    };
    mcp: {
        parameters: {
            query?: {
                /** @description For clients that can send only a URL and a token. */
                session_id?: string | null;
            };
            header?: {
                /** @description What `initialize` gave an older client. */
                "mcp-session-id"?: string | null;
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, never> | unknown[];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never> | unknown[];
                    "text/event-stream": string;
                };
            };
            /** @description A notification was accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    merge_workspace: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergeRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Merged"];
                };
            };
        };
    };
    restore_files: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RestoreRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Restored"];
                };
            };
        };
    };
    list_tools: {
        parameters: {
            query?: {
                /** @description `search` lists search_tools and call_tool in place of the deferred tools. `native` leaves them to the provider's own tool search. `list` lists them like any other. */
                deferred?: "search" | "native" | "list";
                format?: "native" | "openai-chat" | "openai-responses" | "anthropic" | "gemini" | "text";
                /** @description For OpenAI and Anthropic: schemas that the model is held to. Bounds and defaults move into the descriptions, and are still enforced. For OpenAI, optional arguments become required and nullable. */
                strict?: boolean;
                /** @description How to list tools that the provider has built in. */
                style?: "native" | "freeform" | "function";
            };
            header?: {
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolList"];
                };
            };
        };
    };
    undo_changes: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key returns the first response. */
                "idempotency-key"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
            };
            path: {
                workspace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UndoRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Undone"];
                };
            };
        };
    };
    list_versions: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: {
                /** @description The session to audit this under. */
                "toolkeep-session-id"?: string | null;
                /** @description With the admin token, the tenant to act for. */
                "Toolkeep-Tenant"?: string;
                /** @description The turn to audit this under. */
                "toolkeep-turn-id"?: string | null;
            };
            path: {
                path: string;
                workspace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_FileVersion_"];
                };
            };
        };
    };
}
