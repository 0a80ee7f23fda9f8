-- The same application as MySQL's users write it.
CREATE TABLE customers (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, email varchar(200) NOT NULL, given varchar(20) NOT NULL DEFAULT 'it''s',
  family varchar(20) DEFAULT '', whole varchar(50) AS (concat(given, ' ', family)) VIRTUAL, active tinyint(1) NOT NULL DEFAULT 1,
  tier enum('basic', 'gold') DEFAULT 'basic', since date DEFAULT '2020-02-29', favourite int,
  made timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP, UNIQUE KEY email (email(50)), FULLTEXT KEY by_lower (email));
CREATE TABLE orders (id int AUTO_INCREMENT PRIMARY KEY, customer bigint unsigned NOT NULL, state enum('new', 'paid') NOT NULL,
  discount decimal(5,2) DEFAULT -1.5 CHECK (discount <= 0 OR discount IS NULL),
  touched datetime NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, KEY open_orders (customer, touched),
  CONSTRAINT halves CHECK (abs(discount) / 2 >= 0), FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE) COMMENT 'what was ordered';
ALTER TABLE customers ADD FOREIGN KEY (favourite) REFERENCES orders (id) ON DELETE SET NULL;
CREATE TABLE items (ord int, n int, qty int DEFAULT 1 CHECK (qty BETWEEN 1 AND 99), price decimal(8,2) NOT NULL DEFAULT 2.5,
  total decimal(12,2) AS (qty * price) STORED, PRIMARY KEY (ord, n), FOREIGN KEY (ord) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE);
CREATE VIEW big AS SELECT * FROM orders;
INSERT INTO customers (email) VALUES ('a@x'), ('b@x');
ALTER TABLE customers AUTO_INCREMENT = 5000;
