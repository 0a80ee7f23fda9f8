CREATE TABLE public.failed (
    id bigint,
    v text,
    CONSTRAINT picky CHECK ((id <> 55))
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
CREATE TABLE public.running (
    id bigint,
    v text
);
CREATE TABLE public.scheduled (
    id bigint NOT NULL,
    v text
);
CREATE TABLE public.succeeded (
    id bigint,
    v text
);
CREATE TABLE public.suspended (
    id bigint,
    v text
);
CREATE TABLE public.waiting (
    id bigint,
    v text
);
INSERT INTO public.failed VALUES (1, 'v1');
INSERT INTO public.failed VALUES (2, 'v2');
INSERT INTO public.failed VALUES (3, 'v3');
INSERT INTO public.failed VALUES (4, 'v4');
INSERT INTO public.failed VALUES (5, 'v5');
INSERT INTO public.failed VALUES (6, 'v6');
INSERT INTO public.failed VALUES (7, 'v7');
INSERT INTO public.failed VALUES (8, 'v8');
INSERT INTO public.failed VALUES (9, 'v9');
INSERT INTO public.failed VALUES (10, 'v10');
INSERT INTO public.failed VALUES (11, 'v11');
INSERT INTO public.failed VALUES (12, 'v12');
INSERT INTO public.failed VALUES (13, 'v13');
INSERT INTO public.failed VALUES (14, 'v14');
INSERT INTO public.failed VALUES (15, 'v15');
INSERT INTO public.failed VALUES (16, 'v16');
INSERT INTO public.failed VALUES (17, 'v17');
INSERT INTO public.failed VALUES (18, 'v18');
INSERT INTO public.failed VALUES (19, 'v19');
INSERT INTO public.failed VALUES (20, 'v20');
INSERT INTO public.failed VALUES (21, 'v21');
INSERT INTO public.failed VALUES (22, 'v22');
INSERT INTO public.failed VALUES (23, 'v23');
INSERT INTO public.failed VALUES (24, 'v24');
INSERT INTO public.failed VALUES (25, 'v25');
INSERT INTO public.failed VALUES (26, 'v26');
INSERT INTO public.failed VALUES (27, 'v27');
INSERT INTO public.failed VALUES (28, 'v28');
INSERT INTO public.failed VALUES (29, 'v29');
INSERT INTO public.failed VALUES (30, 'v30');
INSERT INTO public.failed VALUES (31, 'v31');
INSERT INTO public.failed VALUES (32, 'v32');
INSERT INTO public.failed VALUES (33, 'v33');
INSERT INTO public.failed VALUES (34, 'v34');
INSERT INTO public.failed VALUES (35, 'v35');
INSERT INTO public.failed VALUES (36, 'v36');
INSERT INTO public.failed VALUES (37, 'v37');
INSERT INTO public.failed VALUES (38, 'v38');
INSERT INTO public.failed VALUES (39, 'v39');
INSERT INTO public.failed VALUES (40, 'v40');
INSERT INTO public.failed VALUES (41, 'v41');
INSERT INTO public.failed VALUES (42, 'v42');
INSERT INTO public.failed VALUES (43, 'v43');
INSERT INTO public.failed VALUES (44, 'v44');
INSERT INTO public.failed VALUES (45, 'v45');
INSERT INTO public.penstock_rejects VALUES ('22610049cc26311aace4dfb842f4856d', 3, 1, 'RolledBack', 'id', 'CheckConstraint', 'new row for relation "failed" violates check constraint "picky"', '{"id":"55","v":"v55"}');
INSERT INTO public.penstock_runs VALUES ('1f38070c739c3ed1b72eb809d4d1e08e', 1, '52024e3f61fe3a28aab46f403a6f425e', 1, 'released/suspended', '', 'penstock-eb7630878ab934ecaeae', '00000000-0000-0000-0000-0000000006b1/1', '{"fingerprint":"7e8704a3b1bc39789ce1c83625716d2a","tables":[{"name":"suspended","memo":"{\"name\":\"suspended\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v"],"forms":["TEXT","TEXT"],"zones":"","rowsEstimated":60,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', '', NULL, 4, 1, 15, 0, 0, 156, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:33:03.585251', NULL);
INSERT INTO public.penstock_runs VALUES ('22610049cc26311aace4dfb842f4856d', 1, 'ac98093b88dc3ebfa7622ad059b6569e', 1, 'released/failed', '', 'penstock-ef5ad13f8a9e3e80a560', '00000000-0000-0000-0000-00000000016a/1', '{"fingerprint":"cd83dbeb05aa3d4d84f212d903fcad66","tables":[{"name":"failed","memo":"{\"name\":\"failed\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v"],"forms":["TEXT","TEXT"],"zones":"","rowsEstimated":60,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', '', NULL, 4, 3, 45, 0, 0, 486, 0, 0, 0, 'DirtyLimitExceeded', 'dirty rows exceed the limit of 0 (the last: CheckConstraint in column id). They are saved, and `penstock rejects` prints them; mend them or raise channel.errorLimit, then retry', 1, NULL, 0, '2027-01-01 08:32:38.100655', NULL);
INSERT INTO public.penstock_runs VALUES ('df8c7d79a13536f586bbac8c78cfeca2', 1, 'de6b811256083c39a93296779e283795', 1, 'released/succeeded', '', 'penstock-7c4ee21985ae360c8ceb', '00000000-0000-0000-0000-00000000007c/1', '{"fingerprint":"760eee00ea063c219ab25611c74623d4","tables":[{"name":"succeeded","memo":"{\"name\":\"succeeded\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v"],"forms":["TEXT","TEXT"],"zones":"","rowsEstimated":60,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', 'post-sequences', NULL, 4, 4, 60, 0, 0, 651, 0, 0, 0, NULL, NULL, 0, '00000000-0000-0000-0000-00000000007c', 1, '2027-01-01 08:32:36.674829', '2027-01-01 08:32:36.950773');
INSERT INTO public.penstock_runs VALUES ('dd9f21a95f9a30a9aacb6a9f52e4225a', 1, 'b5b0ce8988cf3b2f807decfbd33e61dd', 1, 'released/scheduled-20270101-0833', '2027-01-01T08:33:00Z', 'penstock-e73a4e6c8cb03adfabdc', '00000000-0000-0000-0000-000000000592/1', '{"fingerprint":"450b719e24b73627a71cde80a43cdc37","tables":[{"name":"scheduled","memo":"{\"name\":\"scheduled\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v"],"forms":["TEXT","TEXT"],"zones":"","rowsEstimated":61,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[{"id":"e73dda29c03d35e888e896493eed9b20","subject":"public.items","column":"id","value":"60"}],"fromMarks":false}],"limit":null,"note":""}', 'post-sequences', NULL, 4, 4, 60, 0, 0, 651, 0, 0, 0, NULL, NULL, 0, '00000000-0000-0000-0000-000000000592', 1, '2027-01-01 08:33:01.610787', '2027-01-01 08:33:01.906556');
INSERT INTO public.penstock_runs VALUES ('741f749a676537aaa068e1e5295d7f87', 1, '6b4fb5b53a6f3521b96aba6bf59a103f', 1, 'released/running', '', 'penstock-0d7a54ef89433eb7879c', '00000000-0000-0000-0000-00000000089b/1', '{"fingerprint":"f7b7ff07772a3a458d9738f30239c3fb","tables":[{"name":"running","memo":"{\"name\":\"running\",\"origins\":[{\"datastore\":\"from\",\"schema\":null,\"table\":null,\"only\":false}],\"override\":-1}","firstSlice":0,"slices":4,"stage":0,"columns":["id","v"],"forms":["TEXT","TEXT"],"zones":"","rowsEstimated":60,"references":[],"wasEmpty":true,"afterLoad":[],"marks":[],"fromMarks":false}],"limit":null,"note":""}', '', NULL, 4, 1, 15, 0, 0, 156, 0, 0, 0, NULL, NULL, 0, NULL, 0, '2027-01-01 08:33:11.823558', NULL);
INSERT INTO public.penstock_slices VALUES ('741f749a676537aaa068e1e5295d7f87', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["16"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('22610049cc26311aace4dfb842f4856d', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["46"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('22610049cc26311aace4dfb842f4856d', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["16"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('22610049cc26311aace4dfb842f4856d', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["16"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('22610049cc26311aace4dfb842f4856d', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":["46"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('1f38070c739c3ed1b72eb809d4d1e08e', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["16"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('1f38070c739c3ed1b72eb809d4d1e08e', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":["46"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('1f38070c739c3ed1b72eb809d4d1e08e', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["46"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('1f38070c739c3ed1b72eb809d4d1e08e', 0, '{"number":0,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":[],"to":["16"],"nulls":false},"extent":[],"loads":null}', 1);
INSERT INTO public.penstock_slices VALUES ('741f749a676537aaa068e1e5295d7f87', 1, '{"number":1,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["16"],"to":["31"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('741f749a676537aaa068e1e5295d7f87', 2, '{"number":2,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["31"],"to":["46"],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_slices VALUES ('741f749a676537aaa068e1e5295d7f87', 3, '{"number":3,"table":0,"datastore":"from","origin":"public.items","range":{"key":["id"],"order":"number","from":["46"],"to":[],"nulls":false},"extent":[],"loads":null}', 0);
INSERT INTO public.penstock_state VALUES ('372fa4ca3b833961a82578ec36138e71', 'e73dda29c03d35e888e896493eed9b20', 'public.items', 'id', '60', 'dd9f21a95f9a30a9aacb6a9f52e4225a');
INSERT INTO public.running VALUES (1, 'v1');
INSERT INTO public.running VALUES (2, 'v2');
INSERT INTO public.running VALUES (3, 'v3');
INSERT INTO public.running VALUES (4, 'v4');
INSERT INTO public.running VALUES (5, 'v5');
INSERT INTO public.running VALUES (6, 'v6');
INSERT INTO public.running VALUES (7, 'v7');
INSERT INTO public.running VALUES (8, 'v8');
INSERT INTO public.running VALUES (9, 'v9');
INSERT INTO public.running VALUES (10, 'v10');
INSERT INTO public.running VALUES (11, 'v11');
INSERT INTO public.running VALUES (12, 'v12');
INSERT INTO public.running VALUES (13, 'v13');
INSERT INTO public.running VALUES (14, 'v14');
INSERT INTO public.running VALUES (15, 'v15');
INSERT INTO public.scheduled VALUES (1, 'v1');
INSERT INTO public.scheduled VALUES (2, 'v2');
INSERT INTO public.scheduled VALUES (3, 'v3');
INSERT INTO public.scheduled VALUES (4, 'v4');
INSERT INTO public.scheduled VALUES (5, 'v5');
INSERT INTO public.scheduled VALUES (6, 'v6');
INSERT INTO public.scheduled VALUES (7, 'v7');
INSERT INTO public.scheduled VALUES (8, 'v8');
INSERT INTO public.scheduled VALUES (9, 'v9');
INSERT INTO public.scheduled VALUES (10, 'v10');
INSERT INTO public.scheduled VALUES (11, 'v11');
INSERT INTO public.scheduled VALUES (12, 'v12');
INSERT INTO public.scheduled VALUES (13, 'v13');
INSERT INTO public.scheduled VALUES (14, 'v14');
INSERT INTO public.scheduled VALUES (15, 'v15');
INSERT INTO public.scheduled VALUES (16, 'v16');
INSERT INTO public.scheduled VALUES (17, 'v17');
INSERT INTO public.scheduled VALUES (18, 'v18');
INSERT INTO public.scheduled VALUES (19, 'v19');
INSERT INTO public.scheduled VALUES (20, 'v20');
INSERT INTO public.scheduled VALUES (21, 'v21');
INSERT INTO public.scheduled VALUES (22, 'v22');
INSERT INTO public.scheduled VALUES (23, 'v23');
INSERT INTO public.scheduled VALUES (24, 'v24');
INSERT INTO public.scheduled VALUES (25, 'v25');
INSERT INTO public.scheduled VALUES (26, 'v26');
INSERT INTO public.scheduled VALUES (27, 'v27');
INSERT INTO public.scheduled VALUES (28, 'v28');
INSERT INTO public.scheduled VALUES (29, 'v29');
INSERT INTO public.scheduled VALUES (30, 'v30');
INSERT INTO public.scheduled VALUES (31, 'v31');
INSERT INTO public.scheduled VALUES (32, 'v32');
INSERT INTO public.scheduled VALUES (33, 'v33');
INSERT INTO public.scheduled VALUES (34, 'v34');
INSERT INTO public.scheduled VALUES (35, 'v35');
INSERT INTO public.scheduled VALUES (36, 'v36');
INSERT INTO public.scheduled VALUES (37, 'v37');
INSERT INTO public.scheduled VALUES (38, 'v38');
INSERT INTO public.scheduled VALUES (39, 'v39');
INSERT INTO public.scheduled VALUES (40, 'v40');
INSERT INTO public.scheduled VALUES (41, 'v41');
INSERT INTO public.scheduled VALUES (42, 'v42');
INSERT INTO public.scheduled VALUES (43, 'v43');
INSERT INTO public.scheduled VALUES (44, 'v44');
INSERT INTO public.scheduled VALUES (45, 'v45');
INSERT INTO public.scheduled VALUES (46, 'v46');
INSERT INTO public.scheduled VALUES (47, 'v47');
INSERT INTO public.scheduled VALUES (48, 'v48');
INSERT INTO public.scheduled VALUES (49, 'v49');
INSERT INTO public.scheduled VALUES (50, 'v50');
INSERT INTO public.scheduled VALUES (51, 'v51');
INSERT INTO public.scheduled VALUES (52, 'v52');
INSERT INTO public.scheduled VALUES (53, 'v53');
INSERT INTO public.scheduled VALUES (54, 'v54');
INSERT INTO public.scheduled VALUES (55, 'v55');
INSERT INTO public.scheduled VALUES (56, 'v56');
INSERT INTO public.scheduled VALUES (57, 'v57');
INSERT INTO public.scheduled VALUES (58, 'v58');
INSERT INTO public.scheduled VALUES (59, 'v59');
INSERT INTO public.scheduled VALUES (60, 'v60');
INSERT INTO public.succeeded VALUES (1, 'v1');
INSERT INTO public.succeeded VALUES (2, 'v2');
INSERT INTO public.succeeded VALUES (3, 'v3');
INSERT INTO public.succeeded VALUES (4, 'v4');
INSERT INTO public.succeeded VALUES (5, 'v5');
INSERT INTO public.succeeded VALUES (6, 'v6');
INSERT INTO public.succeeded VALUES (7, 'v7');
INSERT INTO public.succeeded VALUES (8, 'v8');
INSERT INTO public.succeeded VALUES (9, 'v9');
INSERT INTO public.succeeded VALUES (10, 'v10');
INSERT INTO public.succeeded VALUES (11, 'v11');
INSERT INTO public.succeeded VALUES (12, 'v12');
INSERT INTO public.succeeded VALUES (13, 'v13');
INSERT INTO public.succeeded VALUES (14, 'v14');
INSERT INTO public.succeeded VALUES (15, 'v15');
INSERT INTO public.succeeded VALUES (16, 'v16');
INSERT INTO public.succeeded VALUES (17, 'v17');
INSERT INTO public.succeeded VALUES (18, 'v18');
INSERT INTO public.succeeded VALUES (19, 'v19');
INSERT INTO public.succeeded VALUES (20, 'v20');
INSERT INTO public.succeeded VALUES (21, 'v21');
INSERT INTO public.succeeded VALUES (22, 'v22');
INSERT INTO public.succeeded VALUES (23, 'v23');
INSERT INTO public.succeeded VALUES (24, 'v24');
INSERT INTO public.succeeded VALUES (25, 'v25');
INSERT INTO public.succeeded VALUES (26, 'v26');
INSERT INTO public.succeeded VALUES (27, 'v27');
INSERT INTO public.succeeded VALUES (28, 'v28');
INSERT INTO public.succeeded VALUES (29, 'v29');
INSERT INTO public.succeeded VALUES (30, 'v30');
INSERT INTO public.succeeded VALUES (31, 'v31');
INSERT INTO public.succeeded VALUES (32, 'v32');
INSERT INTO public.succeeded VALUES (33, 'v33');
INSERT INTO public.succeeded VALUES (34, 'v34');
INSERT INTO public.succeeded VALUES (35, 'v35');
INSERT INTO public.succeeded VALUES (36, 'v36');
INSERT INTO public.succeeded VALUES (37, 'v37');
INSERT INTO public.succeeded VALUES (38, 'v38');
INSERT INTO public.succeeded VALUES (39, 'v39');
INSERT INTO public.succeeded VALUES (40, 'v40');
INSERT INTO public.succeeded VALUES (41, 'v41');
INSERT INTO public.succeeded VALUES (42, 'v42');
INSERT INTO public.succeeded VALUES (43, 'v43');
INSERT INTO public.succeeded VALUES (44, 'v44');
INSERT INTO public.succeeded VALUES (45, 'v45');
INSERT INTO public.succeeded VALUES (46, 'v46');
INSERT INTO public.succeeded VALUES (47, 'v47');
INSERT INTO public.succeeded VALUES (48, 'v48');
INSERT INTO public.succeeded VALUES (49, 'v49');
INSERT INTO public.succeeded VALUES (50, 'v50');
INSERT INTO public.succeeded VALUES (51, 'v51');
INSERT INTO public.succeeded VALUES (52, 'v52');
INSERT INTO public.succeeded VALUES (53, 'v53');
INSERT INTO public.succeeded VALUES (54, 'v54');
INSERT INTO public.succeeded VALUES (55, 'v55');
INSERT INTO public.succeeded VALUES (56, 'v56');
INSERT INTO public.succeeded VALUES (57, 'v57');
INSERT INTO public.succeeded VALUES (58, 'v58');
INSERT INTO public.succeeded VALUES (59, 'v59');
INSERT INTO public.succeeded VALUES (60, 'v60');
INSERT INTO public.suspended VALUES (1, 'v1');
INSERT INTO public.suspended VALUES (2, 'v2');
INSERT INTO public.suspended VALUES (3, 'v3');
INSERT INTO public.suspended VALUES (4, 'v4');
INSERT INTO public.suspended VALUES (5, 'v5');
INSERT INTO public.suspended VALUES (6, 'v6');
INSERT INTO public.suspended VALUES (7, 'v7');
INSERT INTO public.suspended VALUES (8, 'v8');
INSERT INTO public.suspended VALUES (9, 'v9');
INSERT INTO public.suspended VALUES (10, 'v10');
INSERT INTO public.suspended VALUES (11, 'v11');
INSERT INTO public.suspended VALUES (12, 'v12');
INSERT INTO public.suspended VALUES (13, 'v13');
INSERT INTO public.suspended VALUES (14, 'v14');
INSERT INTO public.suspended VALUES (15, 'v15');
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
ALTER TABLE ONLY public.scheduled
    ADD CONSTRAINT scheduled_pkey PRIMARY KEY (id);
