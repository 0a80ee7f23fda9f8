-- bytes of hex
unhex({0})

-- checksum table
CHECKSUM TABLE {0}

-- long bytes
longblob

-- long digest
sha2(concat(n, '-{0}'), 512)

-- short digest
left(sha2(concat({0}), 256), 32)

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

-- transactions
BEGIN NOT ATOMIC DECLARE i bigint DEFAULT {0}; WHILE i <= {1} DO START TRANSACTION; {2} COMMIT; SET i = i + 1; END WHILE; END

-- offer the log
FLUSH BINARY LOGS

-- log position
SHOW MASTER STATUS

-- replicate
CHANGE MASTER TO MASTER_HOST = '{0}', MASTER_PORT = {1}, MASTER_USER = '{2}', MASTER_PASSWORD = '{3}', MASTER_USE_GTID = no,
  MASTER_LOG_FILE = '{5}', MASTER_LOG_POS = {6};
START SLAVE

-- stop replicating
STOP SLAVE

-- long integer
SIGNED
