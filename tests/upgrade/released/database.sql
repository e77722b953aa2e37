--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: refuse_audit_change(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_audit_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        BEGIN
            IF TG_OP = 'DELETE' AND current_setting('toolkeep.erase_audit', true) = 'on' THEN
                RETURN NULL;
            END IF;
            RAISE EXCEPTION 'the audit log is append-only' USING ERRCODE = 'insufficient_privilege';
        END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alembic_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: api_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.api_keys (
    tenant_id uuid NOT NULL,
    key_id uuid NOT NULL,
    name text,
    token_hash bytea NOT NULL,
    scopes text[] NOT NULL,
    workspace_ids uuid[],
    policy jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone
);

ALTER TABLE ONLY public.api_keys FORCE ROW LEVEL SECURITY;


--
-- Name: approvals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.approvals (
    tenant_id uuid NOT NULL,
    approval_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    digest bytea NOT NULL,
    change_hash bytea NOT NULL,
    status text NOT NULL,
    is_open boolean NOT NULL,
    key_id uuid,
    session_id text NOT NULL,
    turn_id text NOT NULL,
    call_id text NOT NULL,
    tool text NOT NULL,
    preview bytea,
    backend text NOT NULL,
    sha256 bytea,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    decided_at timestamp with time zone,
    decided_by uuid,
    reason text
);

ALTER TABLE ONLY public.approvals FORCE ROW LEVEL SECURITY;


--
-- Name: audit_checkpoints; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_checkpoints (
    tenant_id uuid NOT NULL,
    "position" bigint NOT NULL,
    kind text NOT NULL,
    tenant text NOT NULL,
    rows integer NOT NULL,
    hash text NOT NULL,
    entries_sha256 text NOT NULL,
    forged bigint,
    oldest timestamp with time zone,
    "time" timestamp with time zone NOT NULL,
    public_key text NOT NULL,
    signature text NOT NULL,
    entries bytea NOT NULL,
    through_seq bigint NOT NULL
);

ALTER TABLE ONLY public.audit_checkpoints FORCE ROW LEVEL SECURITY;


--
-- Name: audit_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_counts (
    tenant_id uuid NOT NULL,
    step text NOT NULL COLLATE pg_catalog."C",
    start timestamp with time zone NOT NULL,
    measure text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    calls bigint NOT NULL,
    errors bigint NOT NULL,
    total_ms double precision NOT NULL
);

ALTER TABLE ONLY public.audit_counts FORCE ROW LEVEL SECURITY;


--
-- Name: audit_events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_events (
    tenant_id uuid NOT NULL,
    seq bigint NOT NULL,
    id uuid NOT NULL,
    "time" timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    type text NOT NULL,
    tenant text NOT NULL,
    workspace_id uuid,
    workspace text,
    key_id uuid,
    session_id text,
    turn_id text,
    call_id text,
    parent_id uuid,
    tool text NOT NULL,
    arguments json,
    arguments_bytes bigint NOT NULL,
    arguments_sha256 text NOT NULL,
    arguments_truncated boolean NOT NULL,
    result json,
    result_bytes bigint NOT NULL,
    result_sha256 text NOT NULL,
    result_truncated boolean NOT NULL,
    call_hash text,
    status text NOT NULL,
    error_kind text,
    error json,
    effects json NOT NULL,
    effects_total integer NOT NULL,
    committed boolean NOT NULL,
    dry_run boolean NOT NULL,
    replayed boolean NOT NULL,
    replay_of uuid,
    approval_id uuid,
    request_id text NOT NULL,
    labels json NOT NULL,
    duration_ms double precision NOT NULL,
    terms bytea[] DEFAULT '{}'::bytea[] NOT NULL,
    mac bytea
);
ALTER TABLE ONLY public.audit_events ALTER COLUMN arguments SET COMPRESSION lz4;
ALTER TABLE ONLY public.audit_events ALTER COLUMN result SET COMPRESSION lz4;

ALTER TABLE ONLY public.audit_events FORCE ROW LEVEL SECURITY;


--
-- Name: audit_events_seq_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.audit_events ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_events_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: audit_sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_sessions (
    tenant_id uuid NOT NULL,
    session_id text NOT NULL,
    workspace_id uuid NOT NULL,
    tenant text NOT NULL,
    workspace text NOT NULL,
    turns bigint NOT NULL,
    calls bigint NOT NULL,
    errors bigint NOT NULL,
    changes bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    last_seq bigint NOT NULL
);

ALTER TABLE ONLY public.audit_sessions FORCE ROW LEVEL SECURITY;


--
-- Name: audit_terms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_terms (
    tenant_id uuid NOT NULL,
    term bytea NOT NULL,
    "time" timestamp with time zone NOT NULL,
    seq bigint NOT NULL
);

ALTER TABLE ONLY public.audit_terms FORCE ROW LEVEL SECURITY;


--
-- Name: audit_turns; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_turns (
    tenant_id uuid NOT NULL,
    session_id text NOT NULL,
    workspace_id uuid NOT NULL,
    turn_id text NOT NULL
);

ALTER TABLE ONLY public.audit_turns FORCE ROW LEVEL SECURITY;


--
-- Name: blobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.blobs (
    tenant_id uuid NOT NULL,
    backend text NOT NULL,
    sha256 bytea NOT NULL,
    size bigint NOT NULL,
    content bytea,
    object_id uuid,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);
ALTER TABLE ONLY public.blobs ALTER COLUMN content SET COMPRESSION lz4;

ALTER TABLE ONLY public.blobs FORCE ROW LEVEL SECURITY;


--
-- Name: call_rates; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.call_rates (
    tenant_id uuid NOT NULL,
    caught_up_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.call_rates FORCE ROW LEVEL SECURITY;


--
-- Name: call_records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.call_records (
    tenant_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    digest bytea NOT NULL,
    key_id uuid,
    result bytea,
    backend text NOT NULL,
    sha256 bytea,
    running_until timestamp with time zone,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE ONLY public.call_records FORCE ROW LEVEL SECURITY;


--
-- Name: discarded_objects; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.discarded_objects (
    tenant_id uuid NOT NULL,
    object_id uuid NOT NULL
);

ALTER TABLE ONLY public.discarded_objects FORCE ROW LEVEL SECURITY;


--
-- Name: file_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.file_versions (
    tenant_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    change_number bigint NOT NULL,
    op text NOT NULL,
    from_path text COLLATE pg_catalog."C",
    backend text NOT NULL,
    sha256 bytea,
    size bigint,
    content_type text,
    is_binary boolean,
    superseded_bytes bigint DEFAULT 0 NOT NULL,
    by_undo boolean DEFAULT false NOT NULL,
    audit_id uuid NOT NULL,
    session_id text,
    turn_id text,
    call_id text,
    created_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.file_versions FORCE ROW LEVEL SECURITY;


--
-- Name: files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.files (
    tenant_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    sha256 bytea NOT NULL,
    size bigint NOT NULL,
    content_type text NOT NULL,
    is_binary boolean NOT NULL,
    updated_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.files FORCE ROW LEVEL SECURITY;


--
-- Name: leases; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.leases (
    tenant_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    session_id text NOT NULL,
    lease_id uuid NOT NULL,
    key_id uuid,
    access text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.leases FORCE ROW LEVEL SECURITY;


--
-- Name: providers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.providers (
    tenant_id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    url text NOT NULL,
    header_names text[] NOT NULL,
    credentials text NOT NULL,
    trust_hints boolean NOT NULL,
    tools json NOT NULL,
    skipped json NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE ONLY public.providers FORCE ROW LEVEL SECURITY;


--
-- Name: request_records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.request_records (
    tenant_id uuid NOT NULL,
    digest bytea NOT NULL,
    request_hash bytea NOT NULL,
    response text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE ONLY public.request_records FORCE ROW LEVEL SECURITY;


--
-- Name: session_budgets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.session_budgets (
    tenant_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    session_id text NOT NULL,
    calls bigint NOT NULL,
    failing_call text,
    failures bigint NOT NULL
);

ALTER TABLE ONLY public.session_budgets FORCE ROW LEVEL SECURITY;


--
-- Name: session_reads; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.session_reads (
    tenant_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    digest bytea NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE ONLY public.session_reads FORCE ROW LEVEL SECURITY;


--
-- Name: tenants; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tenants (
    tenant_id uuid NOT NULL,
    slug text NOT NULL COLLATE pg_catalog."C",
    name text,
    suspended boolean DEFAULT false NOT NULL,
    calls_per_second double precision,
    concurrent_calls integer,
    max_stored_bytes bigint,
    audit_days double precision,
    version_days double precision,
    audit_payloads text DEFAULT 'excerpt'::text NOT NULL,
    providers_revision uuid,
    swept_below uuid,
    cleaned_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    deleted_at timestamp with time zone
);

ALTER TABLE ONLY public.tenants FORCE ROW LEVEL SECURITY;


--
-- Name: workspaces; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.workspaces (
    tenant_id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    backend text NOT NULL,
    policy jsonb NOT NULL,
    revision bigint DEFAULT 1 NOT NULL,
    head bigint DEFAULT 0 NOT NULL,
    head_id uuid,
    max_bytes bigint NOT NULL,
    max_files bigint NOT NULL,
    used_bytes bigint DEFAULT 0 NOT NULL,
    used_files bigint DEFAULT 0 NOT NULL,
    history_bytes bigint DEFAULT 0 NOT NULL,
    expired_through bigint DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    deleted_at timestamp with time zone
);

ALTER TABLE ONLY public.workspaces FORCE ROW LEVEL SECURITY;


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.alembic_version VALUES ('0001');


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.api_keys VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', NULL, '\xf32f7262d8a450e4ffdd6547ac3ace8d918416c1d495e794b906c00c28b2914a', '{call}', NULL, '{}', '2026-12-30 03:17:36.141506+00', NULL, NULL);
INSERT INTO public.api_keys VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-05e4-7b5d-b4c3-94e26f176db1', NULL, '\xc7fad1a6fd56eccae18512bd961bae0c9d1991be92fd44b10c465f770b3ea470', '{call}', NULL, '{"deny_paths": ["*.pem, *.key", "!keep", "/workspace/x"]}', '2026-12-30 03:17:36.357325+00', NULL, NULL);
INSERT INTO public.api_keys VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-05f0-7498-af4d-f7377077b00d', NULL, '\x288f499294ae0729486a7dd401d173e04d1a7959dbb12483a4e2e45c886de6d4', '{call}', NULL, '{"require_read_before_write": true}', '2026-12-30 03:17:36.369173+00', NULL, NULL);
INSERT INTO public.api_keys VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-05f8-7550-82cc-a6c1f66be7b9', NULL, '\x98bb6f43e9d803710bba40594b758dea47e3cf39ceb0ba833741508e1c8cd499', '{call}', NULL, '{}', '2026-12-30 03:17:36.377397+00', NULL, '2026-12-30 03:17:36.384124+00');
INSERT INTO public.api_keys VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-060c-7d09-9fe8-b42f965d0d45', 'made once', '\x80e7164447fadf20e691cfb982dff4630261692c11461c4b5ad76e4464e035dc', '{call}', NULL, '{}', '2026-12-30 03:17:36.396985+00', NULL, NULL);
INSERT INTO public.api_keys VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', NULL, '\x44566e92e4e4eaf0097355fa9d35662919fd8a579164dbdfc8f59b3fae28d140', '{call}', NULL, '{}', '2026-12-30 03:17:36.784487+00', NULL, NULL);
INSERT INTO public.api_keys VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-08a4-7587-bffb-ace11e471fa8', NULL, '\xcfec59d9041039425970dbd575045842807322369e6386df1a8cf8199dd6f59f', '{call}', NULL, '{"deny_paths": ["*.pem, *.key", "!keep", "/workspace/x"]}', '2026-12-30 03:17:37.061955+00', NULL, NULL);
INSERT INTO public.api_keys VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-08b0-7c0a-b57a-5107a2968aa3', NULL, '\xfb9d66138624aba46becadc71a55ebc86057aea45e39be1f9be3826e7cbec0ba', '{call}', NULL, '{"require_read_before_write": true}', '2026-12-30 03:17:37.073769+00', NULL, NULL);
INSERT INTO public.api_keys VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-08bf-7487-8d7b-a031fe9bba30', NULL, '\xf4c2882553ddcc7e8eb0a70eb9d25e155f947d824f300a5accb1fdf82adfe786', '{call}', NULL, '{}', '2026-12-30 03:17:37.088476+00', NULL, '2026-12-30 03:17:37.097594+00');
INSERT INTO public.api_keys VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-08d5-70c0-9932-b2b09504dbec', 'made once', '\x0015c234fd82a22dff1bb0568ad0ceb8ea4b743f0b0c288f517fe2c90150e2e2', '{call}', NULL, '{}', '2026-12-30 03:17:37.110333+00', NULL, NULL);


--
-- Data for Name: approvals; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.approvals VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-0654-7eef-837d-edbae68085d7', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '\x1d1a654d8bddcb72316c778761c9c4ae22e3a14d6ab10d156c53d8ea27cfeecb', '\xc01a992d2f2c1d5261d0aa9968f2053e5800bcba6005fc976be4c4f017ec359e', 'pending', true, '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', 'held', 'c0', 'write_file', '\x7b22617267756d656e7473223a7b2270617468223a2270726f642f6170702e636667222c22636f6e74656e74223a22776f726b657273203d20385c6e227d2c2264696666223a2264696666202d2d67697420612f70726f642f6170702e63666720622f70726f642f6170702e6366675c6e2d2d2d20612f70726f642f6170702e6366675c6e2b2b2b20622f70726f642f6170702e6366675c6e4040202d31202b312040405c6e2d776f726b657273203d20325c6e2b776f726b657273203d20385c6e227d', 'postgres', NULL, '2026-12-30 03:17:36.470116+00', '2026-12-31 03:17:36.470116+00', NULL, NULL, NULL);
INSERT INTO public.approvals VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0900-76e6-9b99-358780390bed', '01a2c4f4-0785-7883-af80-02d35073c223', '\xea132a0e880a2bb750487e8869ee02644ba3c6df77a3d6d4c70b0717cfde7bb7', '\xc01a992d2f2c1d5261d0aa9968f2053e5800bcba6005fc976be4c4f017ec359e', 'pending', true, '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', 'held', 'c0', 'write_file', '\x7b22617267756d656e7473223a7b2270617468223a2270726f642f6170702e636667222c22636f6e74656e74223a22776f726b657273203d20385c6e227d2c2264696666223a2264696666202d2d67697420612f70726f642f6170702e63666720622f70726f642f6170702e6366675c6e2d2d2d20612f70726f642f6170702e6366675c6e2b2b2b20622f70726f642f6170702e6366675c6e4040202d31202b312040405c6e2d776f726b657273203d20325c6e2b776f726b657273203d20385c6e227d', 's3', NULL, '2026-12-30 03:17:37.154133+00', '2026-12-31 03:17:37.154133+00', NULL, NULL, NULL);


--
-- Data for Name: audit_checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.audit_checkpoints VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 31, 'rows', 'on-postgres', 31, '96537507e86708697f7268aaf235f39c06f7cbb7c11ceb7b428d67790b6e1328', '986d8b377d1988de20dd70d0e805d2541ba0e30efa0ee74152f4970c07847910', NULL, '2026-12-30 03:17:36.092263+00', '2026-12-30 03:17:36.563798+00', '5138d104951c5824f4b057ab09859cfe6a5d2d9413280ee477810299c8567dac', '5285d4c790c6b1f7c913e3f5586cb674dad5345470f10522d044f8e422930b5830775fe0c83ab6d3b0f09838cbf34882438b89803481360e0746038907066804', '\x01a2c4f404db7ef7a6f017b3b84229f48a2a5e5ebbd60f4501a2c4f404fd7e98a38cf8715113a10d202d16d955ccd7b301a2c4f40511701a99b1cf287cf0fa46691b9a183930eee401a2c4f4051b74b9b5d7aae6005ae1890fde5b5eacda821101a2c4f405417ce084ae008c1e91f36b7c6c5579e3dbe1c501a2c4f4054e7c8a907b9e1a589bb138b2aa29751865a65801a2c4f4055b7858964306b8686ee93cc1be5460d6b1006001a2c4f405687b4284cd77dd88768e4bda3130d30e756b8801a2c4f405767c28acb3e2bab184f3131bfc422aa1fbeb1001a2c4f405847f9fae5e2c34ad9ccd75f1d895d90c99e0a701a2c4f405917fb38a9b61149e42c1bd6bb706a8e67983ed01a2c4f4059d74fb9330e4bfd5a3683de19165a5a52c27cf01a2c4f405a87db28be306f305f06ac77baf0e847dcfbe2801a2c4f405b67e53a9efafdc873dec6b593bb17d6e48daf001a2c4f405c278278da8bee53182e40268ef94954ab0410501a2c4f405cd7f598fc1b986b4305b0bb66311bc7c22e80f01a2c4f405d7714e84b393617683e039bfc4faa79d02382601a2c4f405e77112973e56d512006e7fb0da57e5941b704d01a2c4f405f27c5ca91e0365bb125924dc59f33bf3a8f3c801a2c4f405fa7f0190d2be8bc82d627ac036b5a591cfff2101a2c4f406037e61abb1c017e341ec3a03206dd041ba0e3a01a2c4f4060e764baa598704424294fc48328dd47ed23b5701a2c4f406177ba7ad0ac696790d6b907903f610da43954c01a2c4f406447aafaba7b3cd4e4773bab1e45cad26d509de01a2c4f4064e716483be8909e8eb51c8315433fbab1276b001a2c4f4065d785a97197894061f3f8c18aaa455c0dda2fc01a2c4f406687bfbb9f8951332dd8501d9a1cf515cd0e19101a2c4f406757452b08f3e972e41a21569e217e76c769fd801a2c4f4067f78e58ab1676499f907562b37450047cbafb701a2c4f4068c712f928b01a5e83c304f90d824c2d2e99f1601a2c4f4069d793180a433e85717337aedcf555fbd7dded2', 31);
INSERT INTO public.audit_checkpoints VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 31, 'rows', 'on-s3', 31, 'ed3f6743a43f4a1b9d74a0319cee916182128ee19ea5271c50d1d9b5cc5797b5', '4890d3385407bec3e965fc02e8bb8cb18c51163ad7543f2545674b7895db2ecf', NULL, '2026-12-30 03:17:36.765489+00', '2026-12-30 03:17:37.227354+00', '5138d104951c5824f4b057ab09859cfe6a5d2d9413280ee477810299c8567dac', 'ee546efeaf37bd2e0104da56cfbcd048c23acadbabf6371f1415b65081f0482bf64acea8423621c8f0a51e3adef6ac9a8f90ee76749908bd154e2fb2d201a50b', '\x01a2c4f4077d70269aba08e022c099b029f5a927b5371f3301a2c4f40785739c8de5a2791d2f88636927246a9ff359f001a2c4f4079374f2ba261b8895dbd7ce9c61d095accb87f901a2c4f4079872b3b7f37ce9943252fa7317c442ffa8124d01a2c4f407ae73a79b828600d6a4eb28551cadba18c9998601a2c4f407c27442b5fa94ba8700f35c60c5d7216edfca4201a2c4f407d67a1eb04fe08aadfc5351dedd3ad7bc980c4101a2c4f407e8717b9bba9fece82e4867b59e34201776df7b01a2c4f407fb7b54a5833a80ebb9fc5b531f0aa16874a1f701a2c4f4080d75c9b96ab196bd32436812672173e14279b601a2c4f4082079768248a8213178a6e02aa9638524cefe8101a2c4f408327d3890d5b5a2fdb0ae7b44aa8418f44893d201a2c4f40847768a913a95ed6d61f4298ca2d47bf1dfcfe601a2c4f408597338ba3b2a9becf22cdf1c12808337f5e89a01a2c4f4086b70f3a48c16b5c256d8e17a94d264f15b1b1c01a2c4f4087f7d01bcd532f38556b724dbfd6a200911cf1d01a2c4f4089174ed84c22c741d71823703bf876965f9798801a2c4f408a87c7b99ba7a9740272d3284fe400e54aa658f01a2c4f408b3771a92dec311e3b160ca9767da8139f0f65501a2c4f408c279458a4d73011693e5abd34d9728d7442fdf01a2c4f408cd7c1c917a7492770edaa303eb1717d8674a3f01a2c4f408d87f5c8c933606a143020cab5d002efc4bd00d01a2c4f408de740d9d726bec99f2bac2648d632307a9a35601a2c4f408f27908bf7f130f4c9bc3be9423cfa3d5b0cf1b01a2c4f408fb7268b83f7122e351decd53a778c00155c24401a2c4f409087c3ea8cb8dfda390c2f244096bf09dfa927601a2c4f40910724c8b533ffa9150f8f78e07888849d1d44601a2c4f4091b72dc860c53b7352d7dfe0c24ed7f96fd85da01a2c4f409247e9fa2aae66762af3397e2052d1f2b457fa301a2c4f4092e7e9ab90cdc4f95a2ce64040c118bb09d8eaa01a2c4f4093c77548d14ea6d3db371809dc470e0fc242eec', 68);


--
-- Data for Name: audit_counts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'tool', 'delete_file', 1, 0, 3.33);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'latency', '0', 1, 1, 0.44);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'tool', 'edit_file', 2, 1, 14.26);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'latency', '4', 1, 0, 5.79);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'tool', 'move_file', 1, 0, 2.71);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'latency', '5', 1, 0, 11.52);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'latency', '5', 1, 0, 11.52);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'tool', 'write_file', 1, 0, 5.79);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'latency', '0', 1, 1, 0.44);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'error', 'validation', 2, 2, 3.18);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'latency', '2', 1, 0, 1.14);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'latency', '4', 1, 0, 5.79);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'tool', 'write_file', 1, 0, 5.79);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'latency', '2', 1, 0, 1.14);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'tool', 'read_file', 2, 1, 1.5799999999999998);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'latency', '3', 3, 1, 8.780000000000001);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'tool', 'move_file', 1, 0, 2.71);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'latency', '3', 3, 1, 8.780000000000001);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'error', 'validation', 2, 2, 3.18);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'tool', 'read_file', 2, 1, 1.5799999999999998);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'day', '2026-12-30 00:00:00+00', 'tool', 'delete_file', 1, 0, 3.33);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'hour', '2026-12-30 03:00:00+00', 'tool', 'edit_file', 2, 1, 14.26);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'error', 'validation', 2, 2, 2.9699999999999998);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'tool', 'delete_file', 1, 0, 2.14);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'tool', 'read_file', 2, 1, 1.32);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'tool', 'write_file', 1, 0, 4.83);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'latency', '5', 1, 0, 11.06);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'tool', 'edit_file', 2, 1, 13.71);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'tool', 'read_file', 2, 1, 1.32);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'latency', '4', 1, 0, 4.83);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'latency', '2', 1, 0, 1);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'latency', '3', 3, 1, 7.48);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'tool', 'write_file', 1, 0, 4.83);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'latency', '0', 1, 1, 0.32);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'tool', 'delete_file', 1, 0, 2.14);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'latency', '4', 1, 0, 4.83);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'tool', 'move_file', 1, 0, 2.69);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'latency', '5', 1, 0, 11.06);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'error', 'validation', 2, 2, 2.9699999999999998);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'tool', 'move_file', 1, 0, 2.69);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'tool', 'edit_file', 2, 1, 13.71);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'latency', '3', 3, 1, 7.48);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'day', '2026-12-30 00:00:00+00', 'latency', '0', 1, 1, 0.32);
INSERT INTO public.audit_counts VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'hour', '2026-12-30 03:00:00+00', 'latency', '2', 1, 0, 1);


