CREATE TABLE items (id int PRIMARY KEY, v varchar(20), seen timestamp(0) NULL);
CREATE INDEX by_v ON items (v);
INSERT INTO items
SELECT n, concat('v', n), timestamp '2024-01-01 00:00:00' + INTERVAL '1' DAY
FROM (SELECT 10 * tens.d + ones.d + 1 AS n
      FROM (SELECT 0 AS d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3) tens,
           (SELECT 0 AS d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5
            UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9) ones) numbers;
UPDATE items SET seen = timestamp '2024-01-01 00:00:00' WHERE id < 40;
CREATE TABLE pair_1 (id int PRIMARY KEY, v varchar(20));
CREATE TABLE pair_2 (id int PRIMARY KEY, v varchar(20));
INSERT INTO pair_1 VALUES (1, 'one');
INSERT INTO pair_2 VALUES (2, 'two');
