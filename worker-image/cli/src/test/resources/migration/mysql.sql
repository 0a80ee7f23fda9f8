-- What only MySQL and MariaDB have, for a copy into the same product.
CREATE TABLE Staff (
  id int unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
  email varchar(80) CHARACTER SET latin1 NOT NULL COMMENT 'it''s DEFAULT, (or not',
  bio text,
  boss int unsigned,
  shop smallint,
  tags set('a','b') DEFAULT 'a,b',
  born datetime NOT NULL DEFAULT '0000-00-00 00:00:00',
  seen timestamp(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  secret int INVISIBLE,
  domain varchar(80) AS (substring_index(email, '@', -1)) VIRTUAL,
  UNIQUE KEY one_email (email(20)),
  KEY by_bio (bio(10), seen DESC) COMMENT 'recent',
  KEY by_domain (domain),
  FULLTEXT KEY words (bio),
  CONSTRAINT reports_to FOREIGN KEY (boss) REFERENCES Staff (id) ON DELETE SET NULL,
  CONSTRAINT has_at CHECK (email LIKE '%@%')
) AUTO_INCREMENT=5000 ROW_FORMAT=DYNAMIC COLLATE=utf8mb4_unicode_ci COMMENT='who works, here';
CREATE TABLE shop (
  code char(3) PRIMARY KEY,
  id smallint NOT NULL AUTO_INCREMENT UNIQUE,
  manager int unsigned,
  place point NOT NULL,
  doc json,
  flags bit(4) DEFAULT b'0101',
  token varchar(40) DEFAULT (uuid()),
  SPATIAL KEY near (place),
  CONSTRAINT managed_by FOREIGN KEY (manager) REFERENCES Staff (id) ON UPDATE CASCADE
);
ALTER TABLE Staff ADD CONSTRAINT works_at FOREIGN KEY (shop) REFERENCES shop (id) ON DELETE CASCADE;
CREATE TABLE sale (id int, day date, PRIMARY KEY (id, day))
  PARTITION BY RANGE COLUMNS (day) (PARTITION old VALUES LESS THAN ('2026-01-01'), PARTITION rest VALUES LESS THAN (MAXVALUE));
INSERT INTO Staff (id, email, bio) VALUES (1, 'a@x', 'one'), (2, 'b@y', NULL);
INSERT INTO shop (code, manager, place, doc) VALUES ('one', 1, point(1, 2), '{"a": 1}');
UPDATE Staff SET shop = 1, boss = 1;
INSERT INTO sale VALUES (1, '2025-12-31'), (2, '2026-01-01');