--
-- Data for Name: audit_events; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 1, '01a2c4f4-04db-7ef7-a6f0-17b3b84229f4', '2026-12-30 03:17:36.092263+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'tenant.create', '{"id":"on-postgres"}', 20, 'decc65437f2b365bac61859208588590e9775a46ca2e0d4200f84864dd3ca8da', false, '{"id":"on-postgres","name":null,"suspended":false,"limits":{"calls_per_second":null,"concurrent_calls":null,"max_stored_bytes":null},"retention":{"audit_days":null,"version_days":null},"audit_payloads":"excerpt","created_at":"2026-12-30T03:17:36.091097Z"}', 255, 'b741e06e00d51ac43bb975c3f2bb9546d9942f1b67a615f8af19d422c1d66e81', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f404d6786598fe2889398b8ded', '{}', 0, '{}', '\x5d9131569353a29d4dece6a6fc228ab0');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 2, '01a2c4f4-04fd-7e98-a38c-f8715113a10d', '2026-12-30 03:17:36.129399+00', 'admin', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'workspace.create', '{"name":"main","backend":"postgres","policy":{"approval":[{"paths":["prod/"]}],"max_calls_per_session":100},"quota":null}', 121, '42b4322113510e3b63549acc714317d6769ff98665160ac3829796299a8651e2', false, '{"name":"main","backend":"postgres","policy":{"read_only":false,"disable_extended":false,"hide_hidden_paths":false,"allowed_extensions":null,"deny_paths":[],"read_only_paths":[],"max_file_bytes":1048576,"extra_tools":[],"allowed_tools":null,"excluded_tools":[],"descriptions":{},"repair_arguments":true,"loose_edits":false,"require_read_before_write":false,"approval":[{"tools":null,"paths":["prod/"]}],"redact_secrets":false,"call_timeout_seconds":120.0,"max_result_bytes":65536,"max_scan_bytes":536870912,"max_calls_per_session":100,"max_repeated_failures":null},"quota":{"max_bytes":1073741824,"max_files":100000},"usage":{"bytes":0,"files":0,"history_bytes":0},"created_at":"2026-12-30T03:17:36.127682Z"}', 708, '329339309b5d0e140043c519fadde7a98c9ff9b0f04052e6087d2b9285f068a8', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f404f6789abd66e52826ef7c72', '{}', 0, '{}', '\x2fccb867def103873d3ae18683b72d07');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 3, '01a2c4f4-0511-701a-99b1-cf287cf0fa46', '2026-12-30 03:17:36.145587+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{}', 2, '44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', false, '{"id":"01a2c4f4-050b-7fb4-9f04-2d57176e2d4b","name":null,"scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:36.141506Z","expires_at":null,"revoked_at":null}', 184, '21dcc8a0e2914d9a7327d620f2afe812eebfb0f699f4ea154d2b3fe2bb9f6565', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f405067bb09c5274a09aec95e1', '{}', 0, '{}', '\x9fc7ef9f28c08a477f285493835d98e6');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 4, '01a2c4f4-051b-74b9-b5d7-aae6005ae189', '2026-12-30 03:17:36.18439+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"notes.md","size":8,"sha256":"612f2897b823ee772abe6f30208554d340b0bd79e7926c8df493ad44f8781289"}', 104, 'a8d4f39d1f68504b2b146f095489142213b4e7b2ff33b766d8725184ee409c85', false, '{"path":"notes.md","size":8}', 28, '7feb3886afbb240fee70d21ba3257825d1d4aaddfb056bf247c57f842c348cd7', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"notes.md","bytes_after":8}]', 1, true, false, false, NULL, NULL, '01a2c4f405167e6c813a1dac60ea08d2', '{}', 20.38, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\x536775f6054e2a1bf41aef4a2962de2f');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 5, '01a2c4f4-0541-7ce0-84ae-008c1e91f36b', '2026-12-30 03:17:36.198831+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"draft.md","size":12,"sha256":"556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8"}', 105, '9dacafb507f0efa6d0a38643760419be57c256cbefb23a6a8500a3baf3b3a183', false, '{"path":"draft.md","size":12}', 29, '991263b952d24e46e6f8a56b60b14ccea9b33d7bf1064295230604ae0f8b3680', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"draft.md","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f4053f76539cf34da297967d89', '{}', 1.26, '{"\\xddcf743ea0210c50825f62dd65bb9fa1"}', '\xe96798a232e9d956ed4d3ffb6db9c581');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 6, '01a2c4f4-054e-7c8a-907b-9e1a589bb138', '2026-12-30 03:17:36.211574+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"old.md","size":14,"sha256":"42bfd2e093ab1129ff3fa0b86a8473bcd4a3977a3e572ecb0f48bc74cc410cc5"}', 103, '6768196a1f18931c227d8e2b1048b22396bd905542f9d7798779935d2e0ac47d', false, '{"path":"old.md","size":14}', 27, 'e99e4897d0b428d5cfac214016d1703fb136e8f3134598b59f0ca6290b3f6ca0', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"old.md","bytes_after":14}]', 1, true, false, false, NULL, NULL, '01a2c4f4054c7c4ea688fb4336d281c2', '{}', 1.13, '{"\\xec22354eea59290906e0c5c799f5c970"}', '\xfbb43e731cb7b2ef1667511434c4e0f7');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 7, '01a2c4f4-055b-7858-9643-06b8686ee93c', '2026-12-30 03:17:36.224843+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"seen.md","size":20,"sha256":"4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359"}', 104, 'b82379149727c35206baaa5461ce36a3465124a97e035e53ef5a305a058c4f86', false, '{"path":"seen.md","size":20}', 28, '0fbb60cb10c1caa2a3c61923251061156c23f02618c1a076d9928fa74e2cb520', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"seen.md","bytes_after":20}]', 1, true, false, false, NULL, NULL, '01a2c4f405597e63989a1074e587b4e4', '{}', 1.36, '{"\\x550838b23e96069aeb57e02ad3a0cd80"}', '\xf4f4f2a5a591c5beabeb6e72edac16e0');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 8, '01a2c4f4-0568-7b42-84cd-77dd88768e4b', '2026-12-30 03:17:36.237343+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"prod/app.cfg","size":12,"sha256":"27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5"}', 109, '60ea27f590d9433824a6bba0ab748e3b78060d2dfd129ffef7b64a51b04d6506', false, '{"path":"prod/app.cfg","size":12}', 33, '0e55a90c0aad17289831d72ae6add54503e44754401ad40f7a99ba2d717b1e0b', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"prod/app.cfg","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f405667a8dab5cc8ca07cbc90a', '{}', 1.27, '{"\\x6fe89b322f8049ac71af369684d40080"}', '\x918b61954db1257c1a8b9bc9e016e8fe');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 9, '01a2c4f4-0576-7c28-acb3-e2bab184f313', '2026-12-30 03:17:36.252334+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"größe.bin","size":256,"sha256":"40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880"}', 117, '803a0fd3d695f95511cf957f3f350617603da1b53a9a48a15763197d8dd4411b', false, '{"path":"größe.bin","size":256}', 41, 'd611c6ae7592926e9668bbbe402747fef37f2f14885a6a0a7885d8b8e282c93c', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"größe.bin","bytes_after":256}]', 1, true, false, false, NULL, NULL, '01a2c4f4057374e49b4a329d865f75d3', '{}', 1.29, '{"\\x2f1edd91f0772e7f09813c5d34b68049"}', '\x23bd54c6a7d8fa984eda6db316ed6180');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 10, '01a2c4f4-0584-7f9f-ae5e-2c34ad9ccd75', '2026-12-30 03:17:36.265872+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"windows.txt","size":6,"sha256":"96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6"}', 107, '5b4d1793d37fea9fdd5d76263c995a1be2c29da6046c018c4d007fe5904aab76', false, '{"path":"windows.txt","size":6}', 31, '9f5886b08ae9b7ddc7cd1fa95d3580505a39e80faf344991aaa6d4bbc8dc1939', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"windows.txt","bytes_after":6}]', 1, true, false, false, NULL, NULL, '01a2c4f405827f8e8450718fac056574', '{}', 1.42, '{"\\x648660af1e9f59072288054a3c874163"}', '\xf19630166bb79e636eae46bc829137d4');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 11, '01a2c4f4-0591-7fb3-8a9b-61149e42c1bd', '2026-12-30 03:17:36.278335+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"empty","size":0,"sha256":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}', 101, '4960a36d6c8df9d7eaf70fecc09218417942971e497ca1cbc8cc36ada07cc41d', false, '{"path":"empty","size":0}', 25, '88a6c8b5ccef9c1aac250dac080fa472e5df8b9fd52a993a85ae7c6bcb469657', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"empty","bytes_after":0}]', 1, true, false, false, NULL, NULL, '01a2c4f4058f7bddad4fa90a4a0ad40c', '{}', 1.3, '{"\\x2c02fae3fb42de96ae8a9b77bd769435"}', '\x089375bd81ec2b3e1def042fd9c5fec5');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 12, '01a2c4f4-059d-74fb-9330-e4bfd5a3683d', '2026-12-30 03:17:36.289988+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"~/x","size":24,"sha256":"0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3"}', 100, '7dbadbb5bcb4106e6ae6915712c3e804722fa6e70545aa5ef667b3db9c3c5bae', false, '{"path":"~/x","size":24}', 24, '54df667ad9b0b0f75e8d8ebd93f34628d76fa8e0c5b63e8a7a7c4a1370ca08d5', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"~/x","bytes_after":24}]', 1, true, false, false, NULL, NULL, '01a2c4f4059b7cc5ac7dce59ab9c4350', '{}', 1.12, '{"\\xae7b5624e67cfb1bafeae24aa980aab8"}', '\x8ee02d32a7f213914bd311eaeb8e6d54');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 13, '01a2c4f4-05a8-7db2-8be3-06f305f06ac7', '2026-12-30 03:17:36.301283+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"workspace/x","size":28,"sha256":"75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7"}', 108, '50dddfb5f669acd97711ec127816e8f8390b0f44c6ba92516269311e98f1de70', false, '{"path":"workspace/x","size":28}', 32, '278852581a7b6d566ff7cfad295e7c9182afb1814811ea23d00f6ccd3c1694f3', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"workspace/x","bytes_after":28}]', 1, true, false, false, NULL, NULL, '01a2c4f405a6702a97603c8181dcdef0', '{}', 1.09, '{"\\x662db28cb9ce15ceac264959309a1456"}', '\x00dfdd37423e05d4dadf6023b07c8c48');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 14, '01a2c4f4-05b6-7e53-a9ef-afdc873dec6b', '2026-12-30 03:17:36.314765+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"x","size":12,"sha256":"d80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446"}', 98, 'dff81963a5f3a55546e3aeac24c24b5461d0aa2713ba9460a5fd8d86e1e866e5', false, '{"path":"x","size":12}', 22, '23dd9fa79e66382d69760b3d9bfbea19dfd8a43bd38de95db3297b7c1a51bb61', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"x","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f405b37f8884b758aee3402b5f', '{}', 1.1, '{"\\x7d2dc4acb62b9ee9459bb209c17f7a99"}', '\xab4a1901e95f0991eb0c36aa353024be');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 15, '01a2c4f4-05c2-7827-8da8-bee53182e402', '2026-12-30 03:17:36.326262+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"site.pem","size":14,"sha256":"f15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d"}', 105, '000d6013bf7894c6e13e9a87cb774348ed68ca88f415561340a0b916a0a7ccfb', false, '{"path":"site.pem","size":14}', 29, 'bf5be4e0fc7742a361f92c0199ae2a9f5e87955b9f92a158ba78ebafa08775fa', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"site.pem","bytes_after":14}]', 1, true, false, false, NULL, NULL, '01a2c4f405bf7d04991de1330159479c', '{}', 1.11, '{"\\x1a3799d673c215ff426e7939ddbd707f"}', '\x0b5d9ec16fc7e8c7ad0c76ccebb14199');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 16, '01a2c4f4-05cd-7f59-8fc1-b986b4305b0b', '2026-12-30 03:17:36.336811+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"site.key","size":6,"sha256":"c705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf"}', 104, 'fc7b0b90ad38d93756550325cef6e36ecea744f8c46a106816909fd069064a83', false, '{"path":"site.key","size":6}', 28, '77b499370c6108984c4d8bfa66dc4cc4f4cb73e5080baf687bf9dc3a12233a2d', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"site.key","bytes_after":6}]', 1, true, false, false, NULL, NULL, '01a2c4f405cb7a0f98a7cdad14dc627b', '{}', 0.99, '{"\\x750508c6c27e88b041682432602ae68c"}', '\xa1bf0127e805d92c31840cfa4fd0c731');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 17, '01a2c4f4-05d7-714e-84b3-93617683e039', '2026-12-30 03:17:36.346503+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"!keep","size":18,"sha256":"37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b"}', 102, '9be694273057ef67fefd8f2a5bbbae2802fd3349c25f8987f932da3644881805', false, '{"path":"!keep","size":18}', 26, 'd5ad57c7006d8aa0c950bb5f6f8d418ecd0968847f02f8cfc8a8c5e247cde1c4', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"!keep","bytes_after":18}]', 1, true, false, false, NULL, NULL, '01a2c4f405d571028c0149ec4d30fdee', '{}', 0.93, '{"\\xb5a2227d798ba27c7da4147309b8e4dd"}', '\xf8021bb7d24328eecd525b0f4523e17e');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 18, '01a2c4f4-05e7-7112-973e-56d512006e7f', '2026-12-30 03:17:36.359274+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{"policy":{"deny_paths":["*.pem, *.key","!keep","/workspace/x"]}}', 65, '5004b3c1ec3088837d92da96faa1176a23771cde79f9fcb44a8a981f9da54d2c', false, '{"id":"01a2c4f4-05e4-7b5d-b4c3-94e26f176db1","name":null,"scopes":["call"],"workspaces":null,"policy":{"deny_paths":["*.pem, *.key","!keep","/workspace/x"]},"created_at":"2026-12-30T03:17:36.357325Z","expires_at":null,"revoked_at":null}', 236, '73a9a94ddae4d1117d3d50aa3d1b1679232426f4ee54510bd669823cce46a727', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f405de78dbb2c7c81a3b093d9b', '{}', 0, '{}', '\xceec068dc6417fac89200c582c7bd9bf');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 19, '01a2c4f4-05f2-7c5c-a91e-0365bb125924', '2026-12-30 03:17:36.370931+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{"policy":{"require_read_before_write":true}}', 45, '86d92b69009192caaf1174142292091f53779663ead4c0e5b1cb97a53da5f173', false, '{"id":"01a2c4f4-05f0-7498-af4d-f7377077b00d","name":null,"scopes":["call"],"workspaces":null,"policy":{"require_read_before_write":true},"created_at":"2026-12-30T03:17:36.369173Z","expires_at":null,"revoked_at":null}', 216, '3160a6323edc1a2f7ac14e9a280da2138d2c739eacc194c66649030c62830eff', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f405ed73ee9900f63319d52b0b', '{}', 0, '{}', '\xbbc434e9b530360f362be12d5aa4b061');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 20, '01a2c4f4-05fa-7f01-90d2-be8bc82d627a', '2026-12-30 03:17:36.379124+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{}', 2, '44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', false, '{"id":"01a2c4f4-05f8-7550-82cc-a6c1f66be7b9","name":null,"scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:36.377397Z","expires_at":null,"revoked_at":null}', 184, '515a63821161a11fb3929ead8c6020729083a350f93e72495102650f66ebe156', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f405f572dc9dbfdc78682d7387', '{}', 0, '{}', '\x5385ef235345324b57de7a4aad60dd2d');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 21, '01a2c4f4-0603-7e61-abb1-c017e341ec3a', '2026-12-30 03:17:36.387506+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.revoke', '{"id":"01a2c4f4-05f8-7550-82cc-a6c1f66be7b9"}', 45, '0d594200e9f39153e35011fbd4e697a91a3d8af7ba177b81f12a16490609e560', false, '{"id":"01a2c4f4-05f8-7550-82cc-a6c1f66be7b9","name":null,"scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:36.377397Z","expires_at":null,"revoked_at":"2026-12-30T03:17:36.384124Z"}', 209, '0bc877e9bf20980e55b54ccbf77446d3ab99a4e297d9a77f67fb7e9f4b000a86', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f405fd77c1b78a1fa34083312f', '{}', 0, '{}', '\x0e4cf5d6c23409e9c0ef795a2338538c');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 22, '01a2c4f4-060e-764b-aa59-8704424294fc', '2026-12-30 03:17:36.398812+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{"name":"made once"}', 20, '93cbfcfb917dc83652f20dce6e399f84c3d48e44fe300729b9958bfad0c048f6', false, '{"id":"01a2c4f4-060c-7d09-9fe8-b42f965d0d45","name":"made once","scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:36.396985Z","expires_at":null,"revoked_at":null}', 191, 'ca39e1b16f993d1e34db6bee74165a569b99aa5f5ef57d63605545bf4925f205', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f40607759685c04df9df979978', '{}', 0, '{}', '\xdc633a0cc24d325ead268ae25f426660');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 23, '01a2c4f4-0617-7ba7-ad0a-c696790d6b90', '2026-12-30 03:17:36.436897+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', 'edit', 'c0', NULL, 'edit_file', '{"path":"notes.md","old_string":"END","new_string":"two END"}', 61, '65908dadb34e37f03cda8aeb6827a42c75f796f2811792da5228d83fbaaa7525', false, '{"path":"notes.md","replacements":1,"size":12}', 46, '7eaf5784161ab1ce264616a358b1eb5e073017de8048ef441734dfc70f59d4b1', false, 'a7b844ca865a9a7d8ac0401231a0c116a8eed1f6158ac8d3f127fec0fd270495', 'ok', NULL, NULL, '[{"kind":"file","op":"modify","path":"notes.md","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f40614729a87d879e2a3918274', '{"user":"ada"}', 11.52, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2","\\x0094f613ae306238f70e24e2936204d9"}', '\x07c50f39ce2f542781effe6c46b8ffb8');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 24, '01a2c4f4-0644-7aaf-aba7-b3cd4e4773ba', '2026-12-30 03:17:36.456539+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', 'failed', 'c0', NULL, 'edit_file', '{"path":"notes.md","old_string":"absent","new_string":""}', 57, 'ef0a0407ae6b9d873ecf781a8c55412df19320799e148c138b33b06f0ea9cffd', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '65fcc27dce2d43ccb11cf3b1e4cc57c6ebbc362cc7ec5e4047f0a2f8ce122136', 'error', 'validation', '{"kind":"validation","code":"no_match","message":"The file does not hold old_string. Nothing like it is there either: read the file again and copy the text exactly."}', '[]', 0, false, false, false, NULL, NULL, '01a2c4f406417c6e87054c2d1664d01f', '{}', 2.74, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\x9541f51986fa0d019088fa1e42c6b72c');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 25, '01a2c4f4-064e-7164-83be-8909e8eb51c8', '2026-12-30 03:17:36.470668+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', 'held', 'c0', NULL, 'write_file', '{"path":"prod/app.cfg","content":"workers = 8\n"}', 49, '9f9699f607a8c0e515070109c34d3a5f061cdd519dd26272fb8c6882f2bf2c57', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '2c742d4c84c681d13060d5b51d0940056382bbcb3fe5b57f8e5ce57282819300', 'pending', NULL, NULL, '[]', 0, false, false, false, NULL, '01a2c4f4-0654-7eef-837d-edbae68085d7', '01a2c4f4064d74c7a443c1dfb0666c83', '{}', 5.79, '{"\\x6fe89b322f8049ac71af369684d40080"}', '\xb7b9a0d3630091fdf15409ba8f14647f');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 26, '01a2c4f4-065d-785a-9719-7894061f3f8c', '2026-12-30 03:17:36.483925+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', 'tidy', 'c0', NULL, 'move_file', '{"source":"draft.md","destination":"final.md"}', 46, 'f635054ccb06457aa362ddc91683ebbddfd71c6e590abec4fbeaa26eaf20bf3d', false, '{"source":"draft.md","destination":"final.md","size":12}', 56, '985257cc7afcd5ab90185d39c08dbf569866e46fe50f35b1c4a28a2945d483d9', false, '1e320d75fdbcc779b07a3221b58ad99d7b44867a32a63cabbe77395d1b44f04e', 'ok', NULL, NULL, '[{"kind":"file","op":"rename","path":"final.md","from_path":"draft.md","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f4065b70ce9656cadfaeaedf43', '{}', 2.71, '{"\\xddcf743ea0210c50825f62dd65bb9fa1","\\x3b2d28900f00b0ca9b1075da5b0d2b13"}', '\xbd62b79f650bd5f2cdf5dbd05ea8b83d');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 27, '01a2c4f4-0668-7bfb-b9f8-951332dd8501', '2026-12-30 03:17:36.494184+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', 'tidy', 'c1', NULL, 'delete_file', '{"path":"old.md"}', 17, 'fce56874ac83b52f3a0b64a91ffd895b822a7e70b662c2f0c416221f103e9822', false, '{"path":"old.md"}', 17, 'fce56874ac83b52f3a0b64a91ffd895b822a7e70b662c2f0c416221f103e9822', false, '221e428111879063f4428712e83600dbff38a1365890d5e605907cdc8624a13a', 'ok', NULL, NULL, '[{"kind":"file","op":"delete","path":"old.md"}]', 1, true, false, false, NULL, NULL, '01a2c4f4065b70ce9656cadfaeaedf43', '{}', 3.33, '{"\\xec22354eea59290906e0c5c799f5c970"}', '\x5fce40c1e91b9cf77535276c418cff29');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 29, '01a2c4f4-067f-78e5-8ab1-676499f90756', '2026-12-30 03:17:36.514324+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', '1c3951cc81e74f3d873bb5d232bcd2fa', 'c0', NULL, 'read_file', '{"path":"absent ☃","extra":[1e+22,-0.0,1180591620717411303424,"␀   😀"]}', 97, '5de715993fdaa3b6b0ff20b12dd914c7f67c8566af70348b599a745ebc6ba547', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '0f6f227243385732ab4d4aafa550cee25e1a189dcafd12bdb9a96aa7d43f987d', 'error', 'validation', '{"kind":"validation","code":"invalid_arguments","message":"Invalid arguments for read_file: \"extra\" is unknown; the arguments are path, offset, limit, column."}', '[]', 0, false, false, false, NULL, NULL, '01a2c4f4067e7b2b9b7b232332ddf163', '{}', 0.44, '{"\\xd3a3dea673285e90411eb2664e0dbae3"}', '\x7efdd5a33e8266015e43146509c82b63');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 30, '01a2c4f4-068c-712f-928b-01a5e83c304f', '2026-12-30 03:17:36.530557+00', 'admin', 'on-postgres', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'leased', NULL, NULL, NULL, NULL, NULL, 'workspace.create', '{"name":"leased","policy":{"deny_paths":["*.pem, *.key","!keep","/workspace/x"]},"from_workspace":"main"}', 105, '9156b91b509ca7b331db36609336e819cc4384431cf73b781e71c695274ad903', false, '{"name":"leased","backend":"postgres","policy":{"read_only":false,"disable_extended":false,"hide_hidden_paths":false,"allowed_extensions":null,"deny_paths":["*.pem, *.key","!keep","/workspace/x"],"read_only_paths":[],"max_file_bytes":1048576,"extra_tools":[],"allowed_tools":null,"excluded_tools":[],"descriptions":{},"repair_arguments":true,"loose_edits":false,"require_read_before_write":false,"approval":[],"redact_secrets":false,"call_timeout_seconds":120.0,"max_result_bytes":65536,"max_scan_bytes":536870912,"max_calls_per_session":null,"max_repeated_failures":null},"quota":{"max_bytes":1073741824,"max_files":100000},"usage":{"bytes":420,"files":13,"history_bytes":0},"created_at":"2026-12-30T03:17:36.528323Z"}', 719, '9c37cdd4748e793ae215bd52ef4f583ee3ebbc116a3674c63dc6abc4ada814d6', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f406877eec95dc41f0aae71023', '{}', 0, '{}', '\xd2d223b5faf5d265426ed3c814704d77');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 32, '01a2c4f4-06f9-7123-a92c-c96eb91fabc7', '2026-12-30 03:17:36.635504+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 's', '244eec04abe24ff6b37f55018da18ec5', 'c0', NULL, 'read_file', '{"path":"absent ☃","extra":[1e+22,-0.0,1180591620717411303424,"␀   😀"]}', 97, '5de715993fdaa3b6b0ff20b12dd914c7f67c8566af70348b599a745ebc6ba547', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '0f6f227243385732ab4d4aafa550cee25e1a189dcafd12bdb9a96aa7d43f987d', 'error', 'validation', '{"kind":"validation","code":"invalid_arguments","message":"Invalid arguments for read_file: \"extra\" is unknown; the arguments are path, offset, limit, column."}', '[]', 0, false, false, false, NULL, NULL, '01a2c4f406f7746182648ca241d9be4e', '{}', 0.38, '{"\\xd3a3dea673285e90411eb2664e0dbae3"}', '\xb74f88a364c05de32bbc9ee7eb5e7d07');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 33, '01a2c4f4-0706-7e8a-b064-8ed3be45dd79', '2026-12-30 03:17:36.646288+00', 'admin', 'on-postgres', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'tenant.update', '{"audit_payloads":"hash"}', 25, '1444851065ce1fc12f0bd2590f4f81a6e0114886c46b8e2f54dfe78236a65690', false, '{"id":"on-postgres","name":null,"suspended":false,"limits":{"calls_per_second":null,"concurrent_calls":null,"max_stored_bytes":null},"retention":{"audit_days":null,"version_days":null},"audit_payloads":"hash","created_at":"2026-12-30T03:17:36.091097Z"}', 252, '62e4701e7262d053ef4e5d0193f926bfbc260a441a34aaa7a0079edfd2a9762c', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f4070077ff8bb994a90764e9f8', '{}', 0, '{}', '\xb5cb615755b4c4272e2aa97d64e86107');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 34, '01a2c4f4-070c-7dea-aad9-669825f47cf4', '2026-12-30 03:17:36.654735+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.get', NULL, 19, '3b321ffc343470aa8823b957731117919703f97ff7267821a111070f0ac2dd7e', true, NULL, 117, 'b7b493c220b01d6a49ebfbddde4a1ca7ca3d486eaa4b3f9c7ea95a0c1e53f7f1', true, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"read","path":"notes.md"}]', 1, false, false, false, NULL, NULL, '01a2c4f4070976f9b9af71fe9d1249fb', '{}', 1.21, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\x06a366d4325d3331691b24e425cf9e0e');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 35, '01a2c4f4-0715-7b23-807f-4c0028c886e7', '2026-12-30 03:17:36.664417+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.list', NULL, 13, '07a8c76bdd9a11603b5535d4af9ef1b69a7258e238b8b61416a94cbf1a7f14a8', true, NULL, 12, 'bfe5200ecf7f624bf99cfa18a1a9fbe0aef8d6628f9d50c6fb1c26ba24384257', true, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f4071271758b6f70ce076c3377', '{}', 2.68, '{}', '\x12fc55930414fdc630b6808f4a4adc3a');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 37, '01a2c4f4-0728-775c-bd48-05ac7de0ecb1', '2026-12-30 03:17:36.683184+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.versions', NULL, 17, 'fce56874ac83b52f3a0b64a91ffd895b822a7e70b662c2f0c416221f103e9822', true, NULL, 14, '5a2eeebc7c591ee6b6dfcc5e6563095c27a44b5129b544c69d97562f26b27b8c', true, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f407277ba79d38152811b24328', '{}', 1.84, '{"\\xec22354eea59290906e0c5c799f5c970"}', '\xff94352e5d036ce77ceb6cefbd5df1b0');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 52, '01a2c4f4-086b-70f3-a48c-16b5c256d8e1', '2026-12-30 03:17:37.016079+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"site.pem","size":14,"sha256":"f15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d"}', 105, '000d6013bf7894c6e13e9a87cb774348ed68ca88f415561340a0b916a0a7ccfb', false, '{"path":"site.pem","size":14}', 29, 'bf5be4e0fc7742a361f92c0199ae2a9f5e87955b9f92a158ba78ebafa08775fa', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"site.pem","bytes_after":14}]', 1, true, false, false, NULL, NULL, '01a2c4f408697c529f56fe303208e69b', '{}', 9.6, '{"\\x1a3799d673c215ff426e7939ddbd707f"}', '\xd8fc69ce5c715a20891ecff89990facb');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 53, '01a2c4f4-087f-7d01-bcd5-32f38556b724', '2026-12-30 03:17:37.034345+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"site.key","size":6,"sha256":"c705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf"}', 104, 'fc7b0b90ad38d93756550325cef6e36ecea744f8c46a106816909fd069064a83', false, '{"path":"site.key","size":6}', 28, '77b499370c6108984c4d8bfa66dc4cc4f4cb73e5080baf687bf9dc3a12233a2d', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"site.key","bytes_after":6}]', 1, true, false, false, NULL, NULL, '01a2c4f4087d7514ac1489ee5dfe5eef', '{}', 8.8, '{"\\x750508c6c27e88b041682432602ae68c"}', '\xb9f09a6119b7519f07bcf903e4b6cbb9');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 54, '01a2c4f4-0891-74ed-84c2-2c741d718237', '2026-12-30 03:17:37.052187+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"!keep","size":18,"sha256":"37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b"}', 102, '9be694273057ef67fefd8f2a5bbbae2802fd3349c25f8987f932da3644881805', false, '{"path":"!keep","size":18}', 26, 'd5ad57c7006d8aa0c950bb5f6f8d418ecd0968847f02f8cfc8a8c5e247cde1c4', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"!keep","bytes_after":18}]', 1, true, false, false, NULL, NULL, '01a2c4f4088f7dec9a31ad584a70204d', '{}', 8.54, '{"\\xb5a2227d798ba27c7da4147309b8e4dd"}', '\xbebca0e6b176b25bf22f6d319fdc6051');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 28, '01a2c4f4-0675-7452-b08f-3e972e41a215', '2026-12-30 03:17:36.505099+00', 'call', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', '01a2c4f4-05f0-7498-af4d-f7377077b00d', 'careful', 'fe1cebf7d8624d9cb3a5e9106055c35e', 'c0', NULL, 'read_file', '{"path":"seen.md"}', 18, 'b8c812cea53612579704669d33113151260938a7202d7806e67b37fc9b293e33', false, '{"content":"1\tread by the session","content_type":"text/markdown","encoding":"utf-8","size":20,"offset":1,"total_lines":1,"truncated":false,"next_offset":null,"next_column":null}', 179, 'e64d4927cde4bede23ab1164663eb6e87d142d648cfb7029f9b81adaceec7c7d', false, '699acacb08c5e7a32208e830cd3a504390b39a0cbf36e70ded8955ef0d76f78f', 'ok', NULL, NULL, '[{"kind":"file","op":"read","path":"seen.md"}]', 1, false, false, false, NULL, NULL, '01a2c4f406737546968d803a3f440d65', '{}', 1.14, '{"\\x550838b23e96069aeb57e02ad3a0cd80"}', '\xd7aa16d0bf12077e1c31321a1347a4b4');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 31, '01a2c4f4-069d-7931-80a4-33e85717337a', '2026-12-30 03:17:36.541946+00', 'admin', 'on-postgres', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'leased', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 'holder', NULL, NULL, NULL, 'lease.take', '{"workspace":"leased","session_id":"holder","access":"write","ttl_seconds":86400.0}', 83, 'cbc636a1a4486482906ee34e9b4c38f4dcb2dec373a54afadc3d3f73d2fb7cba', false, '{"id":"01a2c4f4-069c-7bcb-a46b-51bd49e1df24","session_id":"holder","key_id":"01a2c4f4-050b-7fb4-9f04-2d57176e2d4b","access":"write","expires_at":"2026-12-31T03:17:36.541231Z"}', 175, '0c5782a1bbcf2b02b413c5b05f4c3b45de6a0d9b7df57426bec8db76fb61c613', false, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f406967f81a06a448193e7e761', '{}', 0, '{}', '\xde73762fff4d6501da74e8a619d9bc13');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 36, '01a2c4f4-071f-759c-b5aa-345de48f3f8e', '2026-12-30 03:17:36.673535+00', 'file', 'on-postgres', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', NULL, NULL, NULL, NULL, NULL, 'file.versions', NULL, 19, '3b321ffc343470aa8823b957731117919703f97ff7267821a111070f0ac2dd7e', true, NULL, 14, '5a2eeebc7c591ee6b6dfcc5e6563095c27a44b5129b544c69d97562f26b27b8c', true, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f4071c7ef498765a0a4d4ed16c', '{}', 1.72, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\x3759ed51fe86fa381c7318221033c521');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 38, '01a2c4f4-077d-7026-9aba-08e022c099b0', '2026-12-30 03:17:36.765489+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'tenant.create', '{"id":"on-s3"}', 14, '21d9243f95b8184ead6fe2cd026a84b2aa52068074c55a0ad124bdaf2c5586cf', false, '{"id":"on-s3","name":null,"suspended":false,"limits":{"calls_per_second":null,"concurrent_calls":null,"max_stored_bytes":null},"retention":{"audit_days":null,"version_days":null},"audit_payloads":"excerpt","created_at":"2026-12-30T03:17:36.764968Z"}', 249, '0c1a67ee5a602e50742c45567d20d3b27c4dc73745b7d0229db50144d7cc504e', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f4077a7801baf93e9f4ea4932c', '{}', 0, '{}', '\x2563389e34dbc62c12e308ae2f7931c9');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 39, '01a2c4f4-0785-739c-8de5-a2791d2f8863', '2026-12-30 03:17:36.775609+00', 'admin', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'workspace.create', '{"name":"main","backend":"s3","policy":{"approval":[{"paths":["prod/"]}],"max_calls_per_session":100},"quota":null}', 115, '31e522e3ca4d42462d4d59311937bcbc5703ebf04b48df82263dd7330364f353', false, '{"name":"main","backend":"s3","policy":{"read_only":false,"disable_extended":false,"hide_hidden_paths":false,"allowed_extensions":null,"deny_paths":[],"read_only_paths":[],"max_file_bytes":1048576,"extra_tools":[],"allowed_tools":null,"excluded_tools":[],"descriptions":{},"repair_arguments":true,"loose_edits":false,"require_read_before_write":false,"approval":[{"tools":null,"paths":["prod/"]}],"redact_secrets":false,"call_timeout_seconds":120.0,"max_result_bytes":65536,"max_scan_bytes":536870912,"max_calls_per_session":100,"max_repeated_failures":null},"quota":{"max_bytes":1073741824,"max_files":100000},"usage":{"bytes":0,"files":0,"history_bytes":0},"created_at":"2026-12-30T03:17:36.774748Z"}', 702, '38d43f1ccea419be6aed193a653fd2fc1143ceb25b703f9911c25fe6d3dfac93', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f4078070e281e7baeb4aa81465', '{}', 0, '{}', '\xe240a99e65c7ec3eb24c3450f47106fa');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 40, '01a2c4f4-0793-74f2-ba26-1b8895dbd7ce', '2026-12-30 03:17:36.787432+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{}', 2, '44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', false, '{"id":"01a2c4f4-078f-7792-99f1-dcf8cda40d5e","name":null,"scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:36.784487Z","expires_at":null,"revoked_at":null}', 184, '06e640bc2b1f81f31024931ec9571768c740d3c2a82771dff3fb0d04608e49fa', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f4078b722ebfbacd4e9eeeeb8a', '{}', 0, '{}', '\x08b012794f33f32fcf1816e07e2c8b65');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 41, '01a2c4f4-0798-72b3-b7f3-7ce9943252fa', '2026-12-30 03:17:36.807785+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"notes.md","size":8,"sha256":"612f2897b823ee772abe6f30208554d340b0bd79e7926c8df493ad44f8781289"}', 104, 'a8d4f39d1f68504b2b146f095489142213b4e7b2ff33b766d8725184ee409c85', false, '{"path":"notes.md","size":8}', 28, '7feb3886afbb240fee70d21ba3257825d1d4aaddfb056bf247c57f842c348cd7', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"notes.md","bytes_after":8}]', 1, true, false, false, NULL, NULL, '01a2c4f407967c6d9e9978628729f4f8', '{}', 11.69, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\xca62d2dc41beebbf5f26c1d9e7175c9d');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 42, '01a2c4f4-07ae-73a7-9b82-8600d6a4eb28', '2026-12-30 03:17:36.827445+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"draft.md","size":12,"sha256":"556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8"}', 105, '9dacafb507f0efa6d0a38643760419be57c256cbefb23a6a8500a3baf3b3a183', false, '{"path":"draft.md","size":12}', 29, '991263b952d24e46e6f8a56b60b14ccea9b33d7bf1064295230604ae0f8b3680', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"draft.md","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f407ac722f8ac7013a85abc825', '{}', 10.17, '{"\\xddcf743ea0210c50825f62dd65bb9fa1"}', '\x35ba967c0681db1a65c64e5a4a0bd55e');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 43, '01a2c4f4-07c2-7442-b5fa-94ba8700f35c', '2026-12-30 03:17:36.847668+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"old.md","size":14,"sha256":"42bfd2e093ab1129ff3fa0b86a8473bcd4a3977a3e572ecb0f48bc74cc410cc5"}', 103, '6768196a1f18931c227d8e2b1048b22396bd905542f9d7798779935d2e0ac47d', false, '{"path":"old.md","size":14}', 27, 'e99e4897d0b428d5cfac214016d1703fb136e8f3134598b59f0ca6290b3f6ca0', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"old.md","bytes_after":14}]', 1, true, false, false, NULL, NULL, '01a2c4f407c07a1b9b6e239eaeb58574', '{}', 9.17, '{"\\xec22354eea59290906e0c5c799f5c970"}', '\x1e6604aa08a635b48af230421465fd4e');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 44, '01a2c4f4-07d6-7a1e-b04f-e08aadfc5351', '2026-12-30 03:17:36.866272+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"seen.md","size":20,"sha256":"4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359"}', 104, 'b82379149727c35206baaa5461ce36a3465124a97e035e53ef5a305a058c4f86', false, '{"path":"seen.md","size":20}', 28, '0fbb60cb10c1caa2a3c61923251061156c23f02618c1a076d9928fa74e2cb520', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"seen.md","bytes_after":20}]', 1, true, false, false, NULL, NULL, '01a2c4f407d576ca80d1df72d82f1bf4', '{}', 8.91, '{"\\x550838b23e96069aeb57e02ad3a0cd80"}', '\x56acfe006938b840bbd3950edda1b5fe');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 45, '01a2c4f4-07e8-717b-9bba-9fece82e4867', '2026-12-30 03:17:36.884895+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"prod/app.cfg","size":12,"sha256":"27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5"}', 109, '60ea27f590d9433824a6bba0ab748e3b78060d2dfd129ffef7b64a51b04d6506', false, '{"path":"prod/app.cfg","size":12}', 33, '0e55a90c0aad17289831d72ae6add54503e44754401ad40f7a99ba2d717b1e0b', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"prod/app.cfg","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f407e679aba7102c2ddaf6b540', '{}', 8.89, '{"\\x6fe89b322f8049ac71af369684d40080"}', '\xbef43e36cfcade345b9c9cc0e8a190c7');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 46, '01a2c4f4-07fb-7b54-a583-3a80ebb9fc5b', '2026-12-30 03:17:36.902713+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"größe.bin","size":256,"sha256":"40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880"}', 117, '803a0fd3d695f95511cf957f3f350617603da1b53a9a48a15763197d8dd4411b', false, '{"path":"größe.bin","size":256}', 41, 'd611c6ae7592926e9668bbbe402747fef37f2f14885a6a0a7885d8b8e282c93c', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"größe.bin","bytes_after":256}]', 1, true, false, false, NULL, NULL, '01a2c4f407f97d6ab1180473d0904adb', '{}', 8.59, '{"\\x2f1edd91f0772e7f09813c5d34b68049"}', '\x07bb8af502f9d7a35179759f7d22b86a');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 47, '01a2c4f4-080d-75c9-b96a-b196bd324368', '2026-12-30 03:17:36.921398+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"windows.txt","size":6,"sha256":"96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6"}', 107, '5b4d1793d37fea9fdd5d76263c995a1be2c29da6046c018c4d007fe5904aab76', false, '{"path":"windows.txt","size":6}', 31, '9f5886b08ae9b7ddc7cd1fa95d3580505a39e80faf344991aaa6d4bbc8dc1939', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"windows.txt","bytes_after":6}]', 1, true, false, false, NULL, NULL, '01a2c4f4080b7ce9b2eaab8eb5f7ba51', '{}', 8.87, '{"\\x648660af1e9f59072288054a3c874163"}', '\xec0ac46a7fdc25bf7b36153eb7c4e428');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 48, '01a2c4f4-0820-7976-8248-a8213178a6e0', '2026-12-30 03:17:36.939292+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"empty","size":0,"sha256":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}', 101, '4960a36d6c8df9d7eaf70fecc09218417942971e497ca1cbc8cc36ada07cc41d', false, '{"path":"empty","size":0}', 25, '88a6c8b5ccef9c1aac250dac080fa472e5df8b9fd52a993a85ae7c6bcb469657', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"empty","bytes_after":0}]', 1, true, false, false, NULL, NULL, '01a2c4f4081e7475a4180280dc59c653', '{}', 7.93, '{"\\x2c02fae3fb42de96ae8a9b77bd769435"}', '\xfa8e34841224d2fb11fb274cf145311d');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 49, '01a2c4f4-0832-7d38-90d5-b5a2fdb0ae7b', '2026-12-30 03:17:36.959477+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"~/x","size":24,"sha256":"0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3"}', 100, '7dbadbb5bcb4106e6ae6915712c3e804722fa6e70545aa5ef667b3db9c3c5bae', false, '{"path":"~/x","size":24}', 24, '54df667ad9b0b0f75e8d8ebd93f34628d76fa8e0c5b63e8a7a7c4a1370ca08d5', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"~/x","bytes_after":24}]', 1, true, false, false, NULL, NULL, '01a2c4f408307205bc8ca9572e3ba785', '{}', 10, '{"\\xae7b5624e67cfb1bafeae24aa980aab8"}', '\x47c28731f2b5f3ffc4312d99deee0777');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 50, '01a2c4f4-0847-768a-913a-95ed6d61f429', '2026-12-30 03:17:36.978088+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"workspace/x","size":28,"sha256":"75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7"}', 108, '50dddfb5f669acd97711ec127816e8f8390b0f44c6ba92516269311e98f1de70', false, '{"path":"workspace/x","size":28}', 32, '278852581a7b6d566ff7cfad295e7c9182afb1814811ea23d00f6ccd3c1694f3', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"workspace/x","bytes_after":28}]', 1, true, false, false, NULL, NULL, '01a2c4f4084575cc81172595ed8f5e62', '{}', 8.53, '{"\\x662db28cb9ce15ceac264959309a1456"}', '\x11b4638e805e6f6816e861fdafe90ebc');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 51, '01a2c4f4-0859-7338-ba3b-2a9becf22cdf', '2026-12-30 03:17:36.997019+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.put', '{"path":"x","size":12,"sha256":"d80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446"}', 98, 'dff81963a5f3a55546e3aeac24c24b5461d0aa2713ba9460a5fd8d86e1e866e5', false, '{"path":"x","size":12}', 22, '23dd9fa79e66382d69760b3d9bfbea19dfd8a43bd38de95db3297b7c1a51bb61', false, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"create","path":"x","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f408577100a7d63da255d5c892', '{}', 9.46, '{"\\x7d2dc4acb62b9ee9459bb209c17f7a99"}', '\x5e8990bf4755072f39a1a46e5750f5f7');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 60, '01a2c4f4-08de-740d-9d72-6bec99f2bac2', '2026-12-30 03:17:37.132178+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', 'edit', 'c0', NULL, 'edit_file', '{"path":"notes.md","old_string":"END","new_string":"two END"}', 61, '65908dadb34e37f03cda8aeb6827a42c75f796f2811792da5228d83fbaaa7525', false, '{"path":"notes.md","replacements":1,"size":12}', 46, '7eaf5784161ab1ce264616a358b1eb5e073017de8048ef441734dfc70f59d4b1', false, 'a7b844ca865a9a7d8ac0401231a0c116a8eed1f6158ac8d3f127fec0fd270495', 'ok', NULL, NULL, '[{"kind":"file","op":"modify","path":"notes.md","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f408dc7f729dd445435e662691', '{"user":"ada"}', 11.06, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2","\\x0094f613ae306238f70e24e2936204d9"}', '\x1c0f9dcf9773df93d9eec195b6833de0');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 68, '01a2c4f4-093c-7754-8d14-ea6d3db37180', '2026-12-30 03:17:37.212439+00', 'admin', 'on-s3', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'leased', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 'holder', NULL, NULL, NULL, 'lease.take', '{"workspace":"leased","session_id":"holder","access":"write","ttl_seconds":86400.0}', 83, 'cbc636a1a4486482906ee34e9b4c38f4dcb2dec373a54afadc3d3f73d2fb7cba', false, '{"id":"01a2c4f4-093b-738f-8a2c-04fbbbec6bc5","session_id":"holder","key_id":"01a2c4f4-078f-7792-99f1-dcf8cda40d5e","access":"write","expires_at":"2026-12-31T03:17:37.212043Z"}', 175, '32dc0498bc94212f1cfdd67268e8eda4dbca142f2057734fd1c3753130aa7d4c', false, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f4093772fca1925181b3f44361', '{}', 0, '{}', '\xab83e2bd3ec26d589c2cc8c06f392419');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 73, '01a2c4f4-0992-7d31-b88f-c92bd0e6e1cb', '2026-12-30 03:17:37.299629+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.versions', NULL, 19, '3b321ffc343470aa8823b957731117919703f97ff7267821a111070f0ac2dd7e', true, NULL, 14, '5a2eeebc7c591ee6b6dfcc5e6563095c27a44b5129b544c69d97562f26b27b8c', true, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f4099179508a72286a32a9b313', '{}', 0.87, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\xcfc94944c66006953a7fb8479a4b179e');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 55, '01a2c4f4-08a8-7c7b-99ba-7a9740272d32', '2026-12-30 03:17:37.064253+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{"policy":{"deny_paths":["*.pem, *.key","!keep","/workspace/x"]}}', 65, '5004b3c1ec3088837d92da96faa1176a23771cde79f9fcb44a8a981f9da54d2c', false, '{"id":"01a2c4f4-08a4-7587-bffb-ace11e471fa8","name":null,"scopes":["call"],"workspaces":null,"policy":{"deny_paths":["*.pem, *.key","!keep","/workspace/x"]},"created_at":"2026-12-30T03:17:37.061955Z","expires_at":null,"revoked_at":null}', 236, '013d21c3465d7c2e0009740e4e584aeacfb09e65595e1ee0d6f0823a72d4551d', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f408a07e7ea4018479bbb086af', '{}', 0, '{}', '\x4c3e8781729c693e6b3abf39a8e4b3d7');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 56, '01a2c4f4-08b3-771a-92de-c311e3b160ca', '2026-12-30 03:17:37.076246+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{"policy":{"require_read_before_write":true}}', 45, '86d92b69009192caaf1174142292091f53779663ead4c0e5b1cb97a53da5f173', false, '{"id":"01a2c4f4-08b0-7c0a-b57a-5107a2968aa3","name":null,"scopes":["call"],"workspaces":null,"policy":{"require_read_before_write":true},"created_at":"2026-12-30T03:17:37.073769Z","expires_at":null,"revoked_at":null}', 216, '56508d954dc3814d1c54f7324e8f3bc463ff926ed6eae5314c111631b8b7b7a7', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f408ac7b1d96f3dc3bfd3dba36', '{}', 0, '{}', '\x44fecb5fda0a44b13bf6f5a3f44579db');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 57, '01a2c4f4-08c2-7945-8a4d-73011693e5ab', '2026-12-30 03:17:37.090838+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{}', 2, '44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', false, '{"id":"01a2c4f4-08bf-7487-8d7b-a031fe9bba30","name":null,"scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:37.088476Z","expires_at":null,"revoked_at":null}', 184, '46a07b3d7d0d482d31a57af71744ee35c2d3dd2197cdc879ceb53a0b91f8677f', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f408b872198c93a4492518c54f', '{}', 0, '{}', '\xa24b440047b3556e921f82a9f198c070');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 58, '01a2c4f4-08cd-7c1c-917a-7492770edaa3', '2026-12-30 03:17:37.101257+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.revoke', '{"id":"01a2c4f4-08bf-7487-8d7b-a031fe9bba30"}', 45, '4f32bb9a38973098076250f66b52ee1440e4543e64863841144f6da45ee25d32', false, '{"id":"01a2c4f4-08bf-7487-8d7b-a031fe9bba30","name":null,"scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:37.088476Z","expires_at":null,"revoked_at":"2026-12-30T03:17:37.097594Z"}', 209, '7f38822a7e5a0c812a1bb5c2a47ca433cd542164cc6dcf1ddd1a468b5ab4e033', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f408c77609b93f2f0ddeea5e4c', '{}', 0, '{}', '\x2bdce75d2e14422cb88f196df447efd2');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 59, '01a2c4f4-08d8-7f5c-8c93-3606a143020c', '2026-12-30 03:17:37.112455+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'key.create', '{"name":"made once"}', 20, '93cbfcfb917dc83652f20dce6e399f84c3d48e44fe300729b9958bfad0c048f6', false, '{"id":"01a2c4f4-08d5-70c0-9932-b2b09504dbec","name":"made once","scopes":["call"],"workspaces":null,"policy":{},"created_at":"2026-12-30T03:17:37.110333Z","expires_at":null,"revoked_at":null}', 191, '17634300045a54a321dc163bb75ac14313c6fcf5a23f07e24ad3f2764e09a3f1', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f408d07bd4a779d96c521d0135', '{}', 0, '{}', '\x73e81f11793f9745b4873cc85828772f');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 61, '01a2c4f4-08f2-7908-bf7f-130f4c9bc3be', '2026-12-30 03:17:37.14225+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', 'failed', 'c0', NULL, 'edit_file', '{"path":"notes.md","old_string":"absent","new_string":""}', 57, 'ef0a0407ae6b9d873ecf781a8c55412df19320799e148c138b33b06f0ea9cffd', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '65fcc27dce2d43ccb11cf3b1e4cc57c6ebbc362cc7ec5e4047f0a2f8ce122136', 'error', 'validation', '{"kind":"validation","code":"no_match","message":"The file does not hold old_string. Nothing like it is there either: read the file again and copy the text exactly."}', '[]', 0, false, false, false, NULL, NULL, '01a2c4f408f07a799b1be5ee5d9c0c1f', '{}', 2.65, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\x650906241cdb32e7e68c2ae97b957bea');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 62, '01a2c4f4-08fb-7268-b83f-7122e351decd', '2026-12-30 03:17:37.15443+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', 'held', 'c0', NULL, 'write_file', '{"path":"prod/app.cfg","content":"workers = 8\n"}', 49, '9f9699f607a8c0e515070109c34d3a5f061cdd519dd26272fb8c6882f2bf2c57', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '2c742d4c84c681d13060d5b51d0940056382bbcb3fe5b57f8e5ce57282819300', 'pending', NULL, NULL, '[]', 0, false, false, false, NULL, '01a2c4f4-0900-76e6-9b99-358780390bed', '01a2c4f408fa7a7da623ce60058852c9', '{}', 4.83, '{"\\x6fe89b322f8049ac71af369684d40080"}', '\x9fb419a1cadba5715f61effc0643cf51');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 63, '01a2c4f4-0908-7c3e-a8cb-8dfda390c2f2', '2026-12-30 03:17:37.166101+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', 'tidy', 'c0', NULL, 'move_file', '{"source":"draft.md","destination":"final.md"}', 46, 'f635054ccb06457aa362ddc91683ebbddfd71c6e590abec4fbeaa26eaf20bf3d', false, '{"source":"draft.md","destination":"final.md","size":12}', 56, '985257cc7afcd5ab90185d39c08dbf569866e46fe50f35b1c4a28a2945d483d9', false, '1e320d75fdbcc779b07a3221b58ad99d7b44867a32a63cabbe77395d1b44f04e', 'ok', NULL, NULL, '[{"kind":"file","op":"rename","path":"final.md","from_path":"draft.md","bytes_after":12}]', 1, true, false, false, NULL, NULL, '01a2c4f409077ef5aef5460a4af6f565', '{}', 2.69, '{"\\xddcf743ea0210c50825f62dd65bb9fa1","\\x3b2d28900f00b0ca9b1075da5b0d2b13"}', '\x4d659ea5edef0d634e48996add3591a1');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 64, '01a2c4f4-0910-724c-8b53-3ffa9150f8f7', '2026-12-30 03:17:37.173445+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', 'tidy', 'c1', NULL, 'delete_file', '{"path":"old.md"}', 17, 'fce56874ac83b52f3a0b64a91ffd895b822a7e70b662c2f0c416221f103e9822', false, '{"path":"old.md"}', 17, 'fce56874ac83b52f3a0b64a91ffd895b822a7e70b662c2f0c416221f103e9822', false, '221e428111879063f4428712e83600dbff38a1365890d5e605907cdc8624a13a', 'ok', NULL, NULL, '[{"kind":"file","op":"delete","path":"old.md"}]', 1, true, false, false, NULL, NULL, '01a2c4f409077ef5aef5460a4af6f565', '{}', 2.14, '{"\\xec22354eea59290906e0c5c799f5c970"}', '\xcd647ba28b93fc969b46308a115b0726');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 65, '01a2c4f4-091b-72dc-860c-53b7352d7dfe', '2026-12-30 03:17:37.182752+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-08b0-7c0a-b57a-5107a2968aa3', 'careful', '962b769d3e974f2bbd15f2eb71cb9353', 'c0', NULL, 'read_file', '{"path":"seen.md"}', 18, 'b8c812cea53612579704669d33113151260938a7202d7806e67b37fc9b293e33', false, '{"content":"1\tread by the session","content_type":"text/markdown","encoding":"utf-8","size":20,"offset":1,"total_lines":1,"truncated":false,"next_offset":null,"next_column":null}', 179, 'e64d4927cde4bede23ab1164663eb6e87d142d648cfb7029f9b81adaceec7c7d', false, '699acacb08c5e7a32208e830cd3a504390b39a0cbf36e70ded8955ef0d76f78f', 'ok', NULL, NULL, '[{"kind":"file","op":"read","path":"seen.md"}]', 1, false, false, false, NULL, NULL, '01a2c4f4091a7323bbaec23d124ffdcf', '{}', 1, '{"\\x550838b23e96069aeb57e02ad3a0cd80"}', '\xba02b612cb3283b6685985e60e669595');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 66, '01a2c4f4-0924-7e9f-a2aa-e66762af3397', '2026-12-30 03:17:37.190601+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', 'd9d9fa254ce94dfbba81383aba206da8', 'c0', NULL, 'read_file', '{"path":"absent ☃","extra":[1e+22,-0.0,1180591620717411303424,"␀   😀"]}', 97, '5de715993fdaa3b6b0ff20b12dd914c7f67c8566af70348b599a745ebc6ba547', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '0f6f227243385732ab4d4aafa550cee25e1a189dcafd12bdb9a96aa7d43f987d', 'error', 'validation', '{"kind":"validation","code":"invalid_arguments","message":"Invalid arguments for read_file: \"extra\" is unknown; the arguments are path, offset, limit, column."}', '[]', 0, false, false, false, NULL, NULL, '01a2c4f4092277039f9e2a34c1863f66', '{}', 0.32, '{"\\xd3a3dea673285e90411eb2664e0dbae3"}', '\xfebefa1f3972d31a8c47ef68a5a899cb');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 67, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', '2026-12-30 03:17:37.203911+00', 'admin', 'on-s3', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'leased', NULL, NULL, NULL, NULL, NULL, 'workspace.create', '{"name":"leased","policy":{"deny_paths":["*.pem, *.key","!keep","/workspace/x"]},"from_workspace":"main"}', 105, '9156b91b509ca7b331db36609336e819cc4384431cf73b781e71c695274ad903', false, '{"name":"leased","backend":"s3","policy":{"read_only":false,"disable_extended":false,"hide_hidden_paths":false,"allowed_extensions":null,"deny_paths":["*.pem, *.key","!keep","/workspace/x"],"read_only_paths":[],"max_file_bytes":1048576,"extra_tools":[],"allowed_tools":null,"excluded_tools":[],"descriptions":{},"repair_arguments":true,"loose_edits":false,"require_read_before_write":false,"approval":[],"redact_secrets":false,"call_timeout_seconds":120.0,"max_result_bytes":65536,"max_scan_bytes":536870912,"max_calls_per_session":null,"max_repeated_failures":null},"quota":{"max_bytes":1073741824,"max_files":100000},"usage":{"bytes":420,"files":13,"history_bytes":0},"created_at":"2026-12-30T03:17:37.201389Z"}', 713, '9ba8506f74295743e0632cb98a9e5de5547e831aa02334f636b432ec2098a945', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f4092a718c9f29f74de179fe05', '{}', 0, '{}', '\xaf45e5be7965d85f27329b053c39de4f');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 69, '01a2c4f4-0978-7b1f-a5aa-7e01a795b4aa', '2026-12-30 03:17:37.27423+00', 'call', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 's', '0b04b2a2058d405aa543ee7df54e71db', 'c0', NULL, 'read_file', '{"path":"absent ☃","extra":[1e+22,-0.0,1180591620717411303424,"␀   😀"]}', 97, '5de715993fdaa3b6b0ff20b12dd914c7f67c8566af70348b599a745ebc6ba547', false, NULL, 4, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', false, '0f6f227243385732ab4d4aafa550cee25e1a189dcafd12bdb9a96aa7d43f987d', 'error', 'validation', '{"kind":"validation","code":"invalid_arguments","message":"Invalid arguments for read_file: \"extra\" is unknown; the arguments are path, offset, limit, column."}', '[]', 0, false, false, false, NULL, NULL, '01a2c4f409777587b420be9de1d14a7b', '{}', 0.35, '{"\\xd3a3dea673285e90411eb2664e0dbae3"}', '\x37d1ca10e5bbf5ae3373e728b9e7f72b');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 70, '01a2c4f4-0982-7bb8-85c4-82efa386981c', '2026-12-30 03:17:37.283159+00', 'admin', 'on-s3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'tenant.update', '{"audit_payloads":"hash"}', 25, '1444851065ce1fc12f0bd2590f4f81a6e0114886c46b8e2f54dfe78236a65690', false, '{"id":"on-s3","name":null,"suspended":false,"limits":{"calls_per_second":null,"concurrent_calls":null,"max_stored_bytes":null},"retention":{"audit_days":null,"version_days":null},"audit_payloads":"hash","created_at":"2026-12-30T03:17:36.764968Z"}', 246, 'ac0e58a0eef40dd8e064e42f9aef79f64b929a622c60335463cc2424f82f764e', false, NULL, 'ok', NULL, NULL, '[]', 0, true, false, false, NULL, NULL, '01a2c4f4097e7c78977cd7e1bf41cfcb', '{}', 0, '{}', '\x06fbf8434ffb7506f35775e93e1d3f8c');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 71, '01a2c4f4-0987-72e5-926d-60a803457eac', '2026-12-30 03:17:37.288848+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.get', NULL, 19, '3b321ffc343470aa8823b957731117919703f97ff7267821a111070f0ac2dd7e', true, NULL, 117, 'b7b493c220b01d6a49ebfbddde4a1ca7ca3d486eaa4b3f9c7ea95a0c1e53f7f1', true, NULL, 'ok', NULL, NULL, '[{"kind":"file","op":"read","path":"notes.md"}]', 1, false, false, false, NULL, NULL, '01a2c4f4098678da996def3cb79cb782', '{}', 0.82, '{"\\xf76fdfec28b306c14a9cc104ba3eeef2"}', '\x6f8c6d588e0c0de9334eebf135afc65d');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 72, '01a2c4f4-098d-798d-8ea4-a4fe78f9b233', '2026-12-30 03:17:37.294777+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.list', NULL, 13, '07a8c76bdd9a11603b5535d4af9ef1b69a7258e238b8b61416a94cbf1a7f14a8', true, NULL, 12, 'bfe5200ecf7f624bf99cfa18a1a9fbe0aef8d6628f9d50c6fb1c26ba24384257', true, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f4098c74efb6cec7613ec53fce', '{}', 1.35, '{}', '\xfda05a2d2eb8ebede9dd0518fb089b8a');
INSERT INTO public.audit_events OVERRIDING SYSTEM VALUE VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 74, '01a2c4f4-0997-7490-9d2e-521645fb3ffe', '2026-12-30 03:17:37.304417+00', 'file', 'on-s3', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', NULL, NULL, NULL, NULL, NULL, 'file.versions', NULL, 17, 'fce56874ac83b52f3a0b64a91ffd895b822a7e70b662c2f0c416221f103e9822', true, NULL, 14, '5a2eeebc7c591ee6b6dfcc5e6563095c27a44b5129b544c69d97562f26b27b8c', true, NULL, 'ok', NULL, NULL, '[]', 0, false, false, false, NULL, NULL, '01a2c4f409967d3ca46a7801228c2f0a', '{}', 0.85, '{"\\xec22354eea59290906e0c5c799f5c970"}', '\x9b8c5b54ec5b2663d483baa18346a282');


