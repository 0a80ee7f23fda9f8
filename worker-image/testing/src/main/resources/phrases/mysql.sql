-- a key with a trailing space

-- admin database

-- all rights on the schema
ALL ON *

-- analyze
ANALYZE TABLE {0}

-- as text
CAST({0} AS char)

-- assign
SET

-- backslash
\\

-- begin as the stronger party
START TRANSACTION; INSERT INTO ballast SELECT seq FROM seq_1_to_20000

-- begin at one moment
START TRANSACTION WITH CONSISTENT SNAPSHOT

-- body of a function that writes
DETERMINISTIC BEGIN INSERT INTO log VALUES (1); RETURN 1; END

-- boolean
tinyint

-- bytes
blob

-- cancel
KILL QUERY {0}

-- cascade

-- case-blind unique email
ALTER TABLE b MODIFY email varchar(9) COLLATE utf8mb4_general_ci UNIQUE

-- case-sensitive text
varchar(9) COLLATE utf8mb4_bin

-- connection limit
WITH MAX_USER_CONNECTIONS

-- count indexes of b
SELECT count(DISTINCT INDEX_NAME) FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'b'

-- count other sessions
SELECT count(*) FROM information_schema.PROCESSLIST WHERE db = DATABASE() AND id <> CONNECTION_ID()

-- create user
CREATE USER {0} IDENTIFIED BY 'limited'

-- current schema
DATABASE()

-- deferred
)

-- delete one a
DELETE FROM t WHERE BINARY v = 'a' LIMIT 1

-- digest
sha2({0}, 256)

-- do nothing
DO 1

-- earliest date
'0000-00-00'

-- end sessions

-- exact timestamp
datetime(6)

-- expression that quotes a value
failing(v)

-- function that quotes a value
CREATE FUNCTION failing(v text) RETURNS text DETERMINISTIC BEGIN SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1146, MESSAGE_TEXT = v; RETURN v; END

-- give up transactions
ALTER TABLE {0} ENGINE=MyISAM

-- hex of raw
lower(hex(raw))

-- identity
AUTO_INCREMENT

-- index outside a transaction
CREATE INDEX by_id ON b (id)

-- indexes of b
SELECT index_name, non_unique, GROUP_CONCAT(column_name, collation ORDER BY seq_in_index) FROM information_schema.statistics WHERE table_schema = database() AND table_name = 'b' GROUP BY 1, 2 ORDER BY 1

-- indexes of killed_created
SHOW INDEX FROM killed_created

-- insert new keys
INSERT IGNORE

-- is filled
{0} IS NOT NULL

-- Item
Item

-- itemId
itemId

-- jdbc options
?useSSL=false

-- jdbc scheme
mysql

-- json
json

-- key types of its own
bigint unsigned; datetime(6); timestamp(6); year; varbinary(5); varchar(6) collate utf8mb4_bin; varchar(6) collate utf8mb4_unicode_ci; tinyint + enum('z','a') + int

-- listed types

-- log whole rows

-- long aggregate
group_concat(repeat('x', 999))

-- long text
longtext

-- maintain b
ANALYZE TABLE b

-- most columns
1017

-- now in UTC
UTC_TIMESTAMP(6)

-- nth date
DATE '2024-01-01' + INTERVAL n DAY

-- number of a digest
CAST(conv(substr({0}, 1, 12), 16, 10) AS UNSIGNED)

-- numbered bigint
bigint unsigned AUTO_INCREMENT

-- numbered int
int AUTO_INCREMENT

-- odd name
`a``b?`

-- on table

-- only exportable text
WHERE NOT hex(c{0}) <=> '6181'

-- only new keys

-- overriding identity

-- partitioned table
CREATE TABLE b (id bigint PRIMARY KEY, v text) PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (100), PARTITION high VALUES LESS THAN (200))

-- primary key of a
PRIMARY KEY

