-- What only PostgreSQL has, for a copy into PostgreSQL.
CREATE SCHEMA sales;
CREATE SCHEMA "H R";
CREATE EXTENSION citext;
CREATE EXTENSION btree_gist;
CREATE EXTENSION pg_trgm;
CREATE TYPE sales.mood AS ENUM ('sad', 'it''s ok', 'glad');
COMMENT ON TYPE sales.mood IS 'how it feels';
CREATE DOMAIN sales.price AS numeric(8,2) DEFAULT 1 NOT NULL CONSTRAINT positive CHECK (VALUE > 0);
CREATE DOMAIN sales.good_mood AS sales.mood CHECK (VALUE <> 'sad');
CREATE TYPE "H R".address AS (street text, mood sales.mood);
CREATE TYPE sales.span AS RANGE (subtype = float8, subtype_diff = float8mi);
CREATE SEQUENCE sales.tickets START 100 INCREMENT 5;

CREATE TABLE "H R"."Staff" (
  "Id" int GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 2) PRIMARY KEY,
  email citext NOT NULL CONSTRAINT one_email UNIQUE,
  name text COLLATE "C",
  home "H R".address,
  boss int REFERENCES "H R"."Staff" ON DELETE SET NULL,
  shop int,
  ticket int DEFAULT nextval('sales.tickets')
) WITH (fillfactor = 80);
CREATE TABLE sales.shop (
  id serial PRIMARY KEY,
  manager int NOT NULL REFERENCES "H R"."Staff" DEFERRABLE INITIALLY DEFERRED,
  moods sales.mood[] DEFAULT '{glad}',
  mood sales.good_mood,
  price sales.price,
  taxed numeric GENERATED ALWAYS AS (price * 1.2) STORED,
  hours sales.span,
  code text,
  opened timestamptz DEFAULT now() - interval '1 day',
  ticket int DEFAULT nextval('sales.tickets'),
  CONSTRAINT coded CHECK (code ~ '^[a-z]+$'),
  UNIQUE NULLS NOT DISTINCT (code),
  EXCLUDE USING gist (manager WITH =, hours WITH &&)
);
ALTER TABLE "H R"."Staff" ADD FOREIGN KEY (shop) REFERENCES sales.shop ON UPDATE CASCADE;
CREATE UNIQUE INDEX by_code ON sales.shop (lower(code) DESC NULLS LAST) INCLUDE (id) WHERE 'glad' = ANY (moods);
CREATE INDEX by_likeness ON sales.shop USING gin (code gin_trgm_ops);
CREATE STATISTICS sales.together ON manager, code FROM sales.shop;
COMMENT ON TABLE sales.shop IS 'where it''s sold';
COMMENT ON COLUMN sales.shop.code IS 'a \ b';
COMMENT ON INDEX sales.by_code IS 'for the glad';
COMMENT ON CONSTRAINT coded ON sales.shop IS 'letters';
ALTER TABLE sales.shop REPLICA IDENTITY FULL, ALTER code SET STATISTICS 500, ALTER code SET STORAGE MAIN, CLUSTER ON shop_pkey;

CREATE TABLE sales.sale (id bigserial, day date NOT NULL, shop int REFERENCES sales.shop ON DELETE CASCADE, staff int,
  amount int CHECK (amount > 0), PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE sales.sale_2025 PARTITION OF sales.sale FOR VALUES FROM ('2025-01-01') TO ('2026-01-01') PARTITION BY HASH (id);
CREATE TABLE sales.sale_2025_a PARTITION OF sales.sale_2025 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE sales.sale_2025_b PARTITION OF sales.sale_2025 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE sales.sale_rest PARTITION OF sales.sale DEFAULT;
CREATE INDEX ON sales.sale (shop);
CREATE INDEX rest_by_amount ON sales.sale_rest (amount);
ALTER TABLE sales.sale_rest ADD FOREIGN KEY (staff) REFERENCES "H R"."Staff", ADD CHECK (amount < 1000);

CREATE TABLE sales.note (id serial PRIMARY KEY, body text DEFAULT '' CHECK (length(body) < 100));
CREATE TABLE sales.long_note (author text) INHERITS (sales.note);
CREATE UNLOGGED TABLE sales.cache (n int);

INSERT INTO "H R"."Staff" (email, name, home) VALUES ('a@x', 'A', '(Main,glad)'), ('b@x', 'B', NULL);
INSERT INTO sales.shop (manager, mood, price, hours, code) VALUES (10, 'glad', 2.5, '[1,2)', 'one'), (12, NULL, 3, NULL, NULL);
UPDATE "H R"."Staff" SET shop = 1, boss = 10;
INSERT INTO sales.sale (day, shop, staff, amount) SELECT DATE '2025-12-01' + n, 1 + n % 2, 10, n FROM generate_series(1, 60) n;
INSERT INTO sales.note (body) VALUES ('short');
INSERT INTO sales.long_note SELECT n, repeat('x', 99), 'A' FROM generate_series(2, 500) n;
INSERT INTO sales.cache VALUES (-1);
SELECT setval('sales.shop_id_seq', 5000), setval('sales.note_id_seq', 500);
ALTER TABLE sales.cache ADD CONSTRAINT late CHECK (n > 0) NOT VALID;