--
-- Data for Name: audit_sessions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.audit_sessions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'careful', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'on-postgres', 'main', 1, 1, 0, 0, '2026-12-30 03:17:36.505099+00', '2026-12-30 03:17:36.505099+00', 28);
INSERT INTO public.audit_sessions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'holder', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'on-postgres', 'leased', 0, 1, 0, 0, '2026-12-30 03:17:36.541946+00', '2026-12-30 03:17:36.541946+00', 31);
INSERT INTO public.audit_sessions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 's', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'on-postgres', 'main', 5, 6, 2, 3, '2026-12-30 03:17:36.436897+00', '2026-12-30 03:17:36.514324+00', 29);
INSERT INTO public.audit_sessions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'careful', '01a2c4f4-0785-7883-af80-02d35073c223', 'on-s3', 'main', 1, 1, 0, 0, '2026-12-30 03:17:37.182752+00', '2026-12-30 03:17:37.182752+00', 65);
INSERT INTO public.audit_sessions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'holder', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'on-s3', 'leased', 0, 1, 0, 0, '2026-12-30 03:17:37.212439+00', '2026-12-30 03:17:37.212439+00', 68);
INSERT INTO public.audit_sessions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's', '01a2c4f4-0785-7883-af80-02d35073c223', 'on-s3', 'main', 5, 6, 2, 3, '2026-12-30 03:17:37.132178+00', '2026-12-30 03:17:37.190601+00', 66);


