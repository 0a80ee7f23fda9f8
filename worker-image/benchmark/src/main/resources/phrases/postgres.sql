-- bytes of hex
decode({0}, 'hex')

-- checksum table
SELECT sum(hash_record_extended(t, 0)) FROM {0} t

-- long bytes
bytea

-- long digest
encode(sha512(concat(n, '-{0}')::bytea), 'hex')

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
