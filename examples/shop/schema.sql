-- A small shop for MariaDB, with made-up rows: mariadb --default-character-set=utf8mb4 shop < schema.sql
-- Stores and staff refer to each other, and categories and staff to themselves.
ALTER DATABASE CHARACTER SET utf8mb4;

CREATE TABLE countries (code char(2) PRIMARY KEY, name varchar(60) NOT NULL UNIQUE, vat decimal(4,2) NOT NULL DEFAULT 0);
CREATE TABLE addresses (id int unsigned AUTO_INCREMENT PRIMARY KEY, country char(2) NOT NULL, street varchar(120) NOT NULL,
  latitude double, longitude float, FOREIGN KEY (country) REFERENCES countries (code));
CREATE TABLE stores (id smallint unsigned AUTO_INCREMENT PRIMARY KEY, address_id int unsigned NOT NULL, manager_id int,
  opened year, hours time, flags bit(10), FOREIGN KEY (address_id) REFERENCES addresses (id));
CREATE TABLE staff (id int AUTO_INCREMENT PRIMARY KEY, store_id smallint unsigned NOT NULL, boss_id int, name varchar(80) NOT NULL,
  active tinyint(1) NOT NULL, photo blob, FOREIGN KEY (store_id) REFERENCES stores (id), FOREIGN KEY (boss_id) REFERENCES staff (id));
ALTER TABLE stores ADD FOREIGN KEY (manager_id) REFERENCES staff (id);
CREATE TABLE customers (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, address_id int unsigned, email varchar(120) NOT NULL UNIQUE,
  born date, tier enum('basic', 'silver', 'gold') NOT NULL, created_at timestamp(6) NOT NULL DEFAULT current_timestamp(6),
  FOREIGN KEY (address_id) REFERENCES addresses (id));
CREATE TABLE categories (id mediumint PRIMARY KEY, parent_id mediumint, name varchar(60) NOT NULL,
  FOREIGN KEY (parent_id) REFERENCES categories (id));
CREATE TABLE suppliers (id uuid PRIMARY KEY, name varchar(80) NOT NULL, last_seen_from inet6);
CREATE TABLE products (id int AUTO_INCREMENT PRIMARY KEY, category_id mediumint NOT NULL, sku varchar(20) NOT NULL UNIQUE,
  barcode bigint unsigned, price decimal(10,2) NOT NULL CHECK (price >= 0), tags set('new', 'sale', 'eco'), attributes json,
  description mediumtext, FULLTEXT (description), FOREIGN KEY (category_id) REFERENCES categories (id));
CREATE TABLE product_suppliers (product_id int, supplier_id uuid, cost decimal(12,4), PRIMARY KEY (product_id, supplier_id),
  FOREIGN KEY (product_id) REFERENCES products (id), FOREIGN KEY (supplier_id) REFERENCES suppliers (id));
CREATE TABLE stock (store_id smallint unsigned, product_id int, quantity int NOT NULL, PRIMARY KEY (store_id, product_id),
  FOREIGN KEY (store_id) REFERENCES stores (id), FOREIGN KEY (product_id) REFERENCES products (id));
CREATE TABLE coupons (code varchar(16) COLLATE utf8mb4_bin PRIMARY KEY, percent tinyint unsigned NOT NULL, secret binary(16));
CREATE TABLE orders (id bigint AUTO_INCREMENT PRIMARY KEY, customer_id bigint unsigned NOT NULL, placed_at datetime(6) NOT NULL,
  status enum('new', 'paid', 'shipped') NOT NULL, note text, INDEX (placed_at), FOREIGN KEY (customer_id) REFERENCES customers (id));
CREATE TABLE order_lines (order_id bigint, line tinyint unsigned, product_id int NOT NULL, quantity smallint NOT NULL,
  price decimal(10,2) NOT NULL, total decimal(14,2) AS (quantity * price) STORED, PRIMARY KEY (order_id, line),
  FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE, FOREIGN KEY (product_id) REFERENCES products (id));