--
-- Data for Name: audit_terms; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:36.18439+00', 4);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xddcf743ea0210c50825f62dd65bb9fa1', '2026-12-30 03:17:36.198831+00', 5);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xec22354eea59290906e0c5c799f5c970', '2026-12-30 03:17:36.211574+00', 6);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x550838b23e96069aeb57e02ad3a0cd80', '2026-12-30 03:17:36.224843+00', 7);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x6fe89b322f8049ac71af369684d40080', '2026-12-30 03:17:36.237343+00', 8);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x2f1edd91f0772e7f09813c5d34b68049', '2026-12-30 03:17:36.252334+00', 9);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x648660af1e9f59072288054a3c874163', '2026-12-30 03:17:36.265872+00', 10);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x2c02fae3fb42de96ae8a9b77bd769435', '2026-12-30 03:17:36.278335+00', 11);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xae7b5624e67cfb1bafeae24aa980aab8', '2026-12-30 03:17:36.289988+00', 12);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x662db28cb9ce15ceac264959309a1456', '2026-12-30 03:17:36.301283+00', 13);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x7d2dc4acb62b9ee9459bb209c17f7a99', '2026-12-30 03:17:36.314765+00', 14);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x1a3799d673c215ff426e7939ddbd707f', '2026-12-30 03:17:36.326262+00', 15);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x750508c6c27e88b041682432602ae68c', '2026-12-30 03:17:36.336811+00', 16);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xb5a2227d798ba27c7da4147309b8e4dd', '2026-12-30 03:17:36.346503+00', 17);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:36.436897+00', 23);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x0094f613ae306238f70e24e2936204d9', '2026-12-30 03:17:36.436897+00', 23);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:36.456539+00', 24);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x6fe89b322f8049ac71af369684d40080', '2026-12-30 03:17:36.470668+00', 25);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xddcf743ea0210c50825f62dd65bb9fa1', '2026-12-30 03:17:36.483925+00', 26);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x3b2d28900f00b0ca9b1075da5b0d2b13', '2026-12-30 03:17:36.483925+00', 26);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xec22354eea59290906e0c5c799f5c970', '2026-12-30 03:17:36.494184+00', 27);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x550838b23e96069aeb57e02ad3a0cd80', '2026-12-30 03:17:36.505099+00', 28);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xd3a3dea673285e90411eb2664e0dbae3', '2026-12-30 03:17:36.514324+00', 29);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xd3a3dea673285e90411eb2664e0dbae3', '2026-12-30 03:17:36.635504+00', 32);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:36.654735+00', 34);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:36.673535+00', 36);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\xec22354eea59290906e0c5c799f5c970', '2026-12-30 03:17:36.683184+00', 37);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:36.807785+00', 41);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xddcf743ea0210c50825f62dd65bb9fa1', '2026-12-30 03:17:36.827445+00', 42);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xec22354eea59290906e0c5c799f5c970', '2026-12-30 03:17:36.847668+00', 43);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x550838b23e96069aeb57e02ad3a0cd80', '2026-12-30 03:17:36.866272+00', 44);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x6fe89b322f8049ac71af369684d40080', '2026-12-30 03:17:36.884895+00', 45);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x2f1edd91f0772e7f09813c5d34b68049', '2026-12-30 03:17:36.902713+00', 46);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x648660af1e9f59072288054a3c874163', '2026-12-30 03:17:36.921398+00', 47);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x2c02fae3fb42de96ae8a9b77bd769435', '2026-12-30 03:17:36.939292+00', 48);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xae7b5624e67cfb1bafeae24aa980aab8', '2026-12-30 03:17:36.959477+00', 49);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x662db28cb9ce15ceac264959309a1456', '2026-12-30 03:17:36.978088+00', 50);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x7d2dc4acb62b9ee9459bb209c17f7a99', '2026-12-30 03:17:36.997019+00', 51);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x1a3799d673c215ff426e7939ddbd707f', '2026-12-30 03:17:37.016079+00', 52);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x750508c6c27e88b041682432602ae68c', '2026-12-30 03:17:37.034345+00', 53);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xb5a2227d798ba27c7da4147309b8e4dd', '2026-12-30 03:17:37.052187+00', 54);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:37.132178+00', 60);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x0094f613ae306238f70e24e2936204d9', '2026-12-30 03:17:37.132178+00', 60);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:37.14225+00', 61);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x6fe89b322f8049ac71af369684d40080', '2026-12-30 03:17:37.15443+00', 62);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xddcf743ea0210c50825f62dd65bb9fa1', '2026-12-30 03:17:37.166101+00', 63);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x3b2d28900f00b0ca9b1075da5b0d2b13', '2026-12-30 03:17:37.166101+00', 63);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xec22354eea59290906e0c5c799f5c970', '2026-12-30 03:17:37.173445+00', 64);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x550838b23e96069aeb57e02ad3a0cd80', '2026-12-30 03:17:37.182752+00', 65);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xd3a3dea673285e90411eb2664e0dbae3', '2026-12-30 03:17:37.190601+00', 66);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xd3a3dea673285e90411eb2664e0dbae3', '2026-12-30 03:17:37.27423+00', 69);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:37.288848+00', 71);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xf76fdfec28b306c14a9cc104ba3eeef2', '2026-12-30 03:17:37.299629+00', 73);
INSERT INTO public.audit_terms VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\xec22354eea59290906e0c5c799f5c970', '2026-12-30 03:17:37.304417+00', 74);


