CREATE TABLE public.audit (
    note character varying(30)
);
CREATE TABLE public.bad_file (
    id integer,
    v character varying(20)
);
CREATE TABLE public.by_number (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.by_time (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.finished (
    id integer,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.killed_created (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
COMMENT ON TABLE public.killed_created IS 'Created by Penstock; its indexes follow the load';
CREATE TABLE public.killed_ignore (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.killed_insert (
    id integer,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.killed_overwrite (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.killed_replace (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.killed_upsert (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.only_new (
    id integer,
    v character varying(20)
);
CREATE TABLE public.pair_1 (
    id integer,
    v character varying(20)
);
CREATE TABLE public.pair_2 (
    id integer,
    v character varying(20)
);
CREATE TABLE public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 (
    id integer NOT NULL,
    v character varying(20),
    seen timestamp(0) without time zone
);
CREATE TABLE public.penstock_new_d46c0a750ab83c5ca29d50a87e9e4dc1_1 (
    id integer,
    v character varying(20)
);
CREATE TABLE public.penstock_rejects (
    run_id character(32) NOT NULL,
    slice_number integer NOT NULL,
    reject_number bigint NOT NULL,
    state character varying(16) NOT NULL,
    column_name text,
    cause character varying(32) NOT NULL,
    detail text NOT NULL,
    row_data text NOT NULL
);
CREATE TABLE public.penstock_runs (
    run_id character(32) NOT NULL,
    format_version integer NOT NULL,
    job_id character(32) NOT NULL,
    run_number bigint NOT NULL,
    job text NOT NULL,
    run_key text NOT NULL,
    attempt character varying(64) NOT NULL,
    attempts text NOT NULL,
    plan text,
    steps_done text NOT NULL,
    step_started text,
    slices_total integer DEFAULT 0,
    slices_done integer DEFAULT 0,
    rows_written bigint DEFAULT 0,
    rows_dirty bigint DEFAULT 0,
    rows_skipped bigint DEFAULT 0,
    bytes_read bigint DEFAULT 0,
    zero_dates bigint DEFAULT 0,
    nul_characters bigint DEFAULT 0,
    excess_precision bigint DEFAULT 0,
    failure_reason text,
    failure_message text,
    failure_dirty bigint DEFAULT 0,
    finished_by text,
    rows_remain integer DEFAULT 0,
    started_at timestamp without time zone,
    finished_at timestamp without time zone
);
CREATE TABLE public.penstock_slices (
    run_id character(32) NOT NULL,
    slice_number integer NOT NULL,
    definition text NOT NULL,
    done integer NOT NULL
);
CREATE TABLE public.penstock_state (
    state_id character(32) NOT NULL,
    item_id character(32) NOT NULL,
    subject text NOT NULL,
    column_name text NOT NULL,
    mark text NOT NULL,
    run_id character(32) NOT NULL
);
CREATE TABLE public.penstock_tables (
    run_id character(32) NOT NULL,
    table_number integer NOT NULL,
    table_name text NOT NULL,
    slices_total integer NOT NULL,
    slices_done integer DEFAULT 0,
    rows_written bigint DEFAULT 0,
    rows_dirty bigint DEFAULT 0,
    rows_skipped bigint DEFAULT 0
);
CREATE TABLE public.rejected (
    id integer,
    v character varying(20),
    seen timestamp(0) without time zone,
    CONSTRAINT rejected_v CHECK (((v)::text <> 'v35'::text))
);
CREATE TABLE public.rolled_back (
    id integer,
    v character varying(20),
    seen timestamp(0) without time zone,
    CONSTRAINT rolled_back_v CHECK (((v)::text <> 'v35'::text))
);
INSERT INTO public.audit VALUES ('before insert');
INSERT INTO public.audit VALUES ('before ignore');
INSERT INTO public.audit VALUES ('before upsert');
INSERT INTO public.audit VALUES ('before replace');
INSERT INTO public.audit VALUES ('before overwrite');
INSERT INTO public.bad_file VALUES (1, 'a');
INSERT INTO public.bad_file VALUES (2, 'b');
INSERT INTO public.bad_file VALUES (3, 'c');
INSERT INTO public.by_number VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (22, 'v22', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (23, 'v23', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (21, 'v21', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (26, 'v26', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (25, 'v25', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (24, 'v24', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (29, 'v29', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (30, 'v30', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (28, 'v28', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (27, 'v27', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (36, 'v36', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (35, 'v35', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (37, 'v37', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (34, 'v34', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (32, 'v32', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (33, 'v33', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (31, 'v31', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (39, 'v39', '2024-01-01 00:00:00');
INSERT INTO public.by_number VALUES (40, 'v40', '2024-01-02 00:00:00');
INSERT INTO public.by_number VALUES (38, 'v38', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (29, 'v29', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (30, 'v30', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (28, 'v28', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (27, 'v27', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (22, 'v22', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (23, 'v23', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (21, 'v21', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (26, 'v26', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (25, 'v25', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (24, 'v24', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (36, 'v36', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (35, 'v35', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (37, 'v37', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (34, 'v34', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (32, 'v32', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (33, 'v33', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (31, 'v31', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (39, 'v39', '2024-01-01 00:00:00');
INSERT INTO public.by_time VALUES (40, 'v40', '2024-01-02 00:00:00');
INSERT INTO public.by_time VALUES (38, 'v38', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (22, 'v22', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (23, 'v23', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (21, 'v21', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (26, 'v26', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (25, 'v25', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (24, 'v24', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (29, 'v29', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (30, 'v30', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (28, 'v28', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (27, 'v27', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (32, 'v32', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (33, 'v33', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (31, 'v31', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (36, 'v36', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (35, 'v35', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (37, 'v37', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (34, 'v34', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (39, 'v39', '2024-01-01 00:00:00');
INSERT INTO public.finished VALUES (40, 'v40', '2024-01-02 00:00:00');
INSERT INTO public.finished VALUES (38, 'v38', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.killed_created VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (1, 'old', NULL);
INSERT INTO public.killed_ignore VALUES (40, 'old', NULL);
INSERT INTO public.killed_ignore VALUES (99, 'old', NULL);
INSERT INTO public.killed_ignore VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.killed_ignore VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.killed_insert VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.killed_overwrite VALUES (1, 'old', NULL);
INSERT INTO public.killed_overwrite VALUES (40, 'old', NULL);
INSERT INTO public.killed_overwrite VALUES (99, 'old', NULL);
INSERT INTO public.killed_replace VALUES (40, 'old', NULL);
INSERT INTO public.killed_replace VALUES (99, 'old', NULL);
INSERT INTO public.killed_replace VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.killed_replace VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (40, 'old', NULL);
INSERT INTO public.killed_upsert VALUES (99, 'old', NULL);
INSERT INTO public.killed_upsert VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.killed_upsert VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.only_new VALUES (1, 'a');
INSERT INTO public.pair_1 VALUES (1, 'one');
INSERT INTO public.pair_2 VALUES (9, 'old');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497 VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.penstock_new_d46c0a750ab83c5ca29d50a87e9e4dc1_1 VALUES (2, 'two');
INSERT INTO public.penstock_rejects VALUES ('db4cb9003db732db999a1f0893f78b90', 1, 1, 'RolledBack', NULL, 'BadRecord', 'mixed/ragged.csv line 3: the record has 1 fields instead of 2; put quotes around values that hold the separator, or set delimiter or skipLines in source.files.csv', '{"id":"5","v":null}');
INSERT INTO public.penstock_rejects VALUES ('5f45a00a85b731f698380c4dd434c823', 10, 1, 'Rejected', 'v', 'CheckConstraint', 'new row for relation "rejected" violates check constraint "rejected_v"', '{"id":"35","v":"v35","seen":"2024-01-01 00:00:00"}');
INSERT INTO public.penstock_rejects VALUES ('8753e40a89a93b2499b3d30c8f0a9715', 3, 1, 'RolledBack', 'v', 'CheckConstraint', 'new row for relation "rolled_back" violates check constraint "rolled_back_v"', '{"id":"35","v":"v35","seen":"2024-01-01 00:00:00"}');
INSERT INTO public.penstock_runs VALUES ('e40668132fff366cb621a3f22638167f', 1, '1e559b4c406e35bf835966a9c9f5abd7', 1, 'default/by-number', '2027-01-01T08:30:59Z-1', 'penstock-7cd8695ed9493757b5c3', '2767a944-371d-4794-a935-101924a345c7/1', '{"fingerprint":"f4977cd7162537bdbace3eabca3401fa","tables":[{"name":"by_number","memo":"{\"name\":\"by_number\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":12,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[{"id":"4ee01dc82991398cad0767aa149f6b14","subject":"public.items","column":"id","value":"40"}],"fromMarks":false}],"limit":null,"note":""}', 'post-sequences', NULL, 12, 12, 40, 0, 0, 591, 0, 0, 0, NULL, NULL, 0, '2767a944-371d-4794-a935-101924a345c7', 1, '2027-01-01 08:30:59.081982', '2027-01-01 08:30:59.549665');
INSERT INTO public.penstock_runs VALUES ('d46c0a750ab83c5ca29d50a87e9e4dc1', 1, '61b1ab95520531c099330e556a376f5c', 1, 'default/half-swapped', '2027-01-01T08:30:57Z-1', 'penstock-00cf0614949a3faea735', '5679e228-78d8-4647-8074-85bff730dfa7/1', '{"fingerprint":"26a205c9400135b9af66a69b32a4ad26","tables":[{"name":"pair_1","memo":"{\"name\":\"pair_1\",\"origins\":[{\"datastore\":\"from\",\"schema\":\"public\",\"table\":\"pair_1\",\"only\":false}],\"override\":-1}","firstSlice":0,"slices":1,"stage":0,"columns":["id","v"],"forms":["TEXT","TEXT"],"zones":"","rowsEstimated":1,"references":[],"wasEmpty":false,"afterLoad":[],"marks":[],"fromMarks":false},{"name":"pair_2","memo":"{\"name\":\"pair_2\",\"origins\":[{\"datastore\":\"from\",\"schema\":\"public\",\"table\":\"pair_2\",\"only\":false}],\"override\":-1}","firstSlice":1,"slices":1,"stage":0,"columns":["id","v"],"forms":["TEXT","TEXT"],"zones":"","rowsEstimated":1,"references":[],"wasEmpty":false,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'post0', NULL, 2, 2, 2, 0, 0, 8, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:30:57.837316', NULL);
INSERT INTO public.penstock_runs VALUES ('db4cb9003db732db999a1f0893f78b90', 1, '0586698644fc364d946c01e294d0275c', 1, 'default/bad-file', '2027-01-01T08:31:02Z-1', 'penstock-0d17b8d21abb36bf86d9', '061485e6-2a3c-425d-836b-199e7a806251/1', '{"fingerprint":"6042b0a4ffbd3667b145efca4030ff80","tables":[{"name":"bad_file","memo":"{\"slots\":[{\"column\":\"id\",\"field\":{\"name\":\"id\",\"kind\":\"UNTYPED\",\"precision\":0,\"scale\":0},\"constant\":null},{\"column\":\"v\",\"field\":{\"name\":\"v\",\"kind\":\"UNTYPED\",\"precision\":0,\"scale\":0},\"constant\":null}],\"width\":0}","firstSlice":0,"slices":2,"stage":0,"columns":["id","v"],"forms":["SPELLED","SPELLED"],"zones":"","rowsEstimated":0,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":"FewFiles","note":""}', '', NULL, 2, 1, 3, 0, 0, 6, 0, 0, 0, 'DirtyLimitExceeded', 'dirty rows exceed the limit of 0 (the last: BadRecord at mixed/ragged.csv line 3: the record has 1 fields instead of 2; put quotes around values that hold the separator, or set delimiter or skipLines in source.files.csv). They are saved, and `penstock rejects` prints them; mend them or raise channel.errorLimit, then retry', 1, NULL, 0, '2027-01-01 08:31:02.870511', NULL);
INSERT INTO public.penstock_runs VALUES ('c215c79d991634f68af65762e844c992', 1, '6760ad81e6f33ef2a9f7914014774642', 1, 'default/finished', 'once', 'penstock-881bbb9be9893c259d00', 'a2400bd2-ac5d-4b49-b8e3-3479abecd4ce/1', '{"fingerprint":"12d8a85fd74e367cbd66950aa4d01da2","tables":[{"name":"finished","memo":"{\"name\":\"finished\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":12,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'post-sequences', NULL, 12, 12, 40, 0, 0, 591, 0, 0, 0, NULL, NULL, 0, 'a2400bd2-ac5d-4b49-b8e3-3479abecd4ce', 1, '2027-01-01 08:30:56.452761', '2027-01-01 08:30:56.832327');
INSERT INTO public.penstock_runs VALUES ('8dded4aaafe23fbba35fca615a4acb89', 1, '905943e2b4b837d8a8fa19d0efba9607', 1, 'default/by-time', '2027-01-01T08:31:00Z-1', 'penstock-94f542d8f75c31c897cc', '4b5a5ccf-54a1-4b28-80ac-68ad5a361c13/1', '{"fingerprint":"eafdd1301c103f54bf2a7e78c505d369","tables":[{"name":"by_time","memo":"{\"name\":\"by_time\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":12,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[{"id":"ed994b2ef55a329998a18f0168e06c41","subject":"public.items","column":"seen","value":"2024-01-02 00:00:00"}],"fromMarks":false}],"limit":null,"note":""}', 'post-sequences', NULL, 12, 12, 40, 0, 0, 591, 0, 0, 0, NULL, NULL, 0, '4b5a5ccf-54a1-4b28-80ac-68ad5a361c13', 1, '2027-01-01 08:31:00.332566', '2027-01-01 08:31:00.796798');
INSERT INTO public.penstock_runs VALUES ('a750b8f3cfe736a780b54ea4c3c65632', 1, '809c94def0a33a2a95ade50676c14af2', 1, 'default/only-new', '2027-01-01T08:31:01Z-1', 'penstock-aab00aacd91832b7b68a', 'fce383d9-75eb-47c9-9d8f-91a89f970e12/1', '{"fingerprint":"2027ba3a18db3ba6b14b12956864ab25","tables":[{"name":"only_new","memo":"{\"slots\":[{\"column\":\"id\",\"field\":{\"name\":\"id\",\"kind\":\"UNTYPED\",\"precision\":0,\"scale\":0},\"constant\":null},{\"column\":\"v\",\"field\":{\"name\":\"v\",\"kind\":\"UNTYPED\",\"precision\":0,\"scale\":0},\"constant\":null}],\"width\":0}","firstSlice":0,"slices":1,"stage":0,"columns":["id","v"],"forms":["SPELLED","SPELLED"],"zones":"","rowsEstimated":0,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":"FewFiles","note":""}', 'post-sequences', NULL, 1, 1, 1, 0, 0, 2, 0, 0, 0, NULL, NULL, 0, 'fce383d9-75eb-47c9-9d8f-91a89f970e12', 1, '2027-01-01 08:31:01.612136', '2027-01-01 08:31:02.0975');
INSERT INTO public.penstock_runs VALUES ('f93158cb53113732b6c69bc018edc4c7', 1, '4b08ac345b0c3a0e93ff53ed3e4b2a59', 1, 'default/killed-insert', '2027-01-01T08:31:07Z-1', 'penstock-bab664ed479e3572a80c', '15aadf27-ecb7-4ee3-b987-0cdfd668a8f0/1', '{"fingerprint":"24d5fbbe0596304bb8ef15df6bd17e73","tables":[{"name":"killed_insert","memo":"{\"name\":\"killed_insert\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'preSql-8baf60cbc71a3fc7', NULL, 4, 2, 20, 0, 0, 291, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:31:07.134869', NULL);
INSERT INTO public.penstock_runs VALUES ('8753e40a89a93b2499b3d30c8f0a9715', 1, '38c50ef234eb3371a8b001ee621aec0b', 1, 'default/rolled-back', '2027-01-01T08:31:05Z-1', 'penstock-c791e54189243ab3a981', '973dad81-f07e-4064-b844-25502a2c7253/1', '{"fingerprint":"65ff40ae37cf39a2a9b81891170088c4","tables":[{"name":"rolled_back","memo":"{\"name\":\"rolled_back\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', '', NULL, 4, 3, 30, 0, 0, 441, 0, 0, 0, 'DirtyLimitExceeded', 'dirty rows exceed the limit of 0 (the last: CheckConstraint in column v). They are saved, and `penstock rejects` prints them; mend them or raise channel.errorLimit, then retry', 1, NULL, 0, '2027-01-01 08:31:05.876138', NULL);
INSERT INTO public.penstock_runs VALUES ('5f45a00a85b731f698380c4dd434c823', 1, '25dc8e7d5b7130ab92930a1d6b16cf3e', 1, 'default/rejected', '2027-01-01T08:31:04Z-1', 'penstock-01d4fd78278735a48ea3', '682587a3-734e-42b7-9505-aaf6d3b5c258/1', '{"fingerprint":"a7d701391e4c340e96144a5fd00e256f","tables":[{"name":"rejected","memo":"{\"name\":\"rejected\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":12,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'post-sequences', NULL, 12, 12, 39, 1, 0, 942, 0, 0, 0, NULL, NULL, 0, '682587a3-734e-42b7-9505-aaf6d3b5c258', 1, '2027-01-01 08:31:04.318721', '2027-01-01 08:31:04.908961');
INSERT INTO public.penstock_runs VALUES ('443a6a523da83c509748de33dfffd0c0', 1, '218226044917365a82650d8437f057f0', 1, 'default/killed-replace', '2027-01-01T08:31:18Z-1', 'penstock-dc750fe416bd3d4986c9', 'd396f78f-c116-41f9-92c8-b9ac46bdce3c/1', '{"fingerprint":"e5a28760029e381ab6d5059d7cf5cc39","tables":[{"name":"killed_replace","memo":"{\"name\":\"killed_replace\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":false,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'preSql-6235bf0b65563be7', NULL, 4, 2, 20, 0, 0, 291, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:31:18.635464', NULL);
INSERT INTO public.penstock_runs VALUES ('82f4a0dd2327320dbf8584dbc9a1a497', 1, '3142c8550a2534fab8f4bcb4a15b6f3e', 1, 'default/killed-overwrite', '2027-01-01T08:31:22Z-1', 'penstock-9126c378061d30c9be31', 'cf5ad66b-ac21-40dd-877a-0a9dd0942b94/1', '{"fingerprint":"586d7a01f59b3ad7ab4031122e4bdbec","tables":[{"name":"killed_overwrite","memo":"{\"name\":\"killed_overwrite\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":false,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'preSql-4c5713b5fc8635fb', NULL, 4, 2, 20, 0, 0, 291, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:31:22.601881', NULL);
INSERT INTO public.penstock_runs VALUES ('91c7d5809edc3fe9ac9f534e56d4ff79', 1, '4a3a2ec89c5f3eeb96bf3cd2ad30640f', 1, 'default/killed-ignore', '2027-01-01T08:31:11Z-1', 'penstock-ca8cbfab1b42334aae04', '96d5ccc9-5eda-45c0-a57f-a57bcd915dcd/1', '{"fingerprint":"bc22fada586e3eaaa13a87d08e3dcb43","tables":[{"name":"killed_ignore","memo":"{\"name\":\"killed_ignore\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":false,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'preSql-5eaff7f788393c6f', NULL, 4, 2, 19, 0, 1, 462, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:31:11.400059', NULL);
INSERT INTO public.penstock_runs VALUES ('b454549351913cac803677ffe3051cb1', 1, '2b0e2c5221993772a77e9ce981f5f8c1', 1, 'default/killed-upsert', '2027-01-01T08:31:15Z-1', 'penstock-413d03b2fc1339a79c9c', '26855172-abbf-4cfe-bb4f-4b866bb37d57/1', '{"fingerprint":"2ad69af8b70539b0aab8577925d1db69","tables":[{"name":"killed_upsert","memo":"{\"name\":\"killed_upsert\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":false,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'preSql-d29e3d600bf73025', NULL, 4, 2, 20, 0, 0, 291, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:31:15.127167', NULL);
INSERT INTO public.penstock_runs VALUES ('b0332e3c9f4b3048b82c10976843d2e9', 1, '81d97935af0c329399fbde63f2230f2b', 1, 'default/killed-created', '2027-01-01T08:31:26Z-1', 'penstock-1c9c67962e1438d594bc', '4365f22d-3fdb-4f5a-96e4-63113d78a6e9/1', '{"fingerprint":"f09714aeebf73f139399dedd091420e5","tables":[{"name":"killed_created","memo":"{\"name\":\"killed_created\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v","seen"],"forms":["TEXT","TEXT","TEXT"],"zones":"","rowsEstimated":40,"references":[],"wasEmpty":true,"afterLoad":["CREATE INDEX ON \"public\".\"killed_created\" (\"v\")","COMMENT ON TABLE \"public\".\"killed_created\" IS NULL"],"marks":[],"fromMarks":false}],"limit":null,"note":""}', '', NULL, 4, 2, 20, 0, 0, 291, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:31:26.563952', NULL);
INSERT INTO public.penstock_slices VALUES ('91c7d5809edc3fe9ac9f534e56d4ff79', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["21"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('91c7d5809edc3fe9ac9f534e56d4ff79', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('91c7d5809edc3fe9ac9f534e56d4ff79', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["11"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('91c7d5809edc3fe9ac9f534e56d4ff79', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["11"],"to":["21"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('443a6a523da83c509748de33dfffd0c0', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["21"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('443a6a523da83c509748de33dfffd0c0', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('443a6a523da83c509748de33dfffd0c0', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["11"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('443a6a523da83c509748de33dfffd0c0', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["11"],"to":["21"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('b0332e3c9f4b3048b82c10976843d2e9', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["21"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('b0332e3c9f4b3048b82c10976843d2e9', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('b0332e3c9f4b3048b82c10976843d2e9', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["11"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('b0332e3c9f4b3048b82c10976843d2e9', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["11"],"to":["21"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('d46c0a750ab83c5ca29d50a87e9e4dc1', 1, '{"number":1,"table":1,"datastore":"from","origin":"public.pair_2","range":{"key":[],"order":"","from":[],"to":[],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('d46c0a750ab83c5ca29d50a87e9e4dc1', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.pair_1","range":{"key":[],"order":"","from":[],"to":[],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('b454549351913cac803677ffe3051cb1', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["21"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('b454549351913cac803677ffe3051cb1', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('b454549351913cac803677ffe3051cb1', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["11"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('b454549351913cac803677ffe3051cb1', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["11"],"to":["21"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('f93158cb53113732b6c69bc018edc4c7', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["11"],"to":["21"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('db4cb9003db732db999a1f0893f78b90', 1, '{"number":1,"table":0,"datastore":"files","origin":"mixed/ragged.csv","range":{"key":[],"order":"","from":[],"to":[],"nulls":false},"extent":["11","11@2024-01-01T00:00:00Z"],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('db4cb9003db732db999a1f0893f78b90', 0, '{"number":0,"table":0,"datastore":"files","origin":"mixed/good.csv","range":{"key":[],"order":"","from":[],"to":[],"nulls":false},"extent":["17","17@2024-01-01T00:00:00Z"],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('82f4a0dd2327320dbf8584dbc9a1a497', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["21"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('82f4a0dd2327320dbf8584dbc9a1a497', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('82f4a0dd2327320dbf8584dbc9a1a497', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["11"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('82f4a0dd2327320dbf8584dbc9a1a497', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["11"],"to":["21"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('8753e40a89a93b2499b3d30c8f0a9715', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('8753e40a89a93b2499b3d30c8f0a9715', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["11"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('8753e40a89a93b2499b3d30c8f0a9715', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["11"],"to":["21"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('8753e40a89a93b2499b3d30c8f0a9715', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["21"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('f93158cb53113732b6c69bc018edc4c7', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["21"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('f93158cb53113732b6c69bc018edc4c7', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('f93158cb53113732b6c69bc018edc4c7', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["11"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_state VALUES ('1e559b4c406e35bf835966a9c9f5abd7', '4ee01dc82991398cad0767aa149f6b14', 'public.items', 'id', '40', 'e40668132fff366cb621a3f22638167f');
INSERT INTO public.penstock_state VALUES ('905943e2b4b837d8a8fa19d0efba9607', 'ed994b2ef55a329998a18f0168e06c41', 'public.items', 'seen', '2024-01-02 00:00:00', '8dded4aaafe23fbba35fca615a4acb89');
INSERT INTO public.penstock_state VALUES ('809c94def0a33a2a95ade50676c14af2', '9726227c623537fca94757e065ee6b3d', 'in/a.csv', '', '73fc83b58b0236c4a9801ac567e5ee88', 'a750b8f3cfe736a780b54ea4c3c65632');
INSERT INTO public.penstock_tables VALUES ('d46c0a750ab83c5ca29d50a87e9e4dc1', 0, 'pair_1', 1, 1, 1, 0, 0);
INSERT INTO public.penstock_tables VALUES ('d46c0a750ab83c5ca29d50a87e9e4dc1', 1, 'pair_2', 1, 1, 1, 0, 0);
INSERT INTO public.rejected VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (22, 'v22', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (23, 'v23', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (21, 'v21', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (26, 'v26', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (25, 'v25', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (24, 'v24', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (29, 'v29', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (30, 'v30', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (28, 'v28', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (27, 'v27', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (32, 'v32', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (33, 'v33', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (31, 'v31', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (39, 'v39', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (40, 'v40', '2024-01-02 00:00:00');
INSERT INTO public.rejected VALUES (38, 'v38', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (36, 'v36', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (37, 'v37', '2024-01-01 00:00:00');
INSERT INTO public.rejected VALUES (34, 'v34', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (9, 'v9', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (10, 'v10', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (8, 'v8', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (2, 'v2', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (6, 'v6', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (5, 'v5', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (3, 'v3', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (7, 'v7', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (1, 'v1', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (4, 'v4', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (19, 'v19', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (20, 'v20', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (18, 'v18', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (12, 'v12', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (16, 'v16', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (15, 'v15', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (13, 'v13', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (17, 'v17', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (11, 'v11', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (14, 'v14', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (29, 'v29', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (30, 'v30', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (28, 'v28', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (22, 'v22', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (26, 'v26', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (25, 'v25', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (23, 'v23', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (27, 'v27', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (21, 'v21', '2024-01-01 00:00:00');
INSERT INTO public.rolled_back VALUES (24, 'v24', '2024-01-01 00:00:00');
ALTER TABLE ONLY public.by_number
    ADD CONSTRAINT by_number_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.by_time
    ADD CONSTRAINT by_time_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.killed_created
    ADD CONSTRAINT killed_created_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.killed_ignore
    ADD CONSTRAINT killed_ignore_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.killed_overwrite
    ADD CONSTRAINT killed_overwrite_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.killed_replace
    ADD CONSTRAINT killed_replace_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.killed_upsert
    ADD CONSTRAINT killed_upsert_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.penstock_new_82f4a0dd2327320dbf8584dbc9a1a497
    ADD CONSTRAINT penstock_new_82f4a0dd2327320dbf8584dbc9a1a497_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.penstock_rejects
    ADD CONSTRAINT penstock_rejects_pkey PRIMARY KEY (run_id, slice_number, reject_number);
ALTER TABLE ONLY public.penstock_runs
    ADD CONSTRAINT penstock_runs_job_id_run_number_key UNIQUE (job_id, run_number);
ALTER TABLE ONLY public.penstock_runs
    ADD CONSTRAINT penstock_runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.penstock_slices
    ADD CONSTRAINT penstock_slices_pkey PRIMARY KEY (run_id, slice_number);
ALTER TABLE ONLY public.penstock_state
    ADD CONSTRAINT penstock_state_pkey PRIMARY KEY (state_id, item_id);
ALTER TABLE ONLY public.penstock_tables
    ADD CONSTRAINT penstock_tables_pkey PRIMARY KEY (run_id, table_number);
