-- bytes of hex
decode({0}, 'hex')

-- checksum table
SELECT sum(hash_record_extended(t, 0)) FROM {0} t

-- long bytes
bytea

-- long digest
encode(sha512(concat(n, '-{0}')::bytea), 'hex')

-- short digest
left(encode(sha256(concat({0})::bytea), 'hex'), 32)

-- order days
(n % 730)::int

-- order delay
n * 13 * interval '1 second' + n * 7907 % 1000000 * interval '1 microsecond'

-- order score
(n * 15485863 % 1000003)::float8 / 1000003

-- order status
(ARRAY['new','paid','shipped','delivered','cancelled'])[1 + n % 5]

-- retype status
ALTER status TYPE

-- settle
VACUUM (FREEZE, ANALYZE)

-- client
psql -Xq -h {0} -p {1} -U {2} {3} -c

-- transactions
DO $$ BEGIN FOR i IN {0}..{1} LOOP {2} COMMIT; END LOOP; END $$

-- offer the log
CREATE PUBLICATION benchmark FOR TABLE {0};
SELECT pg_create_logical_replication_slot('benchmark', 'pgoutput')

-- log position
SELECT pg_current_wal_lsn(), 0

-- replicate
CREATE SUBSCRIPTION benchmark CONNECTION 'host={0} port={1} user={2} password={3} dbname={4}' PUBLICATION benchmark
  WITH (create_slot = false, copy_data = false)

-- stop replicating
DROP SUBSCRIPTION benchmark

-- long integer
bigint