--
-- Data for Name: audit_turns; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.audit_turns VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'careful', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'fe1cebf7d8624d9cb3a5e9106055c35e');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 's', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '1c3951cc81e74f3d873bb5d232bcd2fa');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 's', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'edit');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 's', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'failed');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 's', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'held');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 's', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'tidy');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'careful', '01a2c4f4-0785-7883-af80-02d35073c223', '962b769d3e974f2bbd15f2eb71cb9353');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's', '01a2c4f4-0785-7883-af80-02d35073c223', 'd9d9fa254ce94dfbba81383aba206da8');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's', '01a2c4f4-0785-7883-af80-02d35073c223', 'edit');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's', '01a2c4f4-0785-7883-af80-02d35073c223', 'failed');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's', '01a2c4f4-0785-7883-af80-02d35073c223', 'held');
INSERT INTO public.audit_turns VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's', '01a2c4f4-0785-7883-af80-02d35073c223', 'tidy');


--
-- Data for Name: blobs; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x612f2897b823ee772abe6f30208554d340b0bd79e7926c8df493ad44f8781289', 8, '\x6f6e6520454e440a', NULL, '2026-12-30 03:17:36.178097+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, '\x6d6f766564206c617465720a', NULL, '2026-12-30 03:17:36.196525+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x42bfd2e093ab1129ff3fa0b86a8473bcd4a3977a3e572ecb0f48bc74cc410cc5', 14, '\x64656c65746564206c617465720a', NULL, '2026-12-30 03:17:36.209208+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, '\x72656164206279207468652073657373696f6e0a', NULL, '2026-12-30 03:17:36.222403+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, '\x776f726b657273203d20320a', NULL, '2026-12-30 03:17:36.234936+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, '\x000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedfe0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff', NULL, '2026-12-30 03:17:36.249248+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, '\x636166e90d0a', NULL, '2026-12-30 03:17:36.263742+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, '\x', NULL, '2026-12-30 03:17:36.276295+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, '\x696e206120666f6c646572206e616d65642074696c64650a', NULL, '2026-12-30 03:17:36.287963+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, '\x696e206120666f6c646572206e616d656420776f726b73706163650a', NULL, '2026-12-30 03:17:36.299198+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, '\x61742074686520726f6f740a', NULL, '2026-12-30 03:17:36.312957+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, '\x612063657274696669636174650a', NULL, '2026-12-30 03:17:36.324468+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, '\x61206b65790a', NULL, '2026-12-30 03:17:36.33515+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, '\x6e616d6564207769746820612062616e670a', NULL, '2026-12-30 03:17:36.344919+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'postgres', '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, '\x6f6e652074776f20454e440a', NULL, '2026-12-30 03:17:36.420744+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x612f2897b823ee772abe6f30208554d340b0bd79e7926c8df493ad44f8781289', 8, NULL, '01a2c4f4-079a-7983-ae27-9343c1becb64', '2026-12-30 03:17:36.803897+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, NULL, '01a2c4f4-07b0-76b7-9161-42919e854c4d', '2026-12-30 03:17:36.82401+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x42bfd2e093ab1129ff3fa0b86a8473bcd4a3977a3e572ecb0f48bc74cc410cc5', 14, NULL, '01a2c4f4-07c4-73bb-8afa-d723810e35c6', '2026-12-30 03:17:36.843409+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, NULL, '01a2c4f4-07d8-746e-936c-5123f2725705', '2026-12-30 03:17:36.863108+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, NULL, '01a2c4f4-07ea-7af3-bd2a-da026f7e819e', '2026-12-30 03:17:36.880791+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, NULL, '01a2c4f4-07fd-70ef-9aab-fdbc8560a06a', '2026-12-30 03:17:36.899751+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, NULL, '01a2c4f4-080f-777d-a7e9-50c46a1ccb58', '2026-12-30 03:17:36.917847+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, NULL, '01a2c4f4-0821-7f78-a763-6c42978e960a', '2026-12-30 03:17:36.935739+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, NULL, '01a2c4f4-0834-70de-bb47-9af6d496f878', '2026-12-30 03:17:36.956286+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, NULL, '01a2c4f4-0848-766a-acb6-419f9366920d', '2026-12-30 03:17:36.975186+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, NULL, '01a2c4f4-085b-760f-b45d-48e3f9cdf289', '2026-12-30 03:17:36.994007+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, NULL, '01a2c4f4-086d-781d-909b-fdc015ae3613', '2026-12-30 03:17:37.012972+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, NULL, '01a2c4f4-0881-7fb7-85c8-72a14f7cd0ac', '2026-12-30 03:17:37.031543+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, NULL, '01a2c4f4-0893-7b82-b5a1-5b72e8321c65', '2026-12-30 03:17:37.0492+00');
INSERT INTO public.blobs VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 's3', '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, NULL, '01a2c4f4-08e1-7bdb-9d0e-826e803c82e7', '2026-12-30 03:17:37.128443+00');


