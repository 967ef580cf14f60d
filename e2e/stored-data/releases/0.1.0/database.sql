
CREATE SCHEMA gateway;
CREATE SCHEMA registry;
CREATE SCHEMA scheduler;
CREATE SCHEMA sessions;
CREATE SCHEMA tests;
CREATE SCHEMA traces;
CREATE TABLE gateway.credentials (
    id uuid NOT NULL,
    kind text NOT NULL,
    hash text NOT NULL,
    user_id uuid,
    name text NOT NULL,
    role text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone,
    CONSTRAINT credentials_check CHECK (((kind = 'key'::text) OR ((user_id IS NOT NULL) AND (expires_at IS NOT NULL))))
);
CREATE TABLE gateway.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE gateway.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE gateway.migrations_id_seq OWNED BY gateway.migrations.id;
CREATE TABLE gateway.password_attempts (
    scope text NOT NULL,
    subject text NOT NULL,
    count integer NOT NULL,
    resets_at timestamp with time zone NOT NULL
);
CREATE TABLE gateway.users (
    id uuid NOT NULL,
    email text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    password_hash text NOT NULL,
    disabled boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE registry.connections (
    id uuid NOT NULL,
    name text NOT NULL,
    shown_json text NOT NULL,
    sealed bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE registry.knowledge_bases (
    name text NOT NULL,
    revision uuid DEFAULT gen_random_uuid() NOT NULL,
    passages integer DEFAULT 0 NOT NULL,
    bytes integer DEFAULT 0 NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE registry.knowledge_documents (
    base text NOT NULL,
    id_json text NOT NULL,
    revision uuid DEFAULT gen_random_uuid() NOT NULL,
    passages integer NOT NULL,
    bytes integer NOT NULL,
    document_json text NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE registry.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE registry.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE registry.migrations_id_seq OWNED BY registry.migrations.id;
CREATE TABLE registry.pins (
    workflow_id uuid NOT NULL,
    node_id text NOT NULL,
    output_json text NOT NULL
);
CREATE TABLE registry.settings (
    key text NOT NULL,
    value_json text NOT NULL
);
CREATE TABLE registry.trigger_changes (
    revision bigint NOT NULL,
    workflow_id uuid NOT NULL,
    nodes_json text,
    changed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    retry_at timestamp with time zone DEFAULT (now() + '00:00:15'::interval) NOT NULL
);
ALTER TABLE registry.trigger_changes ALTER COLUMN revision ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME registry.trigger_changes_revision_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE registry.versions (
    workflow_id uuid NOT NULL,
    version integer NOT NULL,
    hash text NOT NULL,
    bundle_json text NOT NULL,
    created_by text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE registry.workflows (
    id uuid NOT NULL,
    name_json text NOT NULL,
    draft_json text NOT NULL,
    webhook_secret text NOT NULL,
    deployed_version integer,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE scheduler.active (
    execution_id uuid NOT NULL,
    number bigint NOT NULL,
    lane text,
    state text NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    wake_at timestamp with time zone,
    holds_slot boolean DEFAULT false NOT NULL,
    woken boolean DEFAULT false NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    commits integer DEFAULT 0 NOT NULL,
    deaths integer DEFAULT 0 NOT NULL,
    has_mail boolean DEFAULT false NOT NULL,
    wanted text,
    retrace boolean DEFAULT false NOT NULL,
    undelivered boolean DEFAULT false NOT NULL,
    started_at timestamp with time zone,
    done integer DEFAULT 0 NOT NULL,
    trace_logs integer,
    awaiting text,
    parent_id uuid,
    CONSTRAINT active_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'ready'::text, 'leased'::text, 'parked'::text, 'paused'::text, 'tracing'::text]))),
    CONSTRAINT active_wanted_check CHECK ((wanted = ANY (ARRAY['pause'::text, 'cancel'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000', autovacuum_vacuum_cost_delay='0');
CREATE TABLE scheduler.chunks (
    execution_id uuid NOT NULL,
    hash text NOT NULL,
    "position" integer NOT NULL,
    bytes bytea NOT NULL,
    last boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY scheduler.chunks ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE TABLE scheduler.durations (
    workflow_id uuid NOT NULL,
    width integer NOT NULL,
    minute integer NOT NULL,
    bin bigint NOT NULL,
    runs bigint NOT NULL,
    total_ms bigint NOT NULL,
    fastest_ms bigint NOT NULL,
    slowest_ms bigint NOT NULL
)
WITH (fillfactor='80');
CREATE SEQUENCE scheduler.epochs
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE scheduler.executions (
    id uuid NOT NULL,
    number bigint NOT NULL,
    kind text NOT NULL,
    workflow_id uuid,
    workflow_name_json text NOT NULL,
    version integer,
    program_hash text NOT NULL,
    trigger text NOT NULL,
    trigger_type text NOT NULL,
    job_packed text NOT NULL,
    lane text,
    node_count integer NOT NULL,
    started_by text,
    idempotency_key text,
    fingerprint text,
    created_at timestamp with time zone NOT NULL,
    submission_retries integer DEFAULT 0 NOT NULL,
    recoveries integer DEFAULT 0 NOT NULL,
    reply_packed text,
    status text,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    error_json text,
    result_packed text,
    resumable boolean DEFAULT false NOT NULL,
    input_tokens bigint DEFAULT 0,
    output_tokens bigint DEFAULT 0,
    cost numeric DEFAULT 0
);
ALTER TABLE scheduler.executions ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME scheduler.executions_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE scheduler.failures (
    execution_id uuid NOT NULL,
    trace_logs integer NOT NULL,
    handler_json text NOT NULL,
    error_json text NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE scheduler.file_uses (
    file_id text NOT NULL,
    execution_id uuid NOT NULL
);
CREATE TABLE scheduler.files (
    id text NOT NULL,
    execution_id uuid NOT NULL,
    hash text NOT NULL,
    info_json text NOT NULL
);
CREATE TABLE scheduler.history (
    id uuid NOT NULL,
    number bigint NOT NULL,
    workflow_id uuid NOT NULL,
    kind text NOT NULL,
    trigger text NOT NULL,
    trigger_type text NOT NULL,
    started_by text NOT NULL,
    status text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone NOT NULL,
    duration_ms bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost numeric NOT NULL,
    uncounted integer DEFAULT 0 NOT NULL,
    unpriced integer DEFAULT 0 NOT NULL
);
CREATE TABLE scheduler.inbox (
    execution_id uuid NOT NULL,
    id bigint NOT NULL,
    body_json text NOT NULL
);
ALTER TABLE scheduler.inbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME scheduler.inbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE scheduler.journal (
    execution_id uuid NOT NULL,
    number integer NOT NULL,
    entries_packed text NOT NULL
);
CREATE TABLE scheduler.lanes (
    lane text NOT NULL,
    concurrency bigint NOT NULL
);
CREATE TABLE scheduler.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE scheduler.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE scheduler.migrations_id_seq OWNED BY scheduler.migrations.id;
CREATE TABLE scheduler.node_state (
    store_hash text NOT NULL,
    key_hash text NOT NULL,
    version bigint NOT NULL,
    execution_id uuid NOT NULL,
    key_json text NOT NULL,
    value_json text,
    session_id uuid
);
ALTER TABLE scheduler.node_state ALTER COLUMN version ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME scheduler.node_state_version_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE scheduler.programs (
    hash text NOT NULL,
    bundle_json text NOT NULL
);
CREATE TABLE scheduler.seen_items (
    trigger_id uuid NOT NULL,
    item uuid NOT NULL
);
CREATE TABLE scheduler.shares (
    id uuid NOT NULL,
    key text NOT NULL,
    job_packed text NOT NULL
);
CREATE TABLE scheduler.tallies (
    workflow_id uuid NOT NULL,
    width integer NOT NULL,
    minute integer NOT NULL,
    kind text NOT NULL,
    trigger text NOT NULL,
    trigger_type text NOT NULL,
    started_by text NOT NULL,
    status text NOT NULL,
    runs bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost numeric NOT NULL,
    uncounted bigint DEFAULT 0 NOT NULL,
    unpriced bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE scheduler.trigger_revisions (
    workflow_id uuid NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE scheduler.triggers (
    id uuid NOT NULL,
    workflow_id uuid NOT NULL,
    type text NOT NULL,
    node_id text NOT NULL,
    config_json text NOT NULL,
    since timestamp with time zone NOT NULL,
    cursor_json text,
    due_at timestamp with time zone,
    lease uuid,
    next_at timestamp with time zone,
    polled_at timestamp with time zone,
    fired_at timestamp with time zone,
    failures integer DEFAULT 0 NOT NULL,
    error_json text,
    error_at timestamp with time zone
);
CREATE TABLE scheduler.unfiled (
    execution_id uuid NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000', autovacuum_vacuum_cost_delay='0');
CREATE TABLE scheduler.waits (
    execution_id uuid NOT NULL,
    task text NOT NULL,
    number bigint NOT NULL,
    node_id text NOT NULL,
    attempt integer NOT NULL,
    approvers text[],
    question_json text NOT NULL,
    subject_packed text,
    since timestamp with time zone DEFAULT now() NOT NULL,
    deadline timestamp with time zone
);
ALTER TABLE scheduler.waits ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME scheduler.waits_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sessions.events (
    session_id uuid NOT NULL,
    seq integer NOT NULL,
    type text NOT NULL,
    event_json text NOT NULL
);
CREATE TABLE sessions.leases (
    session_id uuid NOT NULL,
    until timestamp with time zone NOT NULL
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
CREATE TABLE sessions.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE sessions.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE sessions.migrations_id_seq OWNED BY sessions.migrations.id;
CREATE TABLE sessions.sessions (
    id uuid NOT NULL,
    workflow_id uuid NOT NULL,
    mode text NOT NULL,
    info_json text NOT NULL,
    key_hash text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    touched_at timestamp with time zone DEFAULT now() NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    state_json text NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE sessions.turns (
    session_id uuid NOT NULL,
    id uuid NOT NULL,
    number integer,
    message_json text,
    accepted_at timestamp with time zone,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    ending_json text,
    speech_json text
);
CREATE TABLE tests.batches (
    id uuid NOT NULL,
    workflow_id uuid,
    bundle_json text,
    problems_json text,
    parallel boolean NOT NULL,
    cancelled boolean DEFAULT false NOT NULL,
    started_by text,
    user_id text,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    completed_at timestamp with time zone
);
CREATE TABLE tests.cases (
    id uuid NOT NULL,
    number bigint NOT NULL,
    workflow_id uuid NOT NULL,
    node_id text,
    case_json text NOT NULL,
    tags_json text[] NOT NULL,
    disabled boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE tests.cases ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tests.cases_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tests.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE tests.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE tests.migrations_id_seq OWNED BY tests.migrations.id;
CREATE TABLE tests.replayed_runs (
    number bigint NOT NULL,
    replay_id uuid NOT NULL,
    execution_id uuid NOT NULL,
    leased_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    result_json text,
    completed_at timestamp with time zone
);
ALTER TABLE tests.replayed_runs ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tests.replayed_runs_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tests.replays (
    id uuid NOT NULL,
    workflow_id uuid NOT NULL,
    bundle_json text NOT NULL,
    started_by text,
    started_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE tests.runs (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    number bigint NOT NULL,
    batch_id uuid NOT NULL,
    workflow_id uuid,
    case_id uuid,
    name_json text NOT NULL,
    case_json text NOT NULL,
    sealed boolean NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    execution_id uuid DEFAULT gen_random_uuid(),
    tries_json text DEFAULT '[]'::text NOT NULL,
    tried_ids uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    checked_at timestamp with time zone,
    status text DEFAULT 'running'::text NOT NULL,
    verdict_packed text,
    covered_json text,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    completed_at timestamp with time zone,
    so_far_json text,
    CONSTRAINT runs_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'started'::text, 'ended'::text])))
);
ALTER TABLE tests.runs ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tests.runs_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE traces.awaited (
    execution_id uuid NOT NULL,
    kind text NOT NULL,
    spans integer NOT NULL,
    logs integer NOT NULL,
    workflow_id uuid,
    created_at timestamp with time zone NOT NULL
);
CREATE TABLE traces.deleted (
    execution_id uuid NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE traces.logs (
    execution_id uuid NOT NULL,
    sequence integer NOT NULL,
    kind text NOT NULL,
    workflow_id uuid,
    started_by text,
    "time" timestamp with time zone NOT NULL,
    level text NOT NULL,
    event text NOT NULL,
    message_json text NOT NULL,
    node_id text,
    span_id text,
    status text,
    folded text
);
CREATE TABLE traces.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE traces.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE traces.migrations_id_seq OWNED BY traces.migrations.id;
CREATE TABLE traces.node_tallies (
    workflow_id uuid NOT NULL,
    width integer NOT NULL,
    minute integer NOT NULL,
    node_id text NOT NULL,
    runs bigint NOT NULL,
    failures bigint NOT NULL,
    total_ms bigint NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE traces.runs (
    execution_id uuid NOT NULL,
    kind text NOT NULL,
    spans integer NOT NULL,
    logs integer NOT NULL,
    workflow_id uuid,
    created_at timestamp with time zone NOT NULL,
    export_at timestamp with time zone,
    tallied integer DEFAULT 0 NOT NULL,
    exported integer DEFAULT 0 NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE traces.spans (
    execution_id uuid NOT NULL,
    "position" integer NOT NULL,
    revision integer NOT NULL,
    span_type text NOT NULL,
    node_id text,
    status text NOT NULL,
    start_time timestamp with time zone NOT NULL,
    end_time timestamp with time zone,
    span_packed text NOT NULL,
    task text,
    worker text
);
ALTER TABLE ONLY gateway.migrations ALTER COLUMN id SET DEFAULT nextval('gateway.migrations_id_seq'::regclass);
ALTER TABLE ONLY registry.migrations ALTER COLUMN id SET DEFAULT nextval('registry.migrations_id_seq'::regclass);
ALTER TABLE ONLY scheduler.migrations ALTER COLUMN id SET DEFAULT nextval('scheduler.migrations_id_seq'::regclass);
ALTER TABLE ONLY sessions.migrations ALTER COLUMN id SET DEFAULT nextval('sessions.migrations_id_seq'::regclass);
ALTER TABLE ONLY tests.migrations ALTER COLUMN id SET DEFAULT nextval('tests.migrations_id_seq'::regclass);
ALTER TABLE ONLY traces.migrations ALTER COLUMN id SET DEFAULT nextval('traces.migrations_id_seq'::regclass);
INSERT INTO gateway.credentials (id, kind, hash, user_id, name, role, created_at, expires_at, revoked_at) VALUES ('00000000-0000-4000-8000-000000000001', 'key', '7c2e7a26bc1471ea1b7f78643db46ba5ce94cb9bee88a0e23e5d8d8f1b404baa', NULL, 'admin', 'admin', '2026-12-31 16:15:45.532582+00', NULL, NULL);
INSERT INTO gateway.credentials (id, kind, hash, user_id, name, role, created_at, expires_at, revoked_at) VALUES ('64bb8c42-33f5-474e-9429-6059a85c6277', 'session', 'link:00fec2c3c09c893bf4263bdb0489605195deeb99d86356802f64708a9d2247f2', '14a69983-880a-451b-883f-6c624fc65684', 'session', 'admin', '2026-12-31 16:15:45.914938+00', '2027-01-01 16:15:45.917+00', NULL);
INSERT INTO gateway.credentials (id, kind, hash, user_id, name, role, created_at, expires_at, revoked_at) VALUES ('3e2867e8-99c8-4e30-8a29-383a7cc4c02c', 'key', 'f881d4e6a6a3cb706a7b30c7a984107e7d88eb6dc52687350336679e63f53f1f', NULL, 'deploys', 'viewer', '2026-12-31 16:15:46.207102+00', NULL, NULL);
INSERT INTO gateway.migrations (id, "timestamp", name) VALUES (1, 1798700000000, 'Initial1798700000000');
INSERT INTO gateway.users (id, email, name, role, password_hash, disabled, created_at) VALUES ('14a69983-880a-451b-883f-6c624fc65684', 'admin@localhost', 'Admin', 'admin', 'scrypt$32768$8$3$aGiz2ilQW7HhBHgsADDOXw==$NwcAcsqA5PeYdduxjwJkUhcomzH48f29GslHLZ6aetg=', false, '2026-12-31 16:15:45.897114+00');
INSERT INTO gateway.users (id, email, name, role, password_hash, disabled, created_at) VALUES ('31192b31-ffa0-4996-9200-8f6309689bf2', 'ada@example.com', 'Ada', 'editor', 'scrypt$32768$8$3$9rAtWW9m0qpYuNnu2DNdZw==$Bw+thz3YghBZty3Bjqa0MUQ0gr3i+TotDtxb3VA+KgY=', false, '2026-12-31 16:15:46.194057+00');
INSERT INTO registry.connections (id, name, shown_json, sealed, created_at, updated_at) VALUES ('5b9e62ae-f9be-4e43-9b8a-9064e76f63af', 'crm', '{"name":"crm","type":"http","config":{"url":"http://crm.invalid/v1","auth":"bearer"},"productionOnly":false}', '\x3466a67d9630993ce4b304b0302077247007af32c733b8b195f5d3155f08829acda354df354c966739cc51bcb7dd3448a1bd9d28d8e1e6d8ffc22922de8c17c869205b05a36f2d2efad1b40499b24b34c90af1ca156f57366ebf9b739fa3ec42bd9768de071bd6a46a58763f3eef15723d575ebb51a665e98de0213dc4c95437e3084873d1dccca3c9f3d020a5b07ec5ce34f3d5b27c8049b4c2ce122bf36750754f86fbd1ed4ba642ef2a3d5d', '2026-12-31 16:15:46.220861+00', '2026-12-31 16:15:46.220861+00');
INSERT INTO registry.migrations (id, "timestamp", name) VALUES (1, 1798700000000, 'Initial1798700000000');
INSERT INTO registry.migrations (id, "timestamp", name) VALUES (2, 1798700000001, 'Triggers1798700000001');
INSERT INTO registry.migrations (id, "timestamp", name) VALUES (3, 1798700000200, 'Knowledge1798700000200');
INSERT INTO registry.migrations (id, "timestamp", name) VALUES (4, 1798700000201, 'Settings1798700000201');
INSERT INTO registry.versions (workflow_id, version, hash, bundle_json, created_by, created_at) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, '522727207ad3f8562ebae8bc9be857b4f78455f4cfb1b8b0ac3820e89125b748', '[{"document":{"name":"Report","nodes":[{"id":"t","type":"manual"},{"id":"large","type":"function","config":{"code":"return \"x\".repeat(40_000)"}},{"id":"file","type":"write-file","config":{"name":"note.txt","content":"Kept for {{t.customer}}"}},{"id":"done","type":"exit","config":{"output":{"awkward":"{{t.awkward}}","size":"{{length large}}"}}}],"edges":[{"from":"t","to":"large"},{"from":"large","to":"file"},{"from":"file","to":"done"}]},"children":{}}]', 'key:admin', '2026-12-31 16:15:46.273582+00');
INSERT INTO registry.versions (workflow_id, version, hash, bundle_json, created_by, created_at) VALUES ('ebd16845-54c1-4f91-8512-843b856c9585', 1, '60e8c67456dbcf560e6f27a361de87ca5d91bf6e4bf86c4c9a09ca092770bc47', '[{"document":{"name":"Order","nodes":[{"id":"t","type":"manual"},{"id":"ticket","type":"function","config":{"code":"return { number: Math.random(), large: \"x\".repeat(40_000) }"}},{"id":"signoff","type":"approval","config":{"message":"Send it?"}},{"id":"order","type":"set-fields","config":{"fields":{"ticket":"{{ticket.number}}","size":"{{length ticket.large}}","awkward":"{{t.awkward}}"}}},{"id":"send","type":"http-request","config":{"connection":"crm","method":"POST","url":"/orders","body":"{{order}}"}}],"edges":[{"from":"t","to":"ticket"},{"from":"ticket","to":"signoff"},{"from":"signoff","to":"order"},{"from":"order","to":"send"}]},"children":{}}]', 'key:admin', '2026-12-31 16:15:46.831494+00');
INSERT INTO registry.versions (workflow_id, version, hash, bundle_json, created_by, created_at) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1, '35ecbd2d085be72714d64167c097174c5bb72b2f4113cc5f6c755a550b725fb9', '[{"document":{"name":"Chat","nodes":[{"id":"t","type":"chat"},{"id":"before","type":"key-value","config":{"scope":"session","key":"last","default":"nothing"}},{"id":"keep","type":"key-value","config":{"scope":"session","key":"last","value":"{{t.initial_message}}"}},{"id":"answer","type":"exit","config":{"output":"Last: {{before.value}}"}}],"edges":[{"from":"t","to":"before"},{"from":"before","to":"keep"},{"from":"keep","to":"answer"}]},"children":{}}]', 'key:admin', '2026-12-31 16:15:46.948924+00');
INSERT INTO registry.workflows (id, name_json, draft_json, webhook_secret, deployed_version, created_at, updated_at) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', '"Report"', '{"name":"Report","nodes":[{"id":"t","type":"manual"},{"id":"large","type":"function","config":{"code":"return \"x\".repeat(40_000)"}},{"id":"file","type":"write-file","config":{"name":"note.txt","content":"Kept for {{t.customer}}"}},{"id":"done","type":"exit","config":{"output":{"awkward":"{{t.awkward}}","size":"{{length large}}"}}}],"edges":[{"from":"t","to":"large"},{"from":"large","to":"file"},{"from":"file","to":"done"}]}', '_idqtAgMk3SgYrzSEiorbCgm_g3wYdrvMamH6qfUdyI', 1, '2026-12-31 16:15:46.238832+00', '2026-12-31 16:15:46.273582+00');
INSERT INTO registry.workflows (id, name_json, draft_json, webhook_secret, deployed_version, created_at, updated_at) VALUES ('ebd16845-54c1-4f91-8512-843b856c9585', '"Order"', '{"name":"Order","nodes":[{"id":"t","type":"manual"},{"id":"ticket","type":"function","config":{"code":"return { number: Math.random(), large: \"x\".repeat(40_000) }"}},{"id":"signoff","type":"approval","config":{"message":"Send it?"}},{"id":"order","type":"set-fields","config":{"fields":{"ticket":"{{ticket.number}}","size":"{{length ticket.large}}","awkward":"{{t.awkward}}"}}},{"id":"send","type":"http-request","config":{"connection":"crm","method":"POST","url":"/orders","body":"{{order}}"}}],"edges":[{"from":"t","to":"ticket"},{"from":"ticket","to":"signoff"},{"from":"signoff","to":"order"},{"from":"order","to":"send"}]}', 'filOARWPC4AVXHJHXfAEGVSPW85aTmhEoUC5Cc3N8tc', 1, '2026-12-31 16:15:46.817806+00', '2026-12-31 16:15:46.831494+00');
INSERT INTO registry.workflows (id, name_json, draft_json, webhook_secret, deployed_version, created_at, updated_at) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', '"Chat"', '{"name":"Chat","nodes":[{"id":"t","type":"chat"},{"id":"before","type":"key-value","config":{"scope":"session","key":"last","default":"nothing"}},{"id":"keep","type":"key-value","config":{"scope":"session","key":"last","value":"{{t.initial_message}}"}},{"id":"answer","type":"exit","config":{"output":"Last: {{before.value}}"}}],"edges":[{"from":"t","to":"before"},{"from":"before","to":"keep"},{"from":"keep","to":"answer"}]}', 'WIo8U74YEYhSFTo9KtU3SRVPkRA1Ics5uemA5_ONZsg', 1, '2026-12-31 16:15:46.939468+00', '2026-12-31 16:15:46.948924+00');
INSERT INTO scheduler.active (execution_id, number, lane, state, since, wake_at, holds_slot, woken, epoch, commits, deaths, has_mail, wanted, retrace, undelivered, started_at, done, trace_logs, awaiting, parent_id) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 4, 'ebd16845-54c1-4f91-8512-843b856c9585 production', 'parked', '2026-12-31 16:15:46.91545+00', NULL, false, false, 4, 2, 0, false, NULL, false, false, '2026-12-31 16:15:46.891+00', 2, NULL, NULL, NULL);
INSERT INTO scheduler.chunks (execution_id, hash, "position", bytes, last, created_at) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 'cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3', 0, decode('22' || repeat('78', 40000) || '22', 'hex'), true, '2026-12-31 16:15:46.533977+00');
INSERT INTO scheduler.chunks (execution_id, hash, "position", bytes, last, created_at) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 'bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d', 0, '\x4b65707420666f7220416461', true, '2026-12-31 16:15:46.567537+00');
INSERT INTO scheduler.chunks (execution_id, hash, "position", bytes, last, created_at) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 'cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3', 0, decode('22' || repeat('78', 40000) || '22', 'hex'), true, '2026-12-31 16:15:46.682319+00');
INSERT INTO scheduler.chunks (execution_id, hash, "position", bytes, last, created_at) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 'cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3', 0, decode('22' || repeat('78', 40000) || '22', 'hex'), true, '2026-12-31 16:15:46.683645+00');
INSERT INTO scheduler.chunks (execution_id, hash, "position", bytes, last, created_at) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 'bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d', 0, '\x4b65707420666f7220416461', true, '2026-12-31 16:15:46.695042+00');
INSERT INTO scheduler.chunks (execution_id, hash, "position", bytes, last, created_at) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 'bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d', 0, '\x4b65707420666f7220416461', true, '2026-12-31 16:15:46.696488+00');
INSERT INTO scheduler.chunks (execution_id, hash, "position", bytes, last, created_at) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 'cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3', 0, decode('22' || repeat('78', 40000) || '22', 'hex'), true, '2026-12-31 16:15:46.901349+00');
INSERT INTO scheduler.durations (workflow_id, width, minute, bin, runs, total_ms, fastest_ms, slowest_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 60, 29978880, 233, 1, 233, 233, 233);
INSERT INTO scheduler.durations (workflow_id, width, minute, bin, runs, total_ms, fastest_ms, slowest_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, 29978895, 233, 1, 233, 233, 233);
INSERT INTO scheduler.durations (workflow_id, width, minute, bin, runs, total_ms, fastest_ms, slowest_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1440, 29977920, 233, 1, 233, 233, 233);
INSERT INTO scheduler.durations (workflow_id, width, minute, bin, runs, total_ms, fastest_ms, slowest_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1440, 29977920, 11, 1, 11, 11, 11);
INSERT INTO scheduler.durations (workflow_id, width, minute, bin, runs, total_ms, fastest_ms, slowest_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1, 29978895, 11, 1, 11, 11, 11);
INSERT INTO scheduler.durations (workflow_id, width, minute, bin, runs, total_ms, fastest_ms, slowest_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 60, 29978880, 11, 1, 11, 11, 11);
INSERT INTO scheduler.executions (id, number, kind, workflow_id, workflow_name_json, version, program_hash, trigger, trigger_type, job_packed, lane, node_count, started_by, idempotency_key, fingerprint, created_at, submission_retries, recoveries, reply_packed, status, started_at, ended_at, error_json, result_packed, resumable, input_tokens, output_tokens, cost) OVERRIDING SYSTEM VALUE VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 1, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '"Report"', 1, '522727207ad3f8562ebae8bc9be857b4f78455f4cfb1b8b0ac3820e89125b748', 't', 'manual', '{"input":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"testInput":false}', '6db21ef1-2e0b-4d18-af9c-6d81351f62be production', 4, 'key:admin', NULL, NULL, '2026-12-31 16:15:46.321271+00', 0, 0, NULL, 'completed', '2026-12-31 16:15:46.341+00', '2026-12-31 16:15:46.574+00', 'null', '{"error":null,"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"context":{"t":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"large":null,"file":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"0a5c13e70f7aaadaa9db6c2348d05703"},"done":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"nodes":{"t":{"status":"completed","attempts":1},"large":{"status":"completed","attempts":1},"file":{"status":"completed","attempts":1},"done":{"status":"completed","attempts":1}},"$refs":[[["context","large"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', false, 0, 0, 0);
INSERT INTO scheduler.executions (id, number, kind, workflow_id, workflow_name_json, version, program_hash, trigger, trigger_type, job_packed, lane, node_count, started_by, idempotency_key, fingerprint, created_at, submission_retries, recoveries, reply_packed, status, started_at, ended_at, error_json, result_packed, resumable, input_tokens, output_tokens, cost) OVERRIDING SYSTEM VALUE VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 3, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '"Report"', NULL, '522727207ad3f8562ebae8bc9be857b4f78455f4cfb1b8b0ac3820e89125b748', 't', 'manual', '{"input":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"testInput":true,"script":{}}', NULL, 4, 'key:admin', NULL, NULL, '2026-12-31 16:15:46.659372+00', 0, 0, NULL, 'completed', '2026-12-31 16:15:46.671+00', '2026-12-31 16:15:46.71+00', 'null', '{"error":null,"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"context":{"t":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"large":null,"file":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"64fd55ef895de48088fa71bb77422e71"},"done":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"nodes":{"t":{"status":"completed","attempts":1},"large":{"status":"completed","attempts":1},"file":{"status":"completed","attempts":1},"done":{"status":"completed","attempts":1}},"$refs":[[["context","large"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', false, 0, 0, 0);
INSERT INTO scheduler.executions (id, number, kind, workflow_id, workflow_name_json, version, program_hash, trigger, trigger_type, job_packed, lane, node_count, started_by, idempotency_key, fingerprint, created_at, submission_retries, recoveries, reply_packed, status, started_at, ended_at, error_json, result_packed, resumable, input_tokens, output_tokens, cost) OVERRIDING SYSTEM VALUE VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 2, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '"Report"', NULL, '522727207ad3f8562ebae8bc9be857b4f78455f4cfb1b8b0ac3820e89125b748', 't', 'manual', '{"input":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"testInput":true,"script":{}}', NULL, 4, 'key:admin', NULL, NULL, '2026-12-31 16:15:46.659372+00', 0, 0, NULL, 'completed', '2026-12-31 16:15:46.67+00', '2026-12-31 16:15:46.718+00', 'null', '{"error":null,"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"context":{"t":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"large":null,"file":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"cc5d007d0585e34f4f3795d9346baaf3"},"done":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"nodes":{"t":{"status":"completed","attempts":1},"large":{"status":"completed","attempts":1},"file":{"status":"completed","attempts":1},"done":{"status":"completed","attempts":1}},"$refs":[[["context","large"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', false, 0, 0, 0);
INSERT INTO scheduler.executions (id, number, kind, workflow_id, workflow_name_json, version, program_hash, trigger, trigger_type, job_packed, lane, node_count, started_by, idempotency_key, fingerprint, created_at, submission_retries, recoveries, reply_packed, status, started_at, ended_at, error_json, result_packed, resumable, input_tokens, output_tokens, cost) OVERRIDING SYSTEM VALUE VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 4, 'production', 'ebd16845-54c1-4f91-8512-843b856c9585', '"Order"', 1, '60e8c67456dbcf560e6f27a361de87ca5d91bf6e4bf86c4c9a09ca092770bc47', 't', 'manual', '{"input":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"testInput":false}', 'ebd16845-54c1-4f91-8512-843b856c9585 production', 5, 'key:admin', NULL, NULL, '2026-12-31 16:15:46.861076+00', 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, 0, 0, 0);
INSERT INTO scheduler.executions (id, number, kind, workflow_id, workflow_name_json, version, program_hash, trigger, trigger_type, job_packed, lane, node_count, started_by, idempotency_key, fingerprint, created_at, submission_retries, recoveries, reply_packed, status, started_at, ended_at, error_json, result_packed, resumable, input_tokens, output_tokens, cost) OVERRIDING SYSTEM VALUE VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 5, 'production', '6074d842-2d16-43c5-857c-91588a69eaa2', '"Chat"', 1, '35ecbd2d085be72714d64167c097174c5bb72b2f4113cc5f6c755a550b725fb9', 't', 'chat', '{"input":{"initial_message":"Hello","attachments":[],"history":[]},"caller":{"traceId":"4974c97141c84ec5974a6ec2700b46b3","spanId":"75baf7f6f4255862"},"session":"4974c971-41c8-4ec5-974a-6ec2700b46b3"}', NULL, 4, 'key:admin', NULL, NULL, '2026-12-31 16:15:47.008734+00', 0, 0, NULL, 'completed', '2026-12-31 16:15:47.015+00', '2026-12-31 16:15:47.026+00', 'null', '{"error":null,"output":"Last: nothing","context":{"t":{"initial_message":"Hello","attachments":[],"history":[]},"before":{"key":"last","value":"nothing","found":false},"keep":{"key":"last","value":"Hello"},"answer":"Last: nothing"},"nodes":{"t":{"status":"completed","attempts":1},"before":{"status":"completed","attempts":1},"keep":{"status":"completed","attempts":1},"answer":{"status":"completed","attempts":1}}}', false, 0, 0, 0);
INSERT INTO scheduler.files (id, execution_id, hash, info_json) VALUES ('0a5c13e70f7aaadaa9db6c2348d05703', 'daafb2f8-7467-4b7c-803a-4b3fce2949ef', 'bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d', '{"name":"note.txt","size":12,"mediaType":"text/plain","id":"0a5c13e70f7aaadaa9db6c2348d05703"}');
INSERT INTO scheduler.files (id, execution_id, hash, info_json) VALUES ('64fd55ef895de48088fa71bb77422e71', 'fda1e153-c71a-4a58-ba87-0d6c590cb080', 'bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d', '{"name":"note.txt","size":12,"mediaType":"text/plain","id":"64fd55ef895de48088fa71bb77422e71"}');
INSERT INTO scheduler.files (id, execution_id, hash, info_json) VALUES ('cc5d007d0585e34f4f3795d9346baaf3', 'd76812c2-4fab-4226-b535-5842fabfd5ad', 'bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d', '{"name":"note.txt","size":12,"mediaType":"text/plain","id":"cc5d007d0585e34f4f3795d9346baaf3"}');
INSERT INTO scheduler.history (id, number, workflow_id, kind, trigger, trigger_type, started_by, status, created_at, ended_at, duration_ms, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 3, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'test', 't', 'manual', 'key:admin', 'completed', '2026-12-31 16:15:46.659372+00', '2026-12-31 16:15:46.71+00', 39, 0, 0, 0, 0, 0);
INSERT INTO scheduler.history (id, number, workflow_id, kind, trigger, trigger_type, started_by, status, created_at, ended_at, duration_ms, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 1, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'production', 't', 'manual', 'key:admin', 'completed', '2026-12-31 16:15:46.321271+00', '2026-12-31 16:15:46.574+00', 233, 0, 0, 0, 0, 0);
INSERT INTO scheduler.history (id, number, workflow_id, kind, trigger, trigger_type, started_by, status, created_at, ended_at, duration_ms, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 2, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'test', 't', 'manual', 'key:admin', 'completed', '2026-12-31 16:15:46.659372+00', '2026-12-31 16:15:46.718+00', 48, 0, 0, 0, 0, 0);
INSERT INTO scheduler.history (id, number, workflow_id, kind, trigger, trigger_type, started_by, status, created_at, ended_at, duration_ms, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 5, '6074d842-2d16-43c5-857c-91588a69eaa2', 'production', 't', 'chat', 'key:admin', 'completed', '2026-12-31 16:15:47.008734+00', '2026-12-31 16:15:47.026+00', 11, 0, 0, 0, 0, 0);
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 0, '{"type":"run-started","trigger":"t","output":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"at":1798733746341}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 1, '{"type":"node-completed","task":"large","output":null,"at":1798733746529,"$refs":[[["output"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}
{"type":"effect-started","task":"file","rendered":{"content":"Kept for Ada"},"at":1798733746531}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 2, '{"type":"node-completed","task":"file","output":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"0a5c13e70f7aaadaa9db6c2348d05703"},"files":[{"name":"note.txt","size":12,"mediaType":"text/plain","id":"0a5c13e70f7aaadaa9db6c2348d05703","sha256":"bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d"}],"at":1798733746573}
{"type":"node-completed","task":"done","output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"rendered":{"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"at":1798733746574}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 0, '{"type":"run-started","trigger":"t","output":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"testInput":true,"at":1798733746671,"clock":1798733746670}
{"type":"node-completed","task":"large","output":null,"at":1798733746678,"clock":1798733746670,"$refs":[[["output"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}
{"type":"effect-started","task":"file","rendered":{"content":"Kept for Ada"},"at":1798733746679,"clock":1798733746670}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 0, '{"type":"run-started","trigger":"t","output":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"testInput":true,"at":1798733746670,"clock":1798733746670}
{"type":"node-completed","task":"large","output":null,"at":1798733746674,"clock":1798733746670,"$refs":[[["output"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}
{"type":"effect-started","task":"file","rendered":{"content":"Kept for Ada"},"at":1798733746675,"clock":1798733746670}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 1, '{"type":"node-completed","task":"file","output":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"64fd55ef895de48088fa71bb77422e71"},"files":[{"name":"note.txt","size":12,"mediaType":"text/plain","id":"64fd55ef895de48088fa71bb77422e71","sha256":"bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d"}],"at":1798733746709,"clock":1798733746670}
{"type":"node-completed","task":"done","output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"rendered":{"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"at":1798733746710,"clock":1798733746670}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 1, '{"type":"node-completed","task":"file","output":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"cc5d007d0585e34f4f3795d9346baaf3"},"files":[{"name":"note.txt","size":12,"mediaType":"text/plain","id":"cc5d007d0585e34f4f3795d9346baaf3","sha256":"bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d"}],"at":1798733746717,"clock":1798733746670}
{"type":"node-completed","task":"done","output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"rendered":{"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"at":1798733746718,"clock":1798733746670}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 0, '{"type":"run-started","trigger":"t","output":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"at":1798733746891}
{"type":"node-completed","task":"ticket","output":{"number":0.2113966704936362,"large":null},"at":1798733746897,"$refs":[[["output","large"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}
{"type":"node-waiting","task":"signoff","question":{"message":"Send it?","schema":{"type":"object","properties":{"approved":{"type":"boolean"},"comment":{"type":"string"}},"required":["approved"],"additionalProperties":false}},"at":1798733746898}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 0, '{"type":"run-started","trigger":"t","output":{"initial_message":"Hello","attachments":[],"history":[]},"caller":{"traceId":"4974c97141c84ec5974a6ec2700b46b3","spanId":"75baf7f6f4255862"},"at":1798733747015}');
INSERT INTO scheduler.journal (execution_id, number, entries_packed) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 1, '{"type":"node-completed","task":"before","output":{"key":"last","value":"nothing","found":false},"state":{"store":"values","scope":"session","read":{}},"at":1798733747025}
{"type":"node-completed","task":"keep","output":{"key":"last","value":"Hello"},"rendered":{"value":"Hello"},"state":{"store":"values","scope":"session","wrote":{"last":"Hello"}},"at":1798733747026}
{"type":"node-completed","task":"answer","output":"Last: nothing","rendered":{"output":"Last: nothing"},"at":1798733747026}');
INSERT INTO scheduler.lanes (lane, concurrency) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be production', 1);
INSERT INTO scheduler.lanes (lane, concurrency) VALUES ('ebd16845-54c1-4f91-8512-843b856c9585 production', 1);
INSERT INTO scheduler.migrations (id, "timestamp", name) VALUES (1, 1798700000000, 'Initial1798700000000');
INSERT INTO scheduler.migrations (id, "timestamp", name) VALUES (2, 1798700000001, 'Triggers1798700000001');
INSERT INTO scheduler.migrations (id, "timestamp", name) VALUES (3, 1798700000010, 'Awaiting1798700000010');
INSERT INTO scheduler.migrations (id, "timestamp", name) VALUES (4, 1798700000020, 'NodeState1798700000020');
INSERT INTO scheduler.migrations (id, "timestamp", name) VALUES (5, 1798700000021, 'UnknownUsage1798700000021');
INSERT INTO scheduler.migrations (id, "timestamp", name) VALUES (6, 1798700000022, 'Shares1798700000022');
INSERT INTO scheduler.node_state (store_hash, key_hash, version, execution_id, key_json, value_json, session_id) OVERRIDING SYSTEM VALUE VALUES ('b29bd21b45080f3c1b7aef8b130821ae9679e51bd5fbc288f8a88e900c879cb8', 'aea417d7da77838ab7f1c3245068e7b3f7f1a0be40a30c8ddd99c03f7d6c9584', 1, '1dec7569-6bf8-8347-8923-0a488082e264', '"last"', '"Hello"', '4974c971-41c8-4ec5-974a-6ec2700b46b3');
INSERT INTO scheduler.programs (hash, bundle_json) VALUES ('522727207ad3f8562ebae8bc9be857b4f78455f4cfb1b8b0ac3820e89125b748', '[{"document":{"name":"Report","nodes":[{"id":"t","type":"manual"},{"id":"large","type":"function","config":{"code":"return \"x\".repeat(40_000)"}},{"id":"file","type":"write-file","config":{"name":"note.txt","content":"Kept for {{t.customer}}"}},{"id":"done","type":"exit","config":{"output":{"awkward":"{{t.awkward}}","size":"{{length large}}"}}}],"edges":[{"from":"t","to":"large"},{"from":"large","to":"file"},{"from":"file","to":"done"}]},"children":{}}]');
INSERT INTO scheduler.programs (hash, bundle_json) VALUES ('60e8c67456dbcf560e6f27a361de87ca5d91bf6e4bf86c4c9a09ca092770bc47', '[{"document":{"name":"Order","nodes":[{"id":"t","type":"manual"},{"id":"ticket","type":"function","config":{"code":"return { number: Math.random(), large: \"x\".repeat(40_000) }"}},{"id":"signoff","type":"approval","config":{"message":"Send it?"}},{"id":"order","type":"set-fields","config":{"fields":{"ticket":"{{ticket.number}}","size":"{{length ticket.large}}","awkward":"{{t.awkward}}"}}},{"id":"send","type":"http-request","config":{"connection":"crm","method":"POST","url":"/orders","body":"{{order}}"}}],"edges":[{"from":"t","to":"ticket"},{"from":"ticket","to":"signoff"},{"from":"signoff","to":"order"},{"from":"order","to":"send"}]},"children":{}}]');
INSERT INTO scheduler.programs (hash, bundle_json) VALUES ('35ecbd2d085be72714d64167c097174c5bb72b2f4113cc5f6c755a550b725fb9', '[{"document":{"name":"Chat","nodes":[{"id":"t","type":"chat"},{"id":"before","type":"key-value","config":{"scope":"session","key":"last","default":"nothing"}},{"id":"keep","type":"key-value","config":{"scope":"session","key":"last","value":"{{t.initial_message}}"}},{"id":"answer","type":"exit","config":{"output":"Last: {{before.value}}"}}],"edges":[{"from":"t","to":"before"},{"from":"before","to":"keep"},{"from":"keep","to":"answer"}]},"children":{}}]');
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1440, 29977920, 'test', 't', 'manual', 'key:admin', 'completed', 2, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 60, 29978880, 'production', 't', 'manual', 'key:admin', 'completed', 1, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 60, 29978880, 'test', 't', 'manual', 'key:admin', 'completed', 2, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1440, 29977920, 'production', 't', 'manual', 'key:admin', 'completed', 1, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, 29978895, 'production', 't', 'manual', 'key:admin', 'completed', 1, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, 29978895, 'test', 't', 'manual', 'key:admin', 'completed', 2, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 60, 29978880, 'production', 't', 'chat', 'key:admin', 'completed', 1, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1440, 29977920, 'production', 't', 'chat', 'key:admin', 'completed', 1, 0, 0, 0, 0, 0);
INSERT INTO scheduler.tallies (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status, runs, input_tokens, output_tokens, cost, uncounted, unpriced) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1, 29978895, 'production', 't', 'chat', 'key:admin', 'completed', 1, 0, 0, 0, 0, 0);
INSERT INTO scheduler.trigger_revisions (workflow_id, revision) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1);
INSERT INTO scheduler.trigger_revisions (workflow_id, revision) VALUES ('ebd16845-54c1-4f91-8512-843b856c9585', 2);
INSERT INTO scheduler.trigger_revisions (workflow_id, revision) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 3);
INSERT INTO scheduler.waits (execution_id, task, number, node_id, attempt, approvers, question_json, subject_packed, since, deadline) OVERRIDING SYSTEM VALUE VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 'signoff', 1, 'signoff', 1, NULL, '{"message":"Send it?","schema":{"type":"object","properties":{"approved":{"type":"boolean"},"comment":{"type":"string"}},"required":["approved"],"additionalProperties":false},"nodeId":"signoff","nodeType":"approval","attempt":1}', NULL, '2026-12-31 16:15:46.904725+00', NULL);
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 1, 'message', '{"seq":1,"type":"message","turn":"1dec7569-6bf8-8347-8923-0a488082e264","message":{"id":"dd948a8e-740c-466b-b24f-ab6102274b51","text":"Hello","speak":false,"attachments":[]}}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 2, 'turn.started', '{"seq":2,"type":"turn.started","turn":"1dec7569-6bf8-8347-8923-0a488082e264"}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 3, 'log', '{"seq":3,"type":"log","turn":"1dec7569-6bf8-8347-8923-0a488082e264","line":{"sequence":1,"executionId":"1dec7569-6bf8-8347-8923-0a488082e264","time":"2026-12-31T16:15:47.015Z","level":"info","event":"run.started","message":"started by t"}}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 4, 'node', '{"seq":4,"type":"node","turn":"1dec7569-6bf8-8347-8923-0a488082e264","nodeId":"t","status":"completed"}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 5, 'log', '{"seq":5,"type":"log","turn":"1dec7569-6bf8-8347-8923-0a488082e264","line":{"sequence":2,"executionId":"1dec7569-6bf8-8347-8923-0a488082e264","time":"2026-12-31T16:15:47.015Z","level":"info","event":"node.completed","message":"t completed","nodeId":"t","spanId":"bce8d2ec9b7a547d"}}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 6, 'node', '{"seq":6,"type":"node","turn":"1dec7569-6bf8-8347-8923-0a488082e264","nodeId":"before","status":"completed"}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 7, 'log', '{"seq":7,"type":"log","turn":"1dec7569-6bf8-8347-8923-0a488082e264","line":{"sequence":3,"executionId":"1dec7569-6bf8-8347-8923-0a488082e264","time":"2026-12-31T16:15:47.025Z","level":"info","event":"node.completed","message":"before completed","nodeId":"before","spanId":"2c1f844032a2d739"}}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 8, 'node', '{"seq":8,"type":"node","turn":"1dec7569-6bf8-8347-8923-0a488082e264","nodeId":"keep","status":"completed"}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 9, 'log', '{"seq":9,"type":"log","turn":"1dec7569-6bf8-8347-8923-0a488082e264","line":{"sequence":4,"executionId":"1dec7569-6bf8-8347-8923-0a488082e264","time":"2026-12-31T16:15:47.026Z","level":"info","event":"node.completed","message":"keep completed","nodeId":"keep","spanId":"3b0c14143f2099be"}}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 10, 'node', '{"seq":10,"type":"node","turn":"1dec7569-6bf8-8347-8923-0a488082e264","nodeId":"answer","status":"completed"}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 11, 'log', '{"seq":11,"type":"log","turn":"1dec7569-6bf8-8347-8923-0a488082e264","line":{"sequence":5,"executionId":"1dec7569-6bf8-8347-8923-0a488082e264","time":"2026-12-31T16:15:47.026Z","level":"info","event":"node.completed","message":"answer completed","nodeId":"answer","spanId":"b51d4b3d9bccc045"}}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 12, 'log', '{"seq":12,"type":"log","turn":"1dec7569-6bf8-8347-8923-0a488082e264","line":{"sequence":6,"executionId":"1dec7569-6bf8-8347-8923-0a488082e264","time":"2026-12-31T16:15:47.026Z","level":"info","event":"run.ended","message":"ended completed","status":"completed"}}');
INSERT INTO sessions.events (session_id, seq, type, event_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', 13, 'turn.ended', '{"seq":13,"type":"turn.ended","turn":"1dec7569-6bf8-8347-8923-0a488082e264","status":"completed","answer":"Last: nothing","error":null,"usage":{"inputTokens":0,"outputTokens":0,"cost":0}}');
INSERT INTO sessions.migrations (id, "timestamp", name) VALUES (1, 1798700000000, 'Initial1798700000000');
INSERT INTO sessions.sessions (id, workflow_id, mode, info_json, key_hash, created_at, touched_at, version, state_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', '6074d842-2d16-43c5-857c-91588a69eaa2', 'live', '{"id":"4974c971-41c8-4ec5-974a-6ec2700b46b3","workflowId":"6074d842-2d16-43c5-857c-91588a69eaa2","mode":"live","trigger":"t","startedBy":"key:admin","createdAt":"2026-12-31T16:15:46.976Z","workflowName":"Chat","listens":false,"speaks":false}', NULL, '2026-12-31 16:15:46.976357+00', '2026-12-31 16:15:47.056432+00', 4, '{"seq":13,"clearedAt":0,"turns":1,"waiting":[],"dropped":[],"rewinding":[]}');
INSERT INTO sessions.turns (session_id, id, number, message_json, accepted_at, started_at, ended_at, ending_json, speech_json) VALUES ('4974c971-41c8-4ec5-974a-6ec2700b46b3', '1dec7569-6bf8-8347-8923-0a488082e264', 1, '{"id":"dd948a8e-740c-466b-b24f-ab6102274b51","text":"Hello","speak":false,"attachments":[]}', '2026-12-31 16:15:46.994+00', '2026-12-31 16:15:46.994+00', '2026-12-31 16:15:47.056+00', '{"status":"completed","answer":"Last: nothing","error":null,"usage":{"inputTokens":0,"outputTokens":0,"cost":0}}', NULL);
INSERT INTO tests.batches (id, workflow_id, bundle_json, problems_json, parallel, cancelled, started_by, user_id, started_at, completed_at) VALUES ('002e6693-9cad-422e-8ff5-7476a1c5fc7f', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '[{"document":{"name":"Report","nodes":[{"id":"t","type":"manual"},{"id":"large","type":"function","config":{"code":"return \"x\".repeat(40_000)"}},{"id":"file","type":"write-file","config":{"name":"note.txt","content":"Kept for {{t.customer}}"}},{"id":"done","type":"exit","config":{"output":{"awkward":"{{t.awkward}}","size":"{{length large}}"}}}],"edges":[{"from":"t","to":"large"},{"from":"large","to":"file"},{"from":"file","to":"done"}]},"children":{}}]', NULL, true, false, 'key:admin', NULL, '2026-12-31 16:15:46.635069+00', '2026-12-31 16:15:46.783625+00');
INSERT INTO tests.cases (id, number, workflow_id, node_id, case_json, tags_json, disabled, created_at, updated_at) OVERRIDING SYSTEM VALUE VALUES ('23bbf61b-927c-46be-9769-0ca3a4811263', 1, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', NULL, '{"name":"has 40000 characters","inputData":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"assertions":[{"path":"done.size","operator":"equals","value":40000}]}', '{}', false, '2026-12-31 16:15:46.605794+00', '2026-12-31 16:15:46.605794+00');
INSERT INTO tests.cases (id, number, workflow_id, node_id, case_json, tags_json, disabled, created_at, updated_at) OVERRIDING SYSTEM VALUE VALUES ('0590ddd7-5015-4e72-82e4-12ce4ff28dcd', 2, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', NULL, '{"name":"has 1 characters","inputData":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"assertions":[{"path":"done.size","operator":"equals","value":1}]}', '{}', false, '2026-12-31 16:15:46.622561+00', '2026-12-31 16:15:46.622561+00');
INSERT INTO tests.migrations (id, "timestamp", name) VALUES (1, 1798700000000, 'Initial1798700000000');
INSERT INTO tests.migrations (id, "timestamp", name) VALUES (2, 1798700000100, 'Replays1798700000100');
INSERT INTO tests.migrations (id, "timestamp", name) VALUES (3, 1798700000200, 'Conversations1798700000200');
INSERT INTO tests.runs (id, number, batch_id, workflow_id, case_id, name_json, case_json, sealed, state, execution_id, tries_json, tried_ids, checked_at, status, verdict_packed, covered_json, started_at, completed_at, so_far_json) OVERRIDING SYSTEM VALUE VALUES ('e935214d-5e71-44c2-9919-8b0f4066432c', 2, '002e6693-9cad-422e-8ff5-7476a1c5fc7f', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '0590ddd7-5015-4e72-82e4-12ce4ff28dcd', '"has 1 characters"', '{"name":"has 1 characters","inputData":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"assertions":[{"path":"done.size","operator":"equals","value":1}]}', false, 'ended', 'fda1e153-c71a-4a58-ba87-0d6c590cb080', '[]', '{}', '2026-12-31 16:15:46.730348+00', 'failed', '{"status":"failed","validationResults":{"valid":false,"errors":[{"field":"done.size","path":"done.size","message":"done.size: expected 1, got 40000","location":["assertions",0]}]},"assertionResults":[{"assertion":{"path":"done.size","operator":"equals","value":1},"passed":false,"actual":40000}],"schemaErrors":[],"fileComparisonResults":null,"actualOutput":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"realCalls":[],"covered":{"nodes":["t","large","file","done"],"branches":[]}}', '{"nodes":["t","large","file","done"],"branches":[]}', '2026-12-31 16:15:46.646184+00', '2026-12-31 16:15:46.759647+00', NULL);
INSERT INTO tests.runs (id, number, batch_id, workflow_id, case_id, name_json, case_json, sealed, state, execution_id, tries_json, tried_ids, checked_at, status, verdict_packed, covered_json, started_at, completed_at, so_far_json) OVERRIDING SYSTEM VALUE VALUES ('5f343ae0-fa10-4d53-8d4b-8499e3211d52', 1, '002e6693-9cad-422e-8ff5-7476a1c5fc7f', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '23bbf61b-927c-46be-9769-0ca3a4811263', '"has 40000 characters"', '{"name":"has 40000 characters","inputData":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"assertions":[{"path":"done.size","operator":"equals","value":40000}]}', false, 'ended', 'd76812c2-4fab-4226-b535-5842fabfd5ad', '[]', '{}', '2026-12-31 16:15:46.766488+00', 'passed', '{"status":"passed","validationResults":{"valid":true,"errors":[]},"assertionResults":[{"assertion":{"path":"done.size","operator":"equals","value":40000},"passed":true,"actual":40000}],"schemaErrors":[],"fileComparisonResults":null,"actualOutput":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"realCalls":[],"covered":{"nodes":["t","large","file","done"],"branches":[]}}', '{"nodes":["t","large","file","done"],"branches":[]}', '2026-12-31 16:15:46.646184+00', '2026-12-31 16:15:46.781011+00', NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 1, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.341+00', 'info', 'run.started', '"started by t"', NULL, NULL, NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 2, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.341+00', 'info', 'node.completed', '"t completed"', 't', 'ec71c14ded81e4d8', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 3, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.529+00', 'info', 'node.completed', '"large completed"', 'large', '59025900a4dae8e2', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 4, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.531+00', 'debug', 'node.started', '"file started"', 'file', '65cf83a24d0a525d', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 5, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.573+00', 'info', 'node.completed', '"file completed"', 'file', '65cf83a24d0a525d', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 6, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.574+00', 'info', 'node.completed', '"done completed"', 'done', '64e872a75657d089', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 7, 'production', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.574+00', 'info', 'run.ended', '"ended completed"', NULL, NULL, 'completed', NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 1, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.67+00', 'info', 'run.started', '"started by t"', NULL, NULL, NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 2, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.67+00', 'info', 'node.completed', '"t completed"', 't', 'e09eac046e6a2496', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 3, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.674+00', 'info', 'node.completed', '"large completed"', 'large', '4473fa291913f642', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 4, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.675+00', 'debug', 'node.started', '"file started"', 'file', 'fd6ade2056f6f358', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 1, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.671+00', 'info', 'run.started', '"started by t"', NULL, NULL, NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 2, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.671+00', 'info', 'node.completed', '"t completed"', 't', '2242c30229bbea0c', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 3, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.678+00', 'info', 'node.completed', '"large completed"', 'large', '273932d33c1589f3', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 4, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.679+00', 'debug', 'node.started', '"file started"', 'file', '4e9863bb64af4a40', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 5, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.709+00', 'info', 'node.completed', '"file completed"', 'file', '4e9863bb64af4a40', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 6, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.71+00', 'info', 'node.completed', '"done completed"', 'done', '632ca88693de342f', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 7, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.71+00', 'info', 'run.ended', '"ended completed"', NULL, NULL, 'completed', NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 5, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.717+00', 'info', 'node.completed', '"file completed"', 'file', 'fd6ade2056f6f358', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 6, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.718+00', 'info', 'node.completed', '"done completed"', 'done', '82b072815717f21a', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 7, 'test', '6db21ef1-2e0b-4d18-af9c-6d81351f62be', 'key:admin', '2026-12-31 16:15:46.718+00', 'info', 'run.ended', '"ended completed"', NULL, NULL, 'completed', NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 1, 'production', 'ebd16845-54c1-4f91-8512-843b856c9585', 'key:admin', '2026-12-31 16:15:46.891+00', 'info', 'run.started', '"started by t"', NULL, NULL, NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 2, 'production', 'ebd16845-54c1-4f91-8512-843b856c9585', 'key:admin', '2026-12-31 16:15:46.891+00', 'info', 'node.completed', '"t completed"', 't', '4e8f33110c1959ce', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 3, 'production', 'ebd16845-54c1-4f91-8512-843b856c9585', 'key:admin', '2026-12-31 16:15:46.897+00', 'info', 'node.completed', '"ticket completed"', 'ticket', '41b3554fc0944b42', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 4, 'production', 'ebd16845-54c1-4f91-8512-843b856c9585', 'key:admin', '2026-12-31 16:15:46.898+00', 'info', 'node.waiting', '"signoff waits for an answer"', 'signoff', 'a4a29cab5aca5131', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 1, 'production', '6074d842-2d16-43c5-857c-91588a69eaa2', 'key:admin', '2026-12-31 16:15:47.015+00', 'info', 'run.started', '"started by t"', NULL, NULL, NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 2, 'production', '6074d842-2d16-43c5-857c-91588a69eaa2', 'key:admin', '2026-12-31 16:15:47.015+00', 'info', 'node.completed', '"t completed"', 't', 'bce8d2ec9b7a547d', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 3, 'production', '6074d842-2d16-43c5-857c-91588a69eaa2', 'key:admin', '2026-12-31 16:15:47.025+00', 'info', 'node.completed', '"before completed"', 'before', '2c1f844032a2d739', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 4, 'production', '6074d842-2d16-43c5-857c-91588a69eaa2', 'key:admin', '2026-12-31 16:15:47.026+00', 'info', 'node.completed', '"keep completed"', 'keep', '3b0c14143f2099be', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 5, 'production', '6074d842-2d16-43c5-857c-91588a69eaa2', 'key:admin', '2026-12-31 16:15:47.026+00', 'info', 'node.completed', '"answer completed"', 'answer', 'b51d4b3d9bccc045', NULL, NULL);
INSERT INTO traces.logs (execution_id, sequence, kind, workflow_id, started_by, "time", level, event, message_json, node_id, span_id, status, folded) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 6, 'production', '6074d842-2d16-43c5-857c-91588a69eaa2', 'key:admin', '2026-12-31 16:15:47.026+00', 'info', 'run.ended', '"ended completed"', NULL, NULL, 'completed', NULL);
INSERT INTO traces.migrations (id, "timestamp", name) VALUES (1, 1798700000000, 'Initial1798700000000');
INSERT INTO traces.migrations (id, "timestamp", name) VALUES (2, 1798700000020, 'Workers1798700000020');
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1440, 29977920, 'large', 1, 0, 188);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, 29978895, 'large', 1, 0, 188);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 60, 29978880, 'large', 1, 0, 188);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1440, 29977920, 'done', 1, 0, 1);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1440, 29977920, 't', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 60, 29978880, 'done', 1, 0, 1);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1440, 29977920, 'file', 1, 0, 44);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 60, 29978880, 'file', 1, 0, 44);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, 29978895, 'file', 1, 0, 44);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 60, 29978880, 't', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, 29978895, 't', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6db21ef1-2e0b-4d18-af9c-6d81351f62be', 1, 29978895, 'done', 1, 0, 1);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 60, 29978880, 'before', 1, 0, 10);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1, 29978895, 'keep', 1, 0, 1);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 60, 29978880, 'keep', 1, 0, 1);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 60, 29978880, 'answer', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1440, 29977920, 'keep', 1, 0, 1);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1, 29978895, 'answer', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1440, 29977920, 'answer', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1, 29978895, 't', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1, 29978895, 'before', 1, 0, 10);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1440, 29977920, 't', 1, 0, 0);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 1440, 29977920, 'before', 1, 0, 10);
INSERT INTO traces.node_tallies (workflow_id, width, minute, node_id, runs, failures, total_ms) VALUES ('6074d842-2d16-43c5-857c-91588a69eaa2', 60, 29978880, 't', 1, 0, 0);
INSERT INTO traces.runs (execution_id, kind, spans, logs, workflow_id, created_at, export_at, tallied, exported) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 'production', 5, 7, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '2026-12-31 16:15:46.321+00', NULL, 5, 0);
INSERT INTO traces.runs (execution_id, kind, spans, logs, workflow_id, created_at, export_at, tallied, exported) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 'test', 5, 7, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '2026-12-31 16:15:46.659+00', NULL, 5, 0);
INSERT INTO traces.runs (execution_id, kind, spans, logs, workflow_id, created_at, export_at, tallied, exported) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 'test', 5, 7, '6db21ef1-2e0b-4d18-af9c-6d81351f62be', '2026-12-31 16:15:46.659+00', NULL, 5, 0);
INSERT INTO traces.runs (execution_id, kind, spans, logs, workflow_id, created_at, export_at, tallied, exported) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 'production', 5, 6, '6074d842-2d16-43c5-857c-91588a69eaa2', '2026-12-31 16:15:47.008+00', NULL, 5, 0);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 1, 1, 'NODE', 't', 'completed', '2026-12-31 16:15:46.341+00', '2026-12-31 16:15:46.341+00', '{"id":"ec71c14ded81e4d8","execution_id":"daafb2f8-7467-4b7c-803a-4b3fce2949ef","trace_id":"daafb2f874674b7c803a4b3fce2949ef","parent_span_id":"a9af3bb07075cfb7","node_id":"t","status":"completed","start_time":"2026-12-31T16:15:46.341Z","end_time":"2026-12-31T16:15:46.341Z","inputs":{},"outputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"error":null,"metadata":{"type":"manual","task":"t","attempts":1,"completion":1},"position":1,"revision":1,"span_type":"NODE","name":"t"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 2, 2, 'NODE', 'large', 'completed', '2026-12-31 16:15:46.341+00', '2026-12-31 16:15:46.529+00', '{"id":"59025900a4dae8e2","execution_id":"daafb2f8-7467-4b7c-803a-4b3fce2949ef","trace_id":"daafb2f874674b7c803a4b3fce2949ef","parent_span_id":"a9af3bb07075cfb7","node_id":"large","status":"completed","start_time":"2026-12-31T16:15:46.341Z","end_time":"2026-12-31T16:15:46.529Z","inputs":{"data":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}}},"outputs":null,"error":null,"metadata":{"type":"function","task":"large","attempts":1,"completion":2},"position":2,"revision":2,"span_type":"NODE","name":"large","$refs":[[["outputs"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 0, 5, 'WORKFLOW', NULL, 'completed', '2026-12-31 16:15:46.341+00', '2026-12-31 16:15:46.574+00', '{"id":"a9af3bb07075cfb7","execution_id":"daafb2f8-7467-4b7c-803a-4b3fce2949ef","trace_id":"daafb2f874674b7c803a4b3fce2949ef","parent_span_id":null,"node_id":null,"status":"completed","start_time":"2026-12-31T16:15:46.341Z","end_time":"2026-12-31T16:15:46.574Z","inputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"outputs":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"error":null,"metadata":{"runStatus":"completed"},"position":0,"revision":5,"span_type":"WORKFLOW","name":"Report"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 3, 4, 'NODE', 'file', 'completed', '2026-12-31 16:15:46.529+00', '2026-12-31 16:15:46.573+00', '{"id":"65cf83a24d0a525d","execution_id":"daafb2f8-7467-4b7c-803a-4b3fce2949ef","trace_id":"daafb2f874674b7c803a4b3fce2949ef","parent_span_id":"a9af3bb07075cfb7","node_id":"file","status":"completed","start_time":"2026-12-31T16:15:46.529Z","end_time":"2026-12-31T16:15:46.573Z","inputs":{"data":null},"outputs":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"0a5c13e70f7aaadaa9db6c2348d05703"},"error":null,"metadata":{"type":"write-file","task":"file","attempts":1,"rendered":{"content":"Kept for Ada"},"files":[{"name":"note.txt","size":12,"mediaType":"text/plain","id":"0a5c13e70f7aaadaa9db6c2348d05703","sha256":"bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d"}],"completion":3},"position":3,"revision":4,"span_type":"NODE","name":"file","$refs":[[["inputs","data"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('daafb2f8-7467-4b7c-803a-4b3fce2949ef', 4, 5, 'NODE', 'done', 'completed', '2026-12-31 16:15:46.573+00', '2026-12-31 16:15:46.574+00', '{"id":"64e872a75657d089","execution_id":"daafb2f8-7467-4b7c-803a-4b3fce2949ef","trace_id":"daafb2f874674b7c803a4b3fce2949ef","parent_span_id":"a9af3bb07075cfb7","node_id":"done","status":"completed","start_time":"2026-12-31T16:15:46.573Z","end_time":"2026-12-31T16:15:46.574Z","inputs":{"data":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"0a5c13e70f7aaadaa9db6c2348d05703"}},"outputs":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"error":null,"metadata":{"type":"exit","task":"done","attempts":1,"rendered":{"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"completion":4},"position":4,"revision":5,"span_type":"NODE","name":"done"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 1, 1, 'NODE', 't', 'completed', '2026-12-31 16:15:46.67+00', '2026-12-31 16:15:46.67+00', '{"id":"e09eac046e6a2496","execution_id":"d76812c2-4fab-4226-b535-5842fabfd5ad","trace_id":"d76812c24fab4226b5355842fabfd5ad","parent_span_id":"fb05c8b86fc02140","node_id":"t","status":"completed","start_time":"2026-12-31T16:15:46.670Z","end_time":"2026-12-31T16:15:46.670Z","inputs":{},"outputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"error":null,"metadata":{"type":"manual","task":"t","testInput":true,"attempts":1,"completion":1},"position":1,"revision":1,"span_type":"NODE","name":"t"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 2, 2, 'NODE', 'large', 'completed', '2026-12-31 16:15:46.67+00', '2026-12-31 16:15:46.674+00', '{"id":"4473fa291913f642","execution_id":"d76812c2-4fab-4226-b535-5842fabfd5ad","trace_id":"d76812c24fab4226b5355842fabfd5ad","parent_span_id":"fb05c8b86fc02140","node_id":"large","status":"completed","start_time":"2026-12-31T16:15:46.670Z","end_time":"2026-12-31T16:15:46.674Z","inputs":{"data":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}}},"outputs":null,"error":null,"metadata":{"type":"function","task":"large","attempts":1,"completion":2},"position":2,"revision":2,"span_type":"NODE","name":"large","$refs":[[["outputs"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 0, 5, 'WORKFLOW', NULL, 'completed', '2026-12-31 16:15:46.67+00', '2026-12-31 16:15:46.718+00', '{"id":"fb05c8b86fc02140","execution_id":"d76812c2-4fab-4226-b535-5842fabfd5ad","trace_id":"d76812c24fab4226b5355842fabfd5ad","parent_span_id":null,"node_id":null,"status":"completed","start_time":"2026-12-31T16:15:46.670Z","end_time":"2026-12-31T16:15:46.718Z","inputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"outputs":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"error":null,"metadata":{"runStatus":"completed"},"position":0,"revision":5,"span_type":"WORKFLOW","name":"Report"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 1, 1, 'NODE', 't', 'completed', '2026-12-31 16:15:46.671+00', '2026-12-31 16:15:46.671+00', '{"id":"2242c30229bbea0c","execution_id":"fda1e153-c71a-4a58-ba87-0d6c590cb080","trace_id":"fda1e153c71a4a58ba870d6c590cb080","parent_span_id":"ef74047369e568b0","node_id":"t","status":"completed","start_time":"2026-12-31T16:15:46.671Z","end_time":"2026-12-31T16:15:46.671Z","inputs":{},"outputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"error":null,"metadata":{"type":"manual","task":"t","testInput":true,"attempts":1,"completion":1},"position":1,"revision":1,"span_type":"NODE","name":"t"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 2, 2, 'NODE', 'large', 'completed', '2026-12-31 16:15:46.671+00', '2026-12-31 16:15:46.678+00', '{"id":"273932d33c1589f3","execution_id":"fda1e153-c71a-4a58-ba87-0d6c590cb080","trace_id":"fda1e153c71a4a58ba870d6c590cb080","parent_span_id":"ef74047369e568b0","node_id":"large","status":"completed","start_time":"2026-12-31T16:15:46.671Z","end_time":"2026-12-31T16:15:46.678Z","inputs":{"data":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}}},"outputs":null,"error":null,"metadata":{"type":"function","task":"large","attempts":1,"completion":2},"position":2,"revision":2,"span_type":"NODE","name":"large","$refs":[[["outputs"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 0, 5, 'WORKFLOW', NULL, 'completed', '2026-12-31 16:15:46.671+00', '2026-12-31 16:15:46.71+00', '{"id":"ef74047369e568b0","execution_id":"fda1e153-c71a-4a58-ba87-0d6c590cb080","trace_id":"fda1e153c71a4a58ba870d6c590cb080","parent_span_id":null,"node_id":null,"status":"completed","start_time":"2026-12-31T16:15:46.671Z","end_time":"2026-12-31T16:15:46.710Z","inputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"outputs":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"error":null,"metadata":{"runStatus":"completed"},"position":0,"revision":5,"span_type":"WORKFLOW","name":"Report"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 3, 4, 'NODE', 'file', 'completed', '2026-12-31 16:15:46.678+00', '2026-12-31 16:15:46.709+00', '{"id":"4e9863bb64af4a40","execution_id":"fda1e153-c71a-4a58-ba87-0d6c590cb080","trace_id":"fda1e153c71a4a58ba870d6c590cb080","parent_span_id":"ef74047369e568b0","node_id":"file","status":"completed","start_time":"2026-12-31T16:15:46.678Z","end_time":"2026-12-31T16:15:46.709Z","inputs":{"data":null},"outputs":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"64fd55ef895de48088fa71bb77422e71"},"error":null,"metadata":{"type":"write-file","task":"file","attempts":1,"rendered":{"content":"Kept for Ada"},"files":[{"name":"note.txt","size":12,"mediaType":"text/plain","id":"64fd55ef895de48088fa71bb77422e71","sha256":"bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d"}],"completion":3},"position":3,"revision":4,"span_type":"NODE","name":"file","$refs":[[["inputs","data"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('fda1e153-c71a-4a58-ba87-0d6c590cb080', 4, 5, 'NODE', 'done', 'completed', '2026-12-31 16:15:46.709+00', '2026-12-31 16:15:46.71+00', '{"id":"632ca88693de342f","execution_id":"fda1e153-c71a-4a58-ba87-0d6c590cb080","trace_id":"fda1e153c71a4a58ba870d6c590cb080","parent_span_id":"ef74047369e568b0","node_id":"done","status":"completed","start_time":"2026-12-31T16:15:46.709Z","end_time":"2026-12-31T16:15:46.710Z","inputs":{"data":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"64fd55ef895de48088fa71bb77422e71"}},"outputs":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"error":null,"metadata":{"type":"exit","task":"done","attempts":1,"rendered":{"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"completion":4},"position":4,"revision":5,"span_type":"NODE","name":"done"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 3, 4, 'NODE', 'file', 'completed', '2026-12-31 16:15:46.674+00', '2026-12-31 16:15:46.717+00', '{"id":"fd6ade2056f6f358","execution_id":"d76812c2-4fab-4226-b535-5842fabfd5ad","trace_id":"d76812c24fab4226b5355842fabfd5ad","parent_span_id":"fb05c8b86fc02140","node_id":"file","status":"completed","start_time":"2026-12-31T16:15:46.674Z","end_time":"2026-12-31T16:15:46.717Z","inputs":{"data":null},"outputs":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"cc5d007d0585e34f4f3795d9346baaf3"},"error":null,"metadata":{"type":"write-file","task":"file","attempts":1,"rendered":{"content":"Kept for Ada"},"files":[{"name":"note.txt","size":12,"mediaType":"text/plain","id":"cc5d007d0585e34f4f3795d9346baaf3","sha256":"bc9e9e721f269cb3d645e2d302ddf9840ab6104bb058f0c8a818d04eae12221d"}],"completion":3},"position":3,"revision":4,"span_type":"NODE","name":"file","$refs":[[["inputs","data"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('d76812c2-4fab-4226-b535-5842fabfd5ad', 4, 5, 'NODE', 'done', 'completed', '2026-12-31 16:15:46.717+00', '2026-12-31 16:15:46.718+00', '{"id":"82b072815717f21a","execution_id":"d76812c2-4fab-4226-b535-5842fabfd5ad","trace_id":"d76812c24fab4226b5355842fabfd5ad","parent_span_id":"fb05c8b86fc02140","node_id":"done","status":"completed","start_time":"2026-12-31T16:15:46.717Z","end_time":"2026-12-31T16:15:46.718Z","inputs":{"data":{"name":"note.txt","size":12,"mediaType":"text/plain","id":"cc5d007d0585e34f4f3795d9346baaf3"}},"outputs":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000},"error":null,"metadata":{"type":"exit","task":"done","attempts":1,"rendered":{"output":{"awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"},"size":40000}},"completion":4},"position":4,"revision":5,"span_type":"NODE","name":"done"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 0, 1, 'WORKFLOW', NULL, 'running', '2026-12-31 16:15:46.891+00', NULL, '{"id":"510ad5b37addc2b2","execution_id":"7e19f849-3daa-4e78-a991-a641cad5cd42","trace_id":"7e19f8493daa4e78a991a641cad5cd42","parent_span_id":null,"node_id":null,"status":"running","start_time":"2026-12-31T16:15:46.891Z","end_time":null,"inputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"outputs":null,"error":null,"metadata":{},"position":0,"revision":1,"span_type":"WORKFLOW","name":"Order"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 1, 1, 'NODE', 't', 'completed', '2026-12-31 16:15:46.891+00', '2026-12-31 16:15:46.891+00', '{"id":"4e8f33110c1959ce","execution_id":"7e19f849-3daa-4e78-a991-a641cad5cd42","trace_id":"7e19f8493daa4e78a991a641cad5cd42","parent_span_id":"510ad5b37addc2b2","node_id":"t","status":"completed","start_time":"2026-12-31T16:15:46.891Z","end_time":"2026-12-31T16:15:46.891Z","inputs":{},"outputs":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}},"error":null,"metadata":{"type":"manual","task":"t","attempts":1,"completion":1},"position":1,"revision":1,"span_type":"NODE","name":"t"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 2, 2, 'NODE', 'ticket', 'completed', '2026-12-31 16:15:46.891+00', '2026-12-31 16:15:46.897+00', '{"id":"41b3554fc0944b42","execution_id":"7e19f849-3daa-4e78-a991-a641cad5cd42","trace_id":"7e19f8493daa4e78a991a641cad5cd42","parent_span_id":"510ad5b37addc2b2","node_id":"ticket","status":"completed","start_time":"2026-12-31T16:15:46.891Z","end_time":"2026-12-31T16:15:46.897Z","inputs":{"data":{"customer":"Ada","awkward":{"exact":9007199254740993,"text":"nul \u0000, lone \ud800, whole 😀"}}},"outputs":{"number":0.2113966704936362,"large":null},"error":null,"metadata":{"type":"function","task":"ticket","attempts":1,"completion":2},"position":2,"revision":2,"span_type":"NODE","name":"ticket","$refs":[[["outputs","large"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('7e19f849-3daa-4e78-a991-a641cad5cd42', 3, 3, 'NODE', 'signoff', 'running', '2026-12-31 16:15:46.897+00', NULL, '{"id":"a4a29cab5aca5131","execution_id":"7e19f849-3daa-4e78-a991-a641cad5cd42","trace_id":"7e19f8493daa4e78a991a641cad5cd42","parent_span_id":"510ad5b37addc2b2","node_id":"signoff","status":"running","start_time":"2026-12-31T16:15:46.897Z","end_time":null,"inputs":{"data":{"number":0.2113966704936362,"large":null}},"outputs":null,"error":null,"metadata":{"type":"approval","task":"signoff","attempts":1,"waitingFor":"answer"},"position":3,"revision":3,"span_type":"NODE","name":"signoff","$refs":[[["inputs","data","large"],"cc0075cef116440e817e8b71cdee3c1b20dd815733283e234cbb953be19fa7d3"]]}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 1, 1, 'NODE', 't', 'completed', '2026-12-31 16:15:47.015+00', '2026-12-31 16:15:47.015+00', '{"id":"bce8d2ec9b7a547d","execution_id":"1dec7569-6bf8-8347-8923-0a488082e264","trace_id":"4974c97141c84ec5974a6ec2700b46b3","parent_span_id":"ffe8f4ed7f948ce0","node_id":"t","status":"completed","start_time":"2026-12-31T16:15:47.015Z","end_time":"2026-12-31T16:15:47.015Z","inputs":{},"outputs":{"initial_message":"Hello","attachments":[],"history":[]},"error":null,"metadata":{"type":"chat","task":"t","attempts":1,"completion":1},"position":1,"revision":1,"span_type":"NODE","name":"t"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 0, 4, 'WORKFLOW', NULL, 'completed', '2026-12-31 16:15:47.015+00', '2026-12-31 16:15:47.026+00', '{"id":"ffe8f4ed7f948ce0","execution_id":"1dec7569-6bf8-8347-8923-0a488082e264","trace_id":"4974c97141c84ec5974a6ec2700b46b3","parent_span_id":null,"node_id":null,"status":"completed","start_time":"2026-12-31T16:15:47.015Z","end_time":"2026-12-31T16:15:47.026Z","inputs":{"initial_message":"Hello","attachments":[],"history":[]},"outputs":"Last: nothing","error":null,"metadata":{"remoteParent":"75baf7f6f4255862","runStatus":"completed"},"position":0,"revision":4,"span_type":"WORKFLOW","name":"Chat"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 2, 2, 'NODE', 'before', 'completed', '2026-12-31 16:15:47.015+00', '2026-12-31 16:15:47.025+00', '{"id":"2c1f844032a2d739","execution_id":"1dec7569-6bf8-8347-8923-0a488082e264","trace_id":"4974c97141c84ec5974a6ec2700b46b3","parent_span_id":"ffe8f4ed7f948ce0","node_id":"before","status":"completed","start_time":"2026-12-31T16:15:47.015Z","end_time":"2026-12-31T16:15:47.025Z","inputs":{"data":{"initial_message":"Hello","attachments":[],"history":[]}},"outputs":{"key":"last","value":"nothing","found":false},"error":null,"metadata":{"type":"key-value","task":"before","attempts":1,"state":{"store":"values","scope":"session","read":{}},"completion":2},"position":2,"revision":2,"span_type":"NODE","name":"before"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 3, 3, 'NODE', 'keep', 'completed', '2026-12-31 16:15:47.025+00', '2026-12-31 16:15:47.026+00', '{"id":"3b0c14143f2099be","execution_id":"1dec7569-6bf8-8347-8923-0a488082e264","trace_id":"4974c97141c84ec5974a6ec2700b46b3","parent_span_id":"ffe8f4ed7f948ce0","node_id":"keep","status":"completed","start_time":"2026-12-31T16:15:47.025Z","end_time":"2026-12-31T16:15:47.026Z","inputs":{"data":{"key":"last","value":"nothing","found":false}},"outputs":{"key":"last","value":"Hello"},"error":null,"metadata":{"type":"key-value","task":"keep","attempts":1,"rendered":{"value":"Hello"},"state":{"store":"values","scope":"session","wrote":{"last":"Hello"}},"completion":3},"position":3,"revision":3,"span_type":"NODE","name":"keep"}', NULL, NULL);
INSERT INTO traces.spans (execution_id, "position", revision, span_type, node_id, status, start_time, end_time, span_packed, task, worker) VALUES ('1dec7569-6bf8-8347-8923-0a488082e264', 4, 4, 'NODE', 'answer', 'completed', '2026-12-31 16:15:47.026+00', '2026-12-31 16:15:47.026+00', '{"id":"b51d4b3d9bccc045","execution_id":"1dec7569-6bf8-8347-8923-0a488082e264","trace_id":"4974c97141c84ec5974a6ec2700b46b3","parent_span_id":"ffe8f4ed7f948ce0","node_id":"answer","status":"completed","start_time":"2026-12-31T16:15:47.026Z","end_time":"2026-12-31T16:15:47.026Z","inputs":{"data":{"key":"last","value":"Hello"}},"outputs":"Last: nothing","error":null,"metadata":{"type":"exit","task":"answer","attempts":1,"rendered":{"output":"Last: nothing"},"completion":4},"position":4,"revision":4,"span_type":"NODE","name":"answer"}', NULL, NULL);
SELECT pg_catalog.setval('gateway.migrations_id_seq', 1, true);
SELECT pg_catalog.setval('registry.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('registry.trigger_changes_revision_seq', 3, true);
SELECT pg_catalog.setval('scheduler.epochs', 5, true);
SELECT pg_catalog.setval('scheduler.executions_number_seq', 5, true);
SELECT pg_catalog.setval('scheduler.inbox_id_seq', 1, false);
SELECT pg_catalog.setval('scheduler.migrations_id_seq', 6, true);
SELECT pg_catalog.setval('scheduler.node_state_version_seq', 1, true);
SELECT pg_catalog.setval('scheduler.waits_number_seq', 1, true);
SELECT pg_catalog.setval('sessions.migrations_id_seq', 1, true);
SELECT pg_catalog.setval('tests.cases_number_seq', 2, true);
SELECT pg_catalog.setval('tests.migrations_id_seq', 3, true);
SELECT pg_catalog.setval('tests.replayed_runs_number_seq', 1, false);
SELECT pg_catalog.setval('tests.runs_number_seq', 2, true);
SELECT pg_catalog.setval('traces.migrations_id_seq', 2, true);
ALTER TABLE ONLY gateway.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY gateway.credentials
    ADD CONSTRAINT credentials_hash_key UNIQUE (hash);
ALTER TABLE ONLY gateway.credentials
    ADD CONSTRAINT credentials_pkey PRIMARY KEY (id);
ALTER TABLE ONLY gateway.password_attempts
    ADD CONSTRAINT password_attempts_pkey PRIMARY KEY (scope, subject);
ALTER TABLE ONLY gateway.users
    ADD CONSTRAINT users_email_key UNIQUE (email);
ALTER TABLE ONLY gateway.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY registry.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY registry.connections
    ADD CONSTRAINT connections_name_key UNIQUE (name);
ALTER TABLE ONLY registry.connections
    ADD CONSTRAINT connections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY registry.knowledge_bases
    ADD CONSTRAINT knowledge_bases_pkey PRIMARY KEY (name);
ALTER TABLE ONLY registry.knowledge_documents
    ADD CONSTRAINT knowledge_documents_pkey PRIMARY KEY (base, id_json);
ALTER TABLE ONLY registry.pins
    ADD CONSTRAINT pins_pkey PRIMARY KEY (workflow_id, node_id);
ALTER TABLE ONLY registry.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (key);
ALTER TABLE ONLY registry.trigger_changes
    ADD CONSTRAINT trigger_changes_pkey PRIMARY KEY (revision);
ALTER TABLE ONLY registry.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (workflow_id, version);
ALTER TABLE ONLY registry.workflows
    ADD CONSTRAINT workflows_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.active
    ADD CONSTRAINT active_pkey PRIMARY KEY (execution_id);
ALTER TABLE ONLY scheduler.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (execution_id, hash, "position");
ALTER TABLE ONLY scheduler.durations
    ADD CONSTRAINT durations_pkey PRIMARY KEY (workflow_id, width, minute, bin);
ALTER TABLE ONLY scheduler.executions
    ADD CONSTRAINT executions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.failures
    ADD CONSTRAINT failures_pkey PRIMARY KEY (execution_id, trace_logs);
ALTER TABLE ONLY scheduler.file_uses
    ADD CONSTRAINT file_uses_pkey PRIMARY KEY (file_id, execution_id);
ALTER TABLE ONLY scheduler.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (execution_id, id);
ALTER TABLE ONLY scheduler.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (execution_id, number);
ALTER TABLE ONLY scheduler.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (lane);
ALTER TABLE ONLY scheduler.node_state
    ADD CONSTRAINT node_state_pkey PRIMARY KEY (store_hash, key_hash, version);
ALTER TABLE ONLY scheduler.programs
    ADD CONSTRAINT programs_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY scheduler.seen_items
    ADD CONSTRAINT seen_items_pkey PRIMARY KEY (trigger_id, item);
ALTER TABLE ONLY scheduler.shares
    ADD CONSTRAINT shares_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status);
ALTER TABLE ONLY scheduler.trigger_revisions
    ADD CONSTRAINT trigger_revisions_pkey PRIMARY KEY (workflow_id);
ALTER TABLE ONLY scheduler.triggers
    ADD CONSTRAINT triggers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.unfiled
    ADD CONSTRAINT unfiled_pkey PRIMARY KEY (execution_id);
ALTER TABLE ONLY scheduler.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (execution_id, task);
ALTER TABLE ONLY sessions.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY sessions.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (session_id, seq);
ALTER TABLE ONLY sessions.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (session_id);
ALTER TABLE ONLY sessions.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sessions.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (session_id, id);
ALTER TABLE ONLY tests.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY tests.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tests.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tests.replayed_runs
    ADD CONSTRAINT replayed_runs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY tests.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tests.runs
    ADD CONSTRAINT runs_execution_id_key UNIQUE (execution_id);
ALTER TABLE ONLY tests.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY traces.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY traces.awaited
    ADD CONSTRAINT awaited_pkey PRIMARY KEY (execution_id);
ALTER TABLE ONLY traces.deleted
    ADD CONSTRAINT deleted_pkey PRIMARY KEY (execution_id);
ALTER TABLE ONLY traces.logs
    ADD CONSTRAINT logs_pkey PRIMARY KEY (execution_id, sequence);
ALTER TABLE ONLY traces.node_tallies
    ADD CONSTRAINT node_tallies_pkey PRIMARY KEY (workflow_id, width, minute, node_id);
ALTER TABLE ONLY traces.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (execution_id);
ALTER TABLE ONLY traces.spans
    ADD CONSTRAINT spans_pkey PRIMARY KEY (execution_id, "position");
CREATE UNIQUE INDEX credentials_name_idx ON gateway.credentials USING btree (name) WHERE (user_id IS NULL);
CREATE INDEX credentials_user_id_idx ON gateway.credentials USING btree (user_id);
CREATE INDEX workflows_name_json_idx ON registry.workflows USING btree (name_json);
CREATE INDEX active_lane_idx ON scheduler.active USING btree (lane) WHERE holds_slot;
CREATE INDEX active_lane_woken_number_idx ON scheduler.active USING btree (lane, woken DESC, number) WHERE (state = 'queued'::text);
CREATE INDEX active_state_since_idx ON scheduler.active USING btree (state, since) WHERE (state = ANY (ARRAY['ready'::text, 'leased'::text, 'tracing'::text]));
CREATE INDEX active_wake_at_idx ON scheduler.active USING btree (wake_at) WHERE (state = 'parked'::text);
CREATE INDEX chunks_created_at_idx ON scheduler.chunks USING btree (created_at) WHERE ("position" = 0);
CREATE INDEX executions_number_idx ON scheduler.executions USING btree (number) WHERE resumable;
CREATE UNIQUE INDEX executions_workflow_id_idempotency_key_idx ON scheduler.executions USING btree (workflow_id, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX executions_workflow_id_number_idx ON scheduler.executions USING btree (workflow_id, number);
CREATE INDEX file_uses_execution_id_idx ON scheduler.file_uses USING btree (execution_id);
CREATE INDEX files_execution_id_idx ON scheduler.files USING btree (execution_id);
CREATE INDEX history_created_at_idx ON scheduler.history USING btree (created_at);
CREATE INDEX history_ended_at_idx ON scheduler.history USING btree (ended_at);
CREATE INDEX history_kind_created_at_idx ON scheduler.history USING btree (kind, created_at);
CREATE INDEX history_started_by_created_at_idx ON scheduler.history USING btree (started_by, created_at) WHERE (started_by <> ''::text);
CREATE INDEX history_status_created_at_idx ON scheduler.history USING btree (status, created_at);
CREATE INDEX history_trigger_created_at_idx ON scheduler.history USING btree (trigger, created_at);
CREATE INDEX history_trigger_type_created_at_idx ON scheduler.history USING btree (trigger_type, created_at);
CREATE INDEX history_workflow_id_created_at_idx ON scheduler.history USING btree (workflow_id, created_at);
CREATE INDEX history_workflow_id_created_at_idx1 ON scheduler.history USING btree (workflow_id, created_at) WHERE (status <> 'completed'::text);
CREATE INDEX node_state_session_id_idx ON scheduler.node_state USING btree (session_id) WHERE (session_id IS NOT NULL);
CREATE INDEX tallies_width_minute_idx ON scheduler.tallies USING btree (width, minute);
CREATE INDEX triggers_due_at_idx ON scheduler.triggers USING btree (due_at);
CREATE INDEX triggers_workflow_id_idx ON scheduler.triggers USING btree (workflow_id);
CREATE INDEX waits_number_idx ON scheduler.waits USING btree (number);
CREATE INDEX sessions_created_at_idx ON sessions.sessions USING btree (created_at);
CREATE INDEX sessions_workflow_id_created_at_idx ON sessions.sessions USING btree (workflow_id, created_at);
CREATE INDEX batches_completed_at_idx ON tests.batches USING btree (completed_at);
CREATE INDEX batches_started_at_idx ON tests.batches USING btree (started_at) WHERE (completed_at IS NULL);
CREATE INDEX cases_workflow_id_number_idx ON tests.cases USING btree (workflow_id, number);
CREATE INDEX replayed_runs_number_idx ON tests.replayed_runs USING btree (number) WHERE (result_json IS NULL);
CREATE INDEX replayed_runs_replay_id_number_idx ON tests.replayed_runs USING btree (replay_id, number);
CREATE INDEX replays_started_at_idx ON tests.replays USING btree (started_at);
CREATE INDEX runs_batch_id_state_number_idx ON tests.runs USING btree (batch_id, state, number);
CREATE INDEX runs_case_id_number_idx ON tests.runs USING btree (case_id, number);
CREATE INDEX runs_checked_at_idx ON tests.runs USING btree (checked_at) WHERE (state = 'started'::text);
CREATE INDEX runs_tried_ids_idx ON tests.runs USING gin (tried_ids) WHERE (tried_ids <> '{}'::uuid[]);
CREATE INDEX runs_workflow_id_number_idx ON tests.runs USING btree (workflow_id, number);
CREATE INDEX deleted_at_idx ON traces.deleted USING btree (at);
CREATE INDEX logs_time_idx ON traces.logs USING btree ("time");
CREATE INDEX logs_time_idx1 ON traces.logs USING btree ("time") WHERE (level = ANY (ARRAY['warn'::text, 'error'::text]));
CREATE INDEX logs_workflow_id_time_idx ON traces.logs USING btree (workflow_id, "time");
CREATE INDEX runs_created_at_idx ON traces.runs USING btree (created_at) WHERE (tallied < spans);
CREATE INDEX runs_export_at_idx ON traces.runs USING btree (export_at) WHERE (export_at IS NOT NULL);
ALTER TABLE ONLY gateway.credentials
    ADD CONSTRAINT credentials_user_id_fkey FOREIGN KEY (user_id) REFERENCES gateway.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY registry.knowledge_documents
    ADD CONSTRAINT knowledge_documents_base_fkey FOREIGN KEY (base) REFERENCES registry.knowledge_bases(name) ON DELETE CASCADE;
ALTER TABLE ONLY registry.pins
    ADD CONSTRAINT pins_workflow_id_fkey FOREIGN KEY (workflow_id) REFERENCES registry.workflows(id) ON DELETE CASCADE;
ALTER TABLE ONLY registry.versions
    ADD CONSTRAINT versions_workflow_id_fkey FOREIGN KEY (workflow_id) REFERENCES registry.workflows(id) ON DELETE CASCADE;
ALTER TABLE ONLY scheduler.file_uses
    ADD CONSTRAINT file_uses_execution_id_fkey FOREIGN KEY (execution_id) REFERENCES scheduler.executions(id) ON DELETE CASCADE;
ALTER TABLE ONLY scheduler.file_uses
    ADD CONSTRAINT file_uses_file_id_fkey FOREIGN KEY (file_id) REFERENCES scheduler.files(id);
ALTER TABLE ONLY scheduler.seen_items
    ADD CONSTRAINT seen_items_trigger_id_fkey FOREIGN KEY (trigger_id) REFERENCES scheduler.triggers(id) ON DELETE CASCADE;
ALTER TABLE ONLY sessions.leases
    ADD CONSTRAINT leases_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions.sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY sessions.turns
    ADD CONSTRAINT turns_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions.sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY tests.replayed_runs
    ADD CONSTRAINT replayed_runs_replay_id_fkey FOREIGN KEY (replay_id) REFERENCES tests.replays(id) ON DELETE CASCADE;
ALTER TABLE ONLY tests.runs
    ADD CONSTRAINT runs_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES tests.batches(id) ON DELETE CASCADE;
