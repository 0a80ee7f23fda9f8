-- bytes of hex
unhex({0})

-- checksum table
CHECKSUM TABLE {0}

-- long bytes
longblob

-- long digest
sha2(concat(n, '-{0}'), 512)

-- order days
INTERVAL n % 730 DAY

-- order delay
INTERVAL n * 13 SECOND + INTERVAL n * 7907 % 1000000 MICROSECOND

-- order score
n * 15485863 % 1000003 / 1000003e0

-- order status
elt(1 + n % 5, 'new','paid','shipped','delivered','cancelled')

-- retype status
MODIFY status

-- settle
ANALYZE TABLE

-- client
mariadb --no-defaults --quick -BN --local-infile --default-character-set=utf8mb4 -h {0} -P {1} -u {2} {3} -e