--
-- Data for Name: call_rates; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: call_records; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.call_records VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '\x6adfa2c5c02e305caec358962020364ffb50d79c7839385ac750c33ec497d37e', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', '\x7b226964223a226330222c226e616d65223a22656469745f66696c65222c22737461747573223a226f6b222c2264617461223a7b2270617468223a226e6f7465732e6d64222c227265706c6163656d656e7473223a312c2273697a65223a31327d2c226572726f72223a6e756c6c2c2265666665637473223a5b7b226b696e64223a2266696c65222c226f70223a226d6f64696679222c2270617468223a226e6f7465732e6d64222c2262797465735f6166746572223a31327d5d2c22656666656374735f746f74616c223a312c2261756469745f6964223a2230316132633466342d303631372d376261372d616430612d633639363739306436623930222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a31312e35327d', 'postgres', NULL, NULL, '2026-12-30 03:17:36.427988+00');
INSERT INTO public.call_records VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '\x626db629819971248fe2f9d398b9ec30129111c7c44e0b402e45195d4ea1921b', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', '\x7b226964223a226330222c226e616d65223a22656469745f66696c65222c22737461747573223a226572726f72222c2264617461223a6e756c6c2c226572726f72223a7b226b696e64223a2276616c69646174696f6e222c22636f6465223a226e6f5f6d61746368222c226d657373616765223a225468652066696c6520646f6573206e6f7420686f6c64206f6c645f737472696e672e204e6f7468696e67206c696b65206974206973207468657265206569746865723a2072656164207468652066696c6520616761696e20616e6420636f70792074686520746578742065786163746c792e227d2c2265666665637473223a5b5d2c22656666656374735f746f74616c223a302c2261756469745f6964223a2230316132633466342d303634342d376161662d616261372d623363643465343737336261222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a322e37347d', 'postgres', NULL, NULL, '2026-12-30 03:17:36.45603+00');
INSERT INTO public.call_records VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '\x68cf29f0ff392f2ba914e21d7f5e2eee7a519164689338c4af16a7b78ba57a97', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', '\x7b226964223a226330222c226e616d65223a226d6f76655f66696c65222c22737461747573223a226f6b222c2264617461223a7b22736f75726365223a2264726166742e6d64222c2264657374696e6174696f6e223a2266696e616c2e6d64222c2273697a65223a31327d2c226572726f72223a6e756c6c2c2265666665637473223a5b7b226b696e64223a2266696c65222c226f70223a2272656e616d65222c2270617468223a2266696e616c2e6d64222c2266726f6d5f70617468223a2264726166742e6d64222c2262797465735f6166746572223a31327d5d2c22656666656374735f746f74616c223a312c2261756469745f6964223a2230316132633466342d303635642d373835612d393731392d373839343036316633663863222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a322e37317d', 'postgres', NULL, NULL, '2026-12-30 03:17:36.481485+00');
INSERT INTO public.call_records VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '\x8e0f2edcdfabfe7df12d6fad0b5742ab8ee7bacee2d9685fed7230569d977d00', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', '\x7b226964223a226331222c226e616d65223a2264656c6574655f66696c65222c22737461747573223a226f6b222c2264617461223a7b2270617468223a226f6c642e6d64227d2c226572726f72223a6e756c6c2c2265666665637473223a5b7b226b696e64223a2266696c65222c226f70223a2264656c657465222c2270617468223a226f6c642e6d64227d5d2c22656666656374735f746f74616c223a312c2261756469745f6964223a2230316132633466342d303636382d376266622d623966382d393531333332646438353031222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a332e33337d', 'postgres', NULL, NULL, '2026-12-30 03:17:36.492549+00');
INSERT INTO public.call_records VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '\x6adfa2c5c02e305caec358962020364ffb50d79c7839385ac750c33ec497d37e', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', '\x7b226964223a226330222c226e616d65223a22656469745f66696c65222c22737461747573223a226f6b222c2264617461223a7b2270617468223a226e6f7465732e6d64222c227265706c6163656d656e7473223a312c2273697a65223a31327d2c226572726f72223a6e756c6c2c2265666665637473223a5b7b226b696e64223a2266696c65222c226f70223a226d6f64696679222c2270617468223a226e6f7465732e6d64222c2262797465735f6166746572223a31327d5d2c22656666656374735f746f74616c223a312c2261756469745f6964223a2230316132633466342d303864652d373430642d396437322d366265633939663262616332222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a31312e30367d', 's3', NULL, NULL, '2026-12-30 03:17:37.130483+00');
INSERT INTO public.call_records VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '\x626db629819971248fe2f9d398b9ec30129111c7c44e0b402e45195d4ea1921b', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', '\x7b226964223a226330222c226e616d65223a22656469745f66696c65222c22737461747573223a226572726f72222c2264617461223a6e756c6c2c226572726f72223a7b226b696e64223a2276616c69646174696f6e222c22636f6465223a226e6f5f6d61746368222c226d657373616765223a225468652066696c6520646f6573206e6f7420686f6c64206f6c645f737472696e672e204e6f7468696e67206c696b65206974206973207468657265206569746865723a2072656164207468652066696c6520616761696e20616e6420636f70792074686520746578742065786163746c792e227d2c2265666665637473223a5b5d2c22656666656374735f746f74616c223a302c2261756469745f6964223a2230316132633466342d303866322d373930382d626637662d313330663463396263336265222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a322e36357d', 's3', NULL, NULL, '2026-12-30 03:17:37.141797+00');
INSERT INTO public.call_records VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '\x68cf29f0ff392f2ba914e21d7f5e2eee7a519164689338c4af16a7b78ba57a97', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', '\x7b226964223a226330222c226e616d65223a226d6f76655f66696c65222c22737461747573223a226f6b222c2264617461223a7b22736f75726365223a2264726166742e6d64222c2264657374696e6174696f6e223a2266696e616c2e6d64222c2273697a65223a31327d2c226572726f72223a6e756c6c2c2265666665637473223a5b7b226b696e64223a2266696c65222c226f70223a2272656e616d65222c2270617468223a2266696e616c2e6d64222c2266726f6d5f70617468223a2264726166742e6d64222c2262797465735f6166746572223a31327d5d2c22656666656374735f746f74616c223a312c2261756469745f6964223a2230316132633466342d303930382d376333652d613863622d386466646133393063326632222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a322e36397d', 's3', NULL, NULL, '2026-12-30 03:17:37.164173+00');
INSERT INTO public.call_records VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '\x8e0f2edcdfabfe7df12d6fad0b5742ab8ee7bacee2d9685fed7230569d977d00', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', '\x7b226964223a226331222c226e616d65223a2264656c6574655f66696c65222c22737461747573223a226f6b222c2264617461223a7b2270617468223a226f6c642e6d64227d2c226572726f72223a6e756c6c2c2265666665637473223a5b7b226b696e64223a2266696c65222c226f70223a2264656c657465222c2270617468223a226f6c642e6d64227d5d2c22656666656374735f746f74616c223a312c2261756469745f6964223a2230316132633466342d303931302d373234632d386235332d336666613931353066386637222c227265706c61796564223a66616c73652c226475726174696f6e5f6d73223a322e31347d', 's3', NULL, NULL, '2026-12-30 03:17:37.171953+00');


