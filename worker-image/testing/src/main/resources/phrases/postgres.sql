-- a key with a trailing space
, ('a ')

-- admin database
postgres

-- all rights on the schema
ALL ON SCHEMA public

-- analyze
ANALYZE {0}

-- as text
CAST({0} AS text)

-- assign

-- backslash
\

-- begin as the stronger party
SET deadlock_timeout = '1min'; BEGIN

-- begin at one moment
BEGIN ISOLATION LEVEL REPEATABLE READ

-- body of a function that writes
LANGUAGE sql AS 'INSERT INTO log VALUES (1) RETURNING 1'

-- boolean
boolean

-- bytes
bytea

-- cancel
SELECT pg_cancel_backend({0})

-- cascade
CASCADE

-- case-blind unique email
CREATE UNIQUE INDEX ON b (lower(email))

-- case-sensitive text
text

-- connection limit
CONNECTION LIMIT

-- count indexes of b
SELECT count(*) FROM pg_indexes WHERE tablename = 'b'

-- count other sessions
SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'

-- create user
CREATE USER {0} PASSWORD 'limited'

-- current schema
'public'

-- deferred
DEFERRABLE INITIALLY DEFERRED)

-- delete one a
DELETE FROM t WHERE ctid = (SELECT min(ctid) FROM t WHERE v = 'a')

-- digest
encode(sha256(convert_to({0}, 'UTF8')), 'hex')

-- do nothing
PERFORM 1

-- earliest date
'-infinity'

-- end sessions
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{0}'

-- exact timestamp
timestamptz

-- expression that quotes a value
v::regclass::text

-- function that quotes a value

-- give up transactions

-- hex of raw
encode(raw, 'hex')

-- identity
GENERATED ALWAYS AS IDENTITY

-- index outside a transaction
CREATE INDEX CONCURRENTLY by_id ON b (id)

-- indexes of b
SELECT indexdef FROM pg_indexes WHERE tablename = 'b' ORDER BY 1

-- indexes of killed_created
SELECT indexname FROM pg_indexes WHERE tablename = 'killed_created'

-- insert new keys
INSERT

-- is filled
num_nonnulls({0}) = 1

-- Item
"Item"

-- itemId
"itemId"

-- jdbc options

-- jdbc scheme
postgresql

-- json
jsonb

-- key types of its own
timestamptz; uuid; bytea; interval; real; boolean + int

-- listed types
CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE DOMAIN price AS numeric(5,2) CONSTRAINT positive CHECK (VALUE > 0);
CREATE TYPE pair AS (n numeric, t text); CREATE TYPE narrow_pair AS (n numeric(3,1), t text);
CREATE EXTENSION citext; CREATE EXTENSION hstore

-- log whole rows
ALTER TABLE {0} REPLICA IDENTITY FULL

-- long aggregate
string_agg(repeat('x', 999), ',')

-- long text
text

-- maintain b
VACUUM b

-- most columns
1600

-- now in UTC
clock_timestamp() AT TIME ZONE 'UTC'

-- nth date
date '2024-01-01' + n::int

-- number of a digest
('x' || substr({0}, 1, 12))::bit(48)::bigint

-- numbered bigint
bigserial

-- numbered int
serial

-- odd name
"a""b?"

-- on table
ON {0}

-- only exportable text

-- only new keys
ON CONFLICT DO NOTHING

-- overriding identity
OVERRIDING SYSTEM VALUE

-- partitioned table
CREATE SCHEMA staging; CREATE TABLE staging.b (id bigint PRIMARY KEY, v text) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF staging.b FOR VALUES FROM (0) TO (100); CREATE TABLE high PARTITION OF staging.b FOR VALUES FROM (100) TO (200)

-- primary key of a
CONSTRAINT a_pkey

-- quote
"

-- raise
RAISE 'no'

-- raise with the value
RAISE 'no %', new.v USING ERRCODE = '{0}'

-- retype
ALTER TABLE {0} ALTER {1} TYPE {2}

-- revoke temporary tables
REVOKE TEMPORARY ON DATABASE {0} FROM PUBLIC

-- revoke what everyone has
REVOKE CREATE ON SCHEMA public FROM PUBLIC

-- right to temporary tables
TEMPORARY ON DATABASE {0}

-- rights for the ledger
CREATE ON SCHEMA public

-- rights without TRIGGER
CREATE ON SCHEMA public

-- row version
ctid

-- rows of the table without transactions
SELECT 1, 'x'

-- rows scanned
SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname = 'a') FROM pg_stat_user_tables WHERE relname = 'a'

-- series
generate_series(1::bigint, {0}) AS series (n)

-- set a variable
SET my.note = 'set'

-- set up the session
SET TimeZone = 'UTC'; SET IntervalStyle = postgres; SET extra_float_digits = 3; SET bytea_output = hex; SET DateStyle = 'ISO, MDY'

-- shown

-- sleep
SELECT pg_sleep({0})

-- spoil the session
SET search_path = nowhere

-- staging schema
staging

-- stamp and bytes
timestamp DEFAULT now(), raw bytea

-- stamped on update

-- start of bytes
'\x

-- statement that commits by itself
VACUUM b

-- statement that quotes a value
SELECT v::regclass FROM b

-- table with a case-insensitive key
CREATE EXTENSION citext; CREATE TABLE b (k citext PRIMARY KEY, v int)

-- table with an enum key
CREATE TYPE k AS ENUM ('z', 'a', 'm'); CREATE TABLE a (k k, id bigint, f real, PRIMARY KEY (k, id))

-- table without transactions
CREATE VIEW b AS SELECT 1 AS id, 'x' AS v

-- text in a cast
varchar

-- the variable
current_setting('my.note')

-- transactional table

-- trigger
CREATE FUNCTION hook_{1}() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {2}; RETURN coalesce(new, old); END$$; CREATE TRIGGER hook {0} ON {1} FOR EACH ROW EXECUTE FUNCTION hook_{1}()

-- trigger that logs
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO log VALUES (new.id); RETURN new; END'; CREATE TRIGGER noted AFTER INSERT ON b FOR EACH ROW EXECUTE FUNCTION note()

-- trigger that refuses a row
CREATE FUNCTION drop_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'; CREATE TRIGGER picky BEFORE INSERT ON b FOR EACH ROW WHEN (new.n = 666) EXECUTE FUNCTION drop_row()

-- true after sleeping
pg_sleep({0}) IS NOT NULL

-- truncate the family
['TRUNCATE people, orders, items']

-- type of its own
jsonb

-- types for the log
boolean; smallint; int; bigint; decimal(30,9); real; double precision; date; timestamp(6); timestamptz(3); time(6); interval;
text; varchar(9); char(9); bytea; bit(13); uuid; jsonb

-- types with values of their own
(numeric|float|real|double|date|timestamp|json).*

-- unicode table

-- url
jdbc:postgresql://{0}:{1}/{2}?prepareThreshold=0

-- values for the log
CREATE TABLE a (id int PRIMARY KEY, f float8, d date, m money, i interval, raw bytea, list text[]);
INSERT INTO a VALUES (1, 0.1::float8 + 0.2::float8, '2024-02-03', -1234567.5, '1 month -2 days', '\x005c', ARRAY['a b', NULL, E'\t']),
  (2, 'NaN', '0044-03-15 BC', 0.05, '0', '', '{}')

-- waiting writers
SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'

-- zoned timestamp
timestamptz

-- zoneless timestamp
timestamp

-- rights to create and insert
ALL ON SCHEMA public

-- forbid temporary tables
REVOKE TEMPORARY ON DATABASE {0} FROM PUBLIC