CREATE TABLE payments (id bigint AUTO_INCREMENT PRIMARY KEY, order_id bigint NOT NULL, amount decimal(14,2) NOT NULL, token varbinary(32),
  FOREIGN KEY (order_id) REFERENCES orders (id));
CREATE TABLE `Reviews` (id int AUTO_INCREMENT PRIMARY KEY, product_id int NOT NULL, `order` bigint, stars tinyint NOT NULL, body text,
  FOREIGN KEY (product_id) REFERENCES products (id));
CREATE TABLE audit_log (at datetime(3) NOT NULL, who varchar(40), what longtext);
CREATE VIEW order_totals AS SELECT order_id, sum(total) AS total FROM order_lines GROUP BY order_id;

INSERT INTO countries VALUES ('DE', 'Deutschland', 19), ('CN', '中国', 13), ('US', 'United States', 0);
INSERT INTO addresses SELECT seq, elt(1 + seq % 3, 'DE', 'CN', 'US'), concat('Hauptstraße ', seq), 48 + seq / 7e3, 11 + seq / 3e3 FROM seq_1_to_500;
INSERT INTO stores SELECT seq, seq, NULL, 2000 + seq, sec_to_time(133800 * seq), 4 + seq FROM seq_1_to_5;
INSERT INTO staff SELECT seq, 1 + seq % 5, nullif(seq DIV 4, 0), concat('Clerk ', seq), seq % 2, unhex(sha2(seq, 256)) FROM seq_1_to_40;
UPDATE stores SET manager_id = id * 5;
INSERT INTO customers SELECT seq, nullif(seq % 501, 0), concat('customer', seq, '@example.com'), '1950-01-01' + INTERVAL seq * 7 DAY,
  1 + seq % 3, '2024-01-01' + INTERVAL seq * 1000003 MICROSECOND FROM seq_1_to_2000;
INSERT INTO categories SELECT seq, nullif(seq DIV 3, 0), concat('Category ', seq) FROM seq_1_to_30;
INSERT INTO suppliers SELECT concat('00000000-0000-4000-8000-', lpad(seq, 12, '0')), concat('Supplier ', seq), concat('2001:db8::', seq) FROM seq_1_to_20;
INSERT INTO products SELECT seq, 1 + seq % 30, concat('SKU-', seq), 18446744073709551615 - seq, seq * 0.37, (seq + 1) % 8,
  json_object('size', seq % 9, 'label', 'größe 大'), repeat('A fine thing.\n', seq % 20) FROM seq_1_to_300;
INSERT INTO product_suppliers SELECT p.id, s.id, p.price * 0.6123 FROM products p, suppliers s WHERE crc32(concat(p.id, s.id)) % 7 = 0;
INSERT INTO stock SELECT s.id, p.id, p.id * 7 % 50 FROM stores s, products p;
INSERT INTO coupons VALUES ('SPRING', 10, unhex(repeat('00ff', 8))), ('spring', 200, NULL);
INSERT INTO orders SELECT seq, 1 + seq % 2000, '2025-01-01' + INTERVAL seq * 600000007 MICROSECOND, 1 + seq % 3,
  elt(1 + seq % 4, NULL, '', 'leave at the door 🚪', 'tab\there') FROM seq_1_to_8000;
INSERT INTO order_lines (order_id, line, product_id, quantity, price)
  SELECT o.id, l.seq, 1 + (o.id * l.seq) % 300, l.seq, 1 + o.id % 997 / 10 FROM orders o, seq_1_to_3 l;
INSERT INTO payments SELECT order_id, order_id, total, unhex(sha2(order_id, 256)) FROM order_totals;
INSERT INTO `Reviews` SELECT seq, 1 + seq % 300, seq, 1 + seq % 5, concat('"Good", says no. ', seq) FROM seq_1_to_900;
INSERT INTO audit_log SELECT '2025-06-01' + INTERVAL seq DIV 2 SECOND, 'system', 'checked' FROM seq_1_to_100;