--
-- Data for Name: discarded_objects; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: file_versions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'notes.md', 1, 1, 'create', NULL, 'postgres', '\x612f2897b823ee772abe6f30208554d340b0bd79e7926c8df493ad44f8781289', 8, 'text/markdown', false, 0, false, '01a2c4f4-051b-74b9-b5d7-aae6005ae189', NULL, NULL, NULL, '2026-12-30 03:17:36.183043+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'draft.md', 1, 2, 'create', NULL, 'postgres', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, 0, false, '01a2c4f4-0541-7ce0-84ae-008c1e91f36b', NULL, NULL, NULL, '2026-12-30 03:17:36.198271+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'old.md', 1, 3, 'create', NULL, 'postgres', '\x42bfd2e093ab1129ff3fa0b86a8473bcd4a3977a3e572ecb0f48bc74cc410cc5', 14, 'text/markdown', false, 0, false, '01a2c4f4-054e-7c8a-907b-9e1a589bb138', NULL, NULL, NULL, '2026-12-30 03:17:36.210958+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'seen.md', 1, 4, 'create', NULL, 'postgres', '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, 0, false, '01a2c4f4-055b-7858-9643-06b8686ee93c', NULL, NULL, NULL, '2026-12-30 03:17:36.224138+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'prod/app.cfg', 1, 5, 'create', NULL, 'postgres', '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, 0, false, '01a2c4f4-0568-7b42-84cd-77dd88768e4b', NULL, NULL, NULL, '2026-12-30 03:17:36.236777+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'größe.bin', 1, 6, 'create', NULL, 'postgres', '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, 0, false, '01a2c4f4-0576-7c28-acb3-e2bab184f313', NULL, NULL, NULL, '2026-12-30 03:17:36.251741+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'windows.txt', 1, 7, 'create', NULL, 'postgres', '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, 0, false, '01a2c4f4-0584-7f9f-ae5e-2c34ad9ccd75', NULL, NULL, NULL, '2026-12-30 03:17:36.265454+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'empty', 1, 8, 'create', NULL, 'postgres', '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, 0, false, '01a2c4f4-0591-7fb3-8a9b-61149e42c1bd', NULL, NULL, NULL, '2026-12-30 03:17:36.277903+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '~/x', 1, 9, 'create', NULL, 'postgres', '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, 0, false, '01a2c4f4-059d-74fb-9330-e4bfd5a3683d', NULL, NULL, NULL, '2026-12-30 03:17:36.2895+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'workspace/x', 1, 10, 'create', NULL, 'postgres', '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, 0, false, '01a2c4f4-05a8-7db2-8be3-06f305f06ac7', NULL, NULL, NULL, '2026-12-30 03:17:36.300881+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'x', 1, 11, 'create', NULL, 'postgres', '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, 0, false, '01a2c4f4-05b6-7e53-a9ef-afdc873dec6b', NULL, NULL, NULL, '2026-12-30 03:17:36.314346+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'site.pem', 1, 12, 'create', NULL, 'postgres', '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, 0, false, '01a2c4f4-05c2-7827-8da8-bee53182e402', NULL, NULL, NULL, '2026-12-30 03:17:36.325851+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'site.key', 1, 13, 'create', NULL, 'postgres', '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, 0, false, '01a2c4f4-05cd-7f59-8fc1-b986b4305b0b', NULL, NULL, NULL, '2026-12-30 03:17:36.336457+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '!keep', 1, 14, 'create', NULL, 'postgres', '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, 0, false, '01a2c4f4-05d7-714e-84b3-93617683e039', NULL, NULL, NULL, '2026-12-30 03:17:36.346118+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'notes.md', 2, 15, 'modify', NULL, 'postgres', '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, 8, false, '01a2c4f4-0617-7ba7-ad0a-c696790d6b90', 's', 'edit', 'c0', '2026-12-30 03:17:36.435938+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'final.md', 1, 16, 'rename', 'draft.md', 'postgres', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, 0, false, '01a2c4f4-065d-785a-9719-7894061f3f8c', 's', 'tidy', 'c0', '2026-12-30 03:17:36.483507+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'draft.md', 2, 16, 'delete', NULL, 'postgres', NULL, NULL, NULL, NULL, 0, false, '01a2c4f4-065d-785a-9719-7894061f3f8c', 's', 'tidy', 'c0', '2026-12-30 03:17:36.483507+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'old.md', 2, 17, 'delete', NULL, 'postgres', NULL, NULL, NULL, NULL, 14, false, '01a2c4f4-0668-7bfb-b9f8-951332dd8501', 's', 'tidy', 'c1', '2026-12-30 03:17:36.493879+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', '!keep', 1, 1, 'create', NULL, 'postgres', '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'empty', 1, 1, 'create', NULL, 'postgres', '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'final.md', 1, 1, 'create', NULL, 'postgres', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'größe.bin', 1, 1, 'create', NULL, 'postgres', '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'notes.md', 1, 1, 'create', NULL, 'postgres', '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'prod/app.cfg', 1, 1, 'create', NULL, 'postgres', '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'seen.md', 1, 1, 'create', NULL, 'postgres', '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'site.key', 1, 1, 'create', NULL, 'postgres', '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'site.pem', 1, 1, 'create', NULL, 'postgres', '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'windows.txt', 1, 1, 'create', NULL, 'postgres', '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'workspace/x', 1, 1, 'create', NULL, 'postgres', '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'x', 1, 1, 'create', NULL, 'postgres', '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', '~/x', 1, 1, 'create', NULL, 'postgres', '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, 0, false, '01a2c4f4-068c-712f-928b-01a5e83c304f', NULL, NULL, NULL, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'notes.md', 1, 1, 'create', NULL, 's3', '\x612f2897b823ee772abe6f30208554d340b0bd79e7926c8df493ad44f8781289', 8, 'text/markdown', false, 0, false, '01a2c4f4-0798-72b3-b7f3-7ce9943252fa', NULL, NULL, NULL, '2026-12-30 03:17:36.807248+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'draft.md', 1, 2, 'create', NULL, 's3', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, 0, false, '01a2c4f4-07ae-73a7-9b82-8600d6a4eb28', NULL, NULL, NULL, '2026-12-30 03:17:36.826927+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'old.md', 1, 3, 'create', NULL, 's3', '\x42bfd2e093ab1129ff3fa0b86a8473bcd4a3977a3e572ecb0f48bc74cc410cc5', 14, 'text/markdown', false, 0, false, '01a2c4f4-07c2-7442-b5fa-94ba8700f35c', NULL, NULL, NULL, '2026-12-30 03:17:36.84617+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'seen.md', 1, 4, 'create', NULL, 's3', '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, 0, false, '01a2c4f4-07d6-7a1e-b04f-e08aadfc5351', NULL, NULL, NULL, '2026-12-30 03:17:36.865781+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'prod/app.cfg', 1, 5, 'create', NULL, 's3', '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, 0, false, '01a2c4f4-07e8-717b-9bba-9fece82e4867', NULL, NULL, NULL, '2026-12-30 03:17:36.884411+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'größe.bin', 1, 6, 'create', NULL, 's3', '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, 0, false, '01a2c4f4-07fb-7b54-a583-3a80ebb9fc5b', NULL, NULL, NULL, '2026-12-30 03:17:36.902312+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'windows.txt', 1, 7, 'create', NULL, 's3', '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, 0, false, '01a2c4f4-080d-75c9-b96a-b196bd324368', NULL, NULL, NULL, '2026-12-30 03:17:36.920967+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'empty', 1, 8, 'create', NULL, 's3', '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, 0, false, '01a2c4f4-0820-7976-8248-a8213178a6e0', NULL, NULL, NULL, '2026-12-30 03:17:36.938088+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '~/x', 1, 9, 'create', NULL, 's3', '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, 0, false, '01a2c4f4-0832-7d38-90d5-b5a2fdb0ae7b', NULL, NULL, NULL, '2026-12-30 03:17:36.959034+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'workspace/x', 1, 10, 'create', NULL, 's3', '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, 0, false, '01a2c4f4-0847-768a-913a-95ed6d61f429', NULL, NULL, NULL, '2026-12-30 03:17:36.977704+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'x', 1, 11, 'create', NULL, 's3', '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, 0, false, '01a2c4f4-0859-7338-ba3b-2a9becf22cdf', NULL, NULL, NULL, '2026-12-30 03:17:36.996638+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'notes.md', 2, 15, 'modify', NULL, 's3', '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, 8, false, '01a2c4f4-08de-740d-9d72-6bec99f2bac2', 's', 'edit', 'c0', '2026-12-30 03:17:37.131776+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'site.pem', 1, 12, 'create', NULL, 's3', '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, 0, false, '01a2c4f4-086b-70f3-a48c-16b5c256d8e1', NULL, NULL, NULL, '2026-12-30 03:17:37.015541+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'site.key', 1, 13, 'create', NULL, 's3', '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, 0, false, '01a2c4f4-087f-7d01-bcd5-32f38556b724', NULL, NULL, NULL, '2026-12-30 03:17:37.033934+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '!keep', 1, 14, 'create', NULL, 's3', '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, 0, false, '01a2c4f4-0891-74ed-84c2-2c741d718237', NULL, NULL, NULL, '2026-12-30 03:17:37.051812+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'final.md', 1, 16, 'rename', 'draft.md', 's3', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, 0, false, '01a2c4f4-0908-7c3e-a8cb-8dfda390c2f2', 's', 'tidy', 'c0', '2026-12-30 03:17:37.165685+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'draft.md', 2, 16, 'delete', NULL, 's3', NULL, NULL, NULL, NULL, 0, false, '01a2c4f4-0908-7c3e-a8cb-8dfda390c2f2', 's', 'tidy', 'c0', '2026-12-30 03:17:37.165685+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'old.md', 2, 17, 'delete', NULL, 's3', NULL, NULL, NULL, NULL, 14, false, '01a2c4f4-0910-724c-8b53-3ffa9150f8f7', 's', 'tidy', 'c1', '2026-12-30 03:17:37.173155+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', '!keep', 1, 1, 'create', NULL, 's3', '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'empty', 1, 1, 'create', NULL, 's3', '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'final.md', 1, 1, 'create', NULL, 's3', '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'größe.bin', 1, 1, 'create', NULL, 's3', '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'notes.md', 1, 1, 'create', NULL, 's3', '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'prod/app.cfg', 1, 1, 'create', NULL, 's3', '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'seen.md', 1, 1, 'create', NULL, 's3', '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'site.key', 1, 1, 'create', NULL, 's3', '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'site.pem', 1, 1, 'create', NULL, 's3', '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'windows.txt', 1, 1, 'create', NULL, 's3', '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'workspace/x', 1, 1, 'create', NULL, 's3', '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'x', 1, 1, 'create', NULL, 's3', '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.file_versions VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', '~/x', 1, 1, 'create', NULL, 's3', '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, 0, false, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', NULL, NULL, NULL, '2026-12-30 03:17:37.20192+00');


--
-- Data for Name: files; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'seen.md', 1, '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, '2026-12-30 03:17:36.224138+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'prod/app.cfg', 1, '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, '2026-12-30 03:17:36.236777+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'größe.bin', 1, '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, '2026-12-30 03:17:36.251741+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'windows.txt', 1, '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, '2026-12-30 03:17:36.265454+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'empty', 1, '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, '2026-12-30 03:17:36.277903+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '~/x', 1, '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, '2026-12-30 03:17:36.2895+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'workspace/x', 1, '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, '2026-12-30 03:17:36.300881+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'x', 1, '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, '2026-12-30 03:17:36.314346+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'site.pem', 1, '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, '2026-12-30 03:17:36.325851+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'site.key', 1, '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, '2026-12-30 03:17:36.336457+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '!keep', 1, '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, '2026-12-30 03:17:36.346118+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'notes.md', 2, '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, '2026-12-30 03:17:36.435938+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'final.md', 1, '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, '2026-12-30 03:17:36.483507+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', '!keep', 1, '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'empty', 1, '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'final.md', 1, '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'größe.bin', 1, '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'notes.md', 1, '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'prod/app.cfg', 1, '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'seen.md', 1, '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'site.key', 1, '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'site.pem', 1, '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'windows.txt', 1, '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'workspace/x', 1, '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'x', 1, '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', '~/x', 1, '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, '2026-12-30 03:17:36.529227+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'seen.md', 1, '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, '2026-12-30 03:17:36.865781+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'prod/app.cfg', 1, '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, '2026-12-30 03:17:36.884411+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'größe.bin', 1, '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, '2026-12-30 03:17:36.902312+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'windows.txt', 1, '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, '2026-12-30 03:17:36.920967+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'empty', 1, '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, '2026-12-30 03:17:36.938088+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '~/x', 1, '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, '2026-12-30 03:17:36.959034+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'workspace/x', 1, '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, '2026-12-30 03:17:36.977704+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'x', 1, '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, '2026-12-30 03:17:36.996638+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'site.pem', 1, '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, '2026-12-30 03:17:37.015541+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'site.key', 1, '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, '2026-12-30 03:17:37.033934+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '!keep', 1, '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, '2026-12-30 03:17:37.051812+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'notes.md', 2, '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, '2026-12-30 03:17:37.131776+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'final.md', 1, '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, '2026-12-30 03:17:37.165685+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', '!keep', 1, '\x37cbf9332befbcf1babf3b235d0f734888cc1751c6d985476936016cbe73680b', 18, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'empty', 1, '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 0, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'final.md', 1, '\x556e8cc12b0a53f9553285049a484a57cfe8e2e09b9311aada1776b3352ae4e8', 12, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'größe.bin', 1, '\x40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880', 256, 'application/octet-stream', true, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'notes.md', 1, '\xbde8344b1566ca366c85b3449b6e752ff46929565b47ab7e031786cf9d73beca', 12, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'prod/app.cfg', 1, '\x27a12c6c0ef423a0a0c5b7d34c9fafacfe6af084f707588cf604cf4814dbf2d5', 12, 'text/plain', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'seen.md', 1, '\x4f0128d2e995aba50472119d218836bcd65277d8c8b8d59a7232225296042359', 20, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'site.key', 1, '\xc705461e91e939ff958cbf4cdb018664e440632babf7d1e7ed943e7c74c29bbf', 6, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'site.pem', 1, '\xf15424e481397dd54c332af1e6e866a74d2e9a6c9b29aefa8ee7a355fce1d57d', 14, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'windows.txt', 1, '\x96ce5933dab33fd06374e77a53a7244911c98597f68c1f907a6028c6c8d070e6', 6, 'text/plain', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'workspace/x', 1, '\x75466e0ae65e4e5cb5f5df4d95ca62046f389c6179ce403f103ed72da6a759e7', 28, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'x', 1, '\xd80190c88b92dbe8feb30d1dd85998ee968917ba6fd228af3e2af645d1afe446', 12, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');
INSERT INTO public.files VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', '~/x', 1, '\x0dfb6b68a67c45850d7aaaa8dc01afd00fe1dc2a08e7ab5d5e8cc1a4e9a0a8e3', 24, 'text/markdown', false, '2026-12-30 03:17:37.20192+00');


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.leases VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'holder', '01a2c4f4-069c-7bcb-a46b-51bd49e1df24', '01a2c4f4-050b-7fb4-9f04-2d57176e2d4b', 'write', '2026-12-31 03:17:36.541231+00');
INSERT INTO public.leases VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'holder', '01a2c4f4-093b-738f-8a2c-04fbbbec6bc5', '01a2c4f4-078f-7792-99f1-dcf8cda40d5e', 'write', '2026-12-31 03:17:37.212043+00');