-- quote
`

-- raise
SIGNAL SQLSTATE '45000'

-- raise with the value
SET @v = concat('no ', new.v); SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = {1}, MESSAGE_TEXT = @v

-- retype
ALTER TABLE {0} MODIFY {1} {2}

-- revoke temporary tables

-- revoke what everyone has

-- right to temporary tables
CREATE TEMPORARY TABLES ON *

-- rights for the ledger
ALL ON {0}.*

-- rights without TRIGGER
SELECT, INSERT, UPDATE, DELETE, CREATE ON *

-- row version
v

-- rows of the table without transactions
SELECT 1 FROM dual WHERE 1 = 0

-- rows scanned
SELECT CAST(sum(VARIABLE_VALUE) AS SIGNED) FROM performance_schema.global_status WHERE VARIABLE_NAME IN ('Handler_read_next', 'Handler_read_prev', 'Handler_read_rnd_next')

-- series
{1}

-- set a variable
SET @note = 'set'

-- set up the session
SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO', sql_select_limit = 18446744073709551615, default_storage_engine = InnoDB

-- shown
.*(binary|blob|geometry|vector).* -> HEX({0})
bit.* -> BIN({0} + 0)
float -> {0} * 1e0

-- sleep
DO SLEEP({0})

-- spoil the session
SET sql_mode = 'NO_BACKSLASH_ESCAPES', sql_select_limit = 0

-- staging schema
{0}

-- stamp and bytes
datetime DEFAULT now() ON UPDATE now(), raw blob

-- stamped on update
ON UPDATE CURRENT_TIMESTAMP

-- start of bytes
x'

-- statement that commits by itself
ALTER TABLE audit ADD m int

-- statement that quotes a value
INSERT INTO b (id) SELECT v FROM b

-- table with a case-insensitive key
CREATE TABLE b (k varchar(5) COLLATE utf8mb4_general_ci PRIMARY KEY, v int)

-- table with an enum key
CREATE TABLE a (k enum('z', 'a', 'm'), id bigint, f float, PRIMARY KEY (k, id))

-- table without transactions
CREATE TABLE b (id int, v text) ENGINE=MyISAM

-- text in a cast
char

-- the variable
@note

-- transactional table
ENGINE=InnoDB

-- trigger
CREATE TRIGGER hook {0} ON {1} FOR EACH ROW BEGIN {2}; END

-- trigger that logs
CREATE TRIGGER noted AFTER INSERT ON b FOR EACH ROW INSERT INTO log VALUES (new.id)

-- trigger that refuses a row
CREATE TRIGGER picky BEFORE INSERT ON b FOR EACH ROW IF new.n = 666 THEN SIGNAL SQLSTATE '45000'; END IF

-- true after sleeping
SLEEP({0}) = 0

-- truncate the family
[SET foreign_key_checks = 0, TRUNCATE people, TRUNCATE orders, TRUNCATE items]

-- type of its own
year

-- types for the log
tinyint; smallint; int; bigint; bigint unsigned; decimal(65,30); decimal(9,0); decimal(18,9); decimal(5,5); float; double precision; year; date;
datetime; datetime(1); datetime(4); datetime(6); timestamp(2) NULL; timestamp(6) NULL; time; time(1); time(3); time(5); time(6);
text collate utf8mb4_bin; varchar(9) collate utf8mb4_bin; char(90) collate utf8mb4_bin; varchar(9) collate utf16_bin; blob; varbinary(300); bit(1); bit(13); bit(64); enum('z','a')

-- types with values of their own
(date|timestamp|json|text|varchar|char).*

-- unicode table
CHARSET utf8mb4

-- url
jdbc:mysql://{0}:{1}/{2}?allowMultiQueries=true&characterEncoding=UTF-8&characterSetResults=UTF-8&tinyInt1isBit=false&jdbcCompliantTruncation=false

-- values for the log
CREATE TABLE a (id int PRIMARY KEY, u int unsigned, m mediumint, e enum('a','b?','🚀') CHARSET utf8mb4, s set('x','y','🚀','z') CHARSET utf8mb4,
  l varchar(9) CHARSET latin1, g varchar(9) CHARSET gbk, j varchar(9) CHARSET ujis, t time(1), y year, d date, b binary(4), at timestamp NULL,
  f double, p point, doc json);
INSERT INTO a VALUES
  (1, 4294967295, -8388608, '🚀', 'x,🚀,z', 'é€', '中文\\', 'ｱ丂', '-01:00:00.5', 0, '2024-00-15', x'61000000', '0000-00-00', 1e15, POINT(1, 2), '{"b": [1, -70000, 5000000000, 18446744073709551615, 1.0, 1e20, true, null], "a": "\\"é\\n\\u0001"}'),
  (2, 0, 8388607, 'b?', '', x'81', '', '', '-00:00:00.1', 2155, '0000-00-00', '', '2038-01-19 03:14:07', 1234567890123456.7, NULL, JSON_ARRAY(1.50, DATE '2020-01-02', TIME '-01:02:03.5', CAST('2020-01-02 03:04:05.6' AS DATETIME(1)), CAST(REPEAT('x', 99) AS BINARY))),
  (3, 0, 0, 'a', 'y', '', '', '', '838:59:59', 1901, '9999-12-31', x'00000001', '1970-01-01 00:00:01', 1e-15, NULL, JSON_OBJECT('big', REPEAT('x', 70000), 'n', 70000, 'in', JSON_ARRAY(JSON_OBJECT(), JSON_ARRAY()))),
  (4, 0, 0, 'a', 'y', '', '', '', '0', 0, NULL, NULL, NULL, 5e-324, NULL, '7')

-- waiting writers
SELECT id FROM information_schema.PROCESSLIST WHERE db = DATABASE() AND time >= 1 AND info RLIKE '^(LOAD DATA|INSERT INTO .*`b`)'

-- zoned timestamp
timestamp NULL

-- zoneless timestamp
datetime

-- rights to create and insert
SELECT, INSERT, CREATE ON *

-- forbid temporary tables