--
-- Data for Name: providers; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: request_records; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.request_records VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '\x9f9d878d5ce5c7068171bbb2b24788e0909d50d904b67bd222d09d6f418f57e1', '\xe2c067a5b5ed6faa080a7f779ca3acf634bd7917ca4c31167b8cf2ed474a1b40', 'rlB7phqNoxCiAihzO3FAnVojJbU_AGE9bwJqwNUm888K-iSNg9HFfiYVOcNGsc6XhcjRQTQI51XWxjw9aXHNdQjchpk33FuK0gWsQC0rCOWgIdhnj0oGs3nhXOfrgACC6pVH0mV-PGS5HsHtcyM6BuSIb1vtxDcjoZ3b7uX0cry_XRz6yEb1yOMHJZ7SFQo4PrIoR9b8x9uusPqSabEaXaIBkAounzpW19uImmf7Y7HLqUMQo-mgorVQfHWvytQ2GmVMUmB27iPGacmostEA0WoBbQg0hTkTFfSrlKNovFfhITI5tNvL3BDnmYIjyOMzY61ejFGUg_I6wpPEr7g7DicV4yzp6rDD', '2026-12-30 03:17:36.400186+00');
INSERT INTO public.request_records VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '\x0cb635f8a3c3650722872b2a449f47927dd25dafe91fd7e73490c63f444640aa', '\xe2c067a5b5ed6faa080a7f779ca3acf634bd7917ca4c31167b8cf2ed474a1b40', 'Q6DpZ5lV3g2tt5bqxdGcBCx5AvoINEBn2xGkcKj-7hS5uB1ceV38TG97ARUjjdmEa3R7JLJdkxxpQDRRuhBwypgb5uVc8FRhmbPjATOLYcUg_EccLJpY8cSy1I8OCgSD4kCNCCCibucHnZVXV8VdVC_k47RKKLS50wdU17reOrfFHhVkf1uKmVryvHZqCYJslqA2CPBDo-ZslgqzP12uNsvm8HZjPcE-mcq5138ehBEsicxyDRGINBFlJnJpvreW03NHMZk-47tVEiz6RI5OyvZDEpVdk8stPDuuC05aJsDUAvTNZK_BEC1N9nSKitpno0dFGfUIBRrX_5o2NvQTVd0qj9Ga-COF', '2026-12-30 03:17:37.113996+00');


--
-- Data for Name: session_budgets; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.session_budgets VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'careful', 1, NULL, 1);
INSERT INTO public.session_budgets VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 's', 6, '0f6f227243385732ab4d4aafa550cee25e1a189dcafd12bdb9a96aa7d43f987d', 2);
INSERT INTO public.session_budgets VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'careful', 1, NULL, 1);
INSERT INTO public.session_budgets VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 's', 6, '0f6f227243385732ab4d4aafa550cee25e1a189dcafd12bdb9a96aa7d43f987d', 2);


--
-- Data for Name: session_reads; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.session_reads VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', '\xc8c461f8b8ca19100d862dbf8bbff58c', '2026-12-30 03:17:36.504678+00');
INSERT INTO public.session_reads VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', '\xc8c461f8b8ca19100d862dbf8bbff58c', '2026-12-30 03:17:37.182558+00');


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.tenants VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', 'on-postgres', NULL, false, NULL, NULL, NULL, NULL, NULL, 'hash', NULL, NULL, '2026-12-30 03:17:36.091097+00', '2026-12-30 03:17:36.091097+00', NULL);
INSERT INTO public.tenants VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', 'on-s3', NULL, false, NULL, NULL, NULL, NULL, NULL, 'hash', NULL, NULL, '2026-12-30 03:17:36.764968+00', '2026-12-30 03:17:36.764968+00', NULL);


--
-- Data for Name: workspaces; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.workspaces VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-0785-7883-af80-02d35073c223', 'main', 's3', '{"approval": [{"paths": ["prod/"]}], "max_calls_per_session": 100}', 1, 17, '01a2c4f4-0910-724c-8b53-3ffa9150f8f7', 1073741824, 100000, 420, 13, 22, 0, '2026-12-30 03:17:36.774748+00', NULL);
INSERT INTO public.workspaces VALUES ('01a2c4f4-077b-7841-baf1-cc92428d1be5', '01a2c4f4-092f-7b24-b819-ceb7dc85c003', 'leased', 's3', '{"deny_paths": ["*.pem, *.key", "!keep", "/workspace/x"]}', 1, 1, '01a2c4f4-092e-7e9a-b90c-dc4f95a2ce64', 1073741824, 100000, 420, 13, 0, 0, '2026-12-30 03:17:37.201389+00', NULL);
INSERT INTO public.workspaces VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-04fd-70de-b6f0-3b6368400c91', 'main', 'postgres', '{"approval": [{"paths": ["prod/"]}], "max_calls_per_session": 100}', 1, 17, '01a2c4f4-0668-7bfb-b9f8-951332dd8501', 1073741824, 100000, 420, 13, 22, 0, '2026-12-30 03:17:36.127682+00', NULL);
INSERT INTO public.workspaces VALUES ('01a2c4f4-04d7-7ae1-b19d-62ed56c9d592', '01a2c4f4-068e-7235-b7a2-0cd78dcb0d7b', 'leased', 'postgres', '{"deny_paths": ["*.pem, *.key", "!keep", "/workspace/x"]}', 1, 1, '01a2c4f4-068c-712f-928b-01a5e83c304f', 1073741824, 100000, 420, 13, 0, 0, '2026-12-30 03:17:36.528323+00', NULL);


--
-- Name: audit_events_seq_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.audit_events_seq_seq', 74, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: api_keys api_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (tenant_id, key_id);


--
-- Name: approvals approvals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (tenant_id, approval_id);


--
-- Name: audit_checkpoints audit_checkpoints_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_checkpoints
    ADD CONSTRAINT audit_checkpoints_pkey PRIMARY KEY (tenant_id, "position");


--
-- Name: audit_counts audit_counts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_counts
    ADD CONSTRAINT audit_counts_pkey PRIMARY KEY (tenant_id, step, start, measure, name);


--
-- Name: audit_events audit_events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT audit_events_pkey PRIMARY KEY (tenant_id, seq);


--
-- Name: audit_sessions audit_sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_sessions
    ADD CONSTRAINT audit_sessions_pkey PRIMARY KEY (tenant_id, session_id, workspace_id);


--
-- Name: audit_terms audit_terms_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_terms
    ADD CONSTRAINT audit_terms_pkey PRIMARY KEY (tenant_id, term, "time", seq);


--
-- Name: audit_turns audit_turns_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_turns
    ADD CONSTRAINT audit_turns_pkey PRIMARY KEY (tenant_id, session_id, workspace_id, turn_id);


--
-- Name: blobs blobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (tenant_id, backend, sha256);


--
-- Name: call_rates call_rates_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.call_rates
    ADD CONSTRAINT call_rates_pkey PRIMARY KEY (tenant_id);


--
-- Name: call_records call_records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.call_records
    ADD CONSTRAINT call_records_pkey PRIMARY KEY (tenant_id, workspace_id, digest);


--
-- Name: discarded_objects discarded_objects_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.discarded_objects
    ADD CONSTRAINT discarded_objects_pkey PRIMARY KEY (tenant_id, object_id);


--
-- Name: file_versions file_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.file_versions
    ADD CONSTRAINT file_versions_pkey PRIMARY KEY (tenant_id, workspace_id, path, version);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (tenant_id, workspace_id, path);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (tenant_id, workspace_id, session_id);


--
-- Name: providers providers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.providers
    ADD CONSTRAINT providers_pkey PRIMARY KEY (tenant_id, name);


--
-- Name: request_records request_records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.request_records
    ADD CONSTRAINT request_records_pkey PRIMARY KEY (tenant_id, digest);


--
-- Name: session_budgets session_budgets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.session_budgets
    ADD CONSTRAINT session_budgets_pkey PRIMARY KEY (tenant_id, workspace_id, session_id);


--
-- Name: session_reads session_reads_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.session_reads
    ADD CONSTRAINT session_reads_pkey PRIMARY KEY (tenant_id, workspace_id, digest);


--
-- Name: tenants tenants_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (tenant_id);


--
-- Name: workspaces workspaces_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (tenant_id, workspace_id);


--
-- Name: api_keys_token; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX api_keys_token ON public.api_keys USING btree (token_hash);


--
-- Name: approvals_blob; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_blob ON public.approvals USING btree (sha256, tenant_id, backend) WHERE (sha256 IS NOT NULL);


--
-- Name: approvals_call; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX approvals_call ON public.approvals USING btree (tenant_id, workspace_id, digest) WHERE is_open;


--
-- Name: approvals_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_id ON public.approvals USING btree (approval_id);


--
-- Name: approvals_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_status ON public.approvals USING btree (tenant_id, status, approval_id);


--
-- Name: audit_counts_period; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_counts_period ON public.audit_counts USING btree (step, start);


--
-- Name: audit_events_error_kind; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_error_kind ON public.audit_events USING btree (tenant_id, error_kind, "time", seq) WHERE (error_kind IS NOT NULL);


--
-- Name: audit_events_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_id ON public.audit_events USING btree (id);


--
-- Name: audit_events_key_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_key_id ON public.audit_events USING btree (tenant_id, key_id, "time", seq) WHERE (key_id IS NOT NULL);


--
-- Name: audit_events_parent_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_parent_id ON public.audit_events USING btree (tenant_id, parent_id, "time", seq) WHERE (parent_id IS NOT NULL);


--
-- Name: audit_events_session_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_session_id ON public.audit_events USING btree (tenant_id, session_id, "time", seq) WHERE (session_id IS NOT NULL);


--
-- Name: audit_events_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_status ON public.audit_events USING btree (tenant_id, status, "time", seq) WHERE (status <> 'ok'::text);


--
-- Name: audit_events_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_time ON public.audit_events USING btree (tenant_id, "time", seq);


--
-- Name: audit_events_tool; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_tool ON public.audit_events USING btree (tenant_id, tool, "time", seq);


--
-- Name: audit_events_turn_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_turn_id ON public.audit_events USING btree (tenant_id, turn_id, "time", seq) WHERE (turn_id IS NOT NULL);


--
-- Name: audit_events_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_type ON public.audit_events USING btree (tenant_id, type, "time", seq) WHERE (type <> 'call'::text);


--
-- Name: audit_events_workspace; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_events_workspace ON public.audit_events USING btree (tenant_id, workspace, "time", seq);


--
-- Name: audit_sessions_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_sessions_id ON public.audit_sessions USING btree (session_id);


--
-- Name: audit_sessions_latest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_sessions_latest ON public.audit_sessions USING btree (last_at, last_seq);


--
-- Name: audit_sessions_tenant; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_sessions_tenant ON public.audit_sessions USING btree (tenant_id, last_at, last_seq);


--
-- Name: audit_sessions_tenant_workspace; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_sessions_tenant_workspace ON public.audit_sessions USING btree (tenant_id, workspace, last_at, last_seq);


--
-- Name: audit_sessions_workspace; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_sessions_workspace ON public.audit_sessions USING btree (workspace, last_at, last_seq);


--
-- Name: blobs_object; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX blobs_object ON public.blobs USING btree (tenant_id, object_id) WHERE (object_id IS NOT NULL);


--
-- Name: call_records_age; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX call_records_age ON public.call_records USING btree (tenant_id, created_at);


--
-- Name: call_records_blob; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX call_records_blob ON public.call_records USING btree (sha256, tenant_id, backend) WHERE (sha256 IS NOT NULL);


--
-- Name: file_versions_blob; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX file_versions_blob ON public.file_versions USING btree (sha256, tenant_id, backend);


--
-- Name: file_versions_call; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX file_versions_call ON public.file_versions USING btree (audit_id);


--
-- Name: file_versions_change; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX file_versions_change ON public.file_versions USING btree (tenant_id, workspace_id, change_number) WHERE (change_number > 0);


--
-- Name: file_versions_turn; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX file_versions_turn ON public.file_versions USING btree (tenant_id, workspace_id, session_id, turn_id) WHERE (session_id IS NOT NULL);


--
-- Name: request_records_digest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX request_records_digest ON public.request_records USING btree (digest);


--
-- Name: tenants_deleted; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tenants_deleted ON public.tenants USING btree (deleted_at) WHERE (deleted_at IS NOT NULL);


--
-- Name: tenants_slug; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX tenants_slug ON public.tenants USING btree (slug) WHERE (deleted_at IS NULL);


--
-- Name: workspaces_deleted; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX workspaces_deleted ON public.workspaces USING btree (deleted_at) WHERE (deleted_at IS NOT NULL);


--
-- Name: workspaces_name; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX workspaces_name ON public.workspaces USING btree (tenant_id, name) WHERE (deleted_at IS NULL);


--
-- Name: audit_checkpoints append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit_checkpoints FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_audit_change();


--
-- Name: audit_events append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit_events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_audit_change();


--
-- Name: audit_terms append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit_terms FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_audit_change();


--
-- Name: api_keys api_keys_tenants_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_tenants_fkey FOREIGN KEY (tenant_id) REFERENCES public.tenants(tenant_id);


--
-- Name: approvals approvals_blobs_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_blobs_fkey FOREIGN KEY (tenant_id, backend, sha256) REFERENCES public.blobs(tenant_id, backend, sha256);


--
-- Name: blobs blobs_tenants_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.blobs
    ADD CONSTRAINT blobs_tenants_fkey FOREIGN KEY (tenant_id) REFERENCES public.tenants(tenant_id);


--
-- Name: call_records call_records_blobs_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.call_records
    ADD CONSTRAINT call_records_blobs_fkey FOREIGN KEY (tenant_id, backend, sha256) REFERENCES public.blobs(tenant_id, backend, sha256);


--
-- Name: file_versions file_versions_blobs_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.file_versions
    ADD CONSTRAINT file_versions_blobs_fkey FOREIGN KEY (tenant_id, backend, sha256) REFERENCES public.blobs(tenant_id, backend, sha256);


--
-- Name: files files_file_versions_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_file_versions_fkey FOREIGN KEY (tenant_id, workspace_id, path, version) REFERENCES public.file_versions(tenant_id, workspace_id, path, version);


--
-- Name: providers providers_tenants_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.providers
    ADD CONSTRAINT providers_tenants_fkey FOREIGN KEY (tenant_id) REFERENCES public.tenants(tenant_id);


--
-- Name: workspaces workspaces_tenants_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_tenants_fkey FOREIGN KEY (tenant_id) REFERENCES public.tenants(tenant_id);


--
-- Name: api_keys; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.api_keys ENABLE ROW LEVEL SECURITY;

--
-- Name: approvals; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.approvals ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_checkpoints; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.audit_checkpoints ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_counts; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.audit_counts ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_events; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.audit_events ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_sessions; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.audit_sessions ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_terms; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.audit_terms ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_turns; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.audit_turns ENABLE ROW LEVEL SECURITY;

--
-- Name: blobs; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.blobs ENABLE ROW LEVEL SECURITY;

--
-- Name: call_rates; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.call_rates ENABLE ROW LEVEL SECURITY;

--
-- Name: call_records; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.call_records ENABLE ROW LEVEL SECURITY;

--
-- Name: discarded_objects; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.discarded_objects ENABLE ROW LEVEL SECURITY;

--
-- Name: file_versions; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.file_versions ENABLE ROW LEVEL SECURITY;

--
-- Name: files; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.files ENABLE ROW LEVEL SECURITY;

--
-- Name: leases; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.leases ENABLE ROW LEVEL SECURITY;

--
-- Name: api_keys own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.api_keys USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: approvals own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.approvals USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: audit_checkpoints own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.audit_checkpoints USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: audit_counts own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.audit_counts USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: audit_events own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.audit_events USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: audit_sessions own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.audit_sessions USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: audit_terms own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.audit_terms USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: audit_turns own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.audit_turns USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: blobs own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.blobs USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: call_rates own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.call_rates USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: call_records own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.call_records USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: discarded_objects own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.discarded_objects USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: file_versions own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.file_versions USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: files own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.files USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: leases own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.leases USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: providers own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.providers USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: request_records own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.request_records USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: session_budgets own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.session_budgets USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: session_reads own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.session_reads USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: tenants own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.tenants USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: workspaces own_tenant; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY own_tenant ON public.workspaces USING (((tenant_id = (NULLIF(current_setting('toolkeep.tenant'::text, true), ''::text))::uuid) OR (current_setting('toolkeep.all_tenants'::text, true) = 'on'::text)));


--
-- Name: providers; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.providers ENABLE ROW LEVEL SECURITY;

--
-- Name: request_records; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.request_records ENABLE ROW LEVEL SECURITY;

--
-- Name: session_budgets; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.session_budgets ENABLE ROW LEVEL SECURITY;

--
-- Name: session_reads; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.session_reads ENABLE ROW LEVEL SECURITY;

--
-- Name: tenants; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.tenants ENABLE ROW LEVEL SECURITY;

--
-- Name: workspaces; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.workspaces ENABLE ROW LEVEL SECURITY;

--
-- PostgreSQL database dump complete
--


