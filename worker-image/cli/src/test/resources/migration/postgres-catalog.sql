-- Everything about the tables of the test's own schemas, a row each.
WITH r AS (SELECT c.*, oid::regclass::text AS name FROM pg_class c WHERE relnamespace::regnamespace::text IN ('sales', '"H R"'))
SELECT concat_ws(' ', name, relkind, relpersistence, reloptions, relreplident, pg_get_expr(relpartbound, oid), pg_get_partkeydef(oid),
  obj_description(oid, 'pg_class'), (SELECT array_agg(inhparent::regclass) FROM pg_inherits WHERE inhrelid = r.oid)) FROM r
UNION ALL SELECT concat_ws(' ', name, attnum, attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated, attislocal,
  attcollation::regcollation, attstattarget, attstorage, pg_get_expr(adbin, adrelid), col_description(r.oid, attnum),
  CASE WHEN relkind = 'r' THEN pg_get_serial_sequence(name, attname) END)
  FROM r JOIN pg_attribute ON attrelid = r.oid AND attnum > 0 LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
UNION ALL SELECT concat_ws(' ', name, conname, pg_get_constraintdef(k.oid), conislocal, obj_description(k.oid, 'pg_constraint'))
  FROM r JOIN pg_constraint k ON conrelid = r.oid
UNION ALL SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisvalid, indisclustered) FROM r JOIN pg_index ON indrelid = r.oid
UNION ALL SELECT concat_ws(' ', name, seqtypid::regtype, seqstart, seqincrement, seqmax, nextval(seqrelid)) FROM r JOIN pg_sequence ON seqrelid = r.oid
UNION ALL SELECT pg_get_statisticsobjdef(oid) FROM pg_statistic_ext
UNION ALL SELECT concat_ws(' ', oid::regtype, typtype, typnotnull, typdefault, format_type(typbasetype, typtypmod), obj_description(oid, 'pg_type'),
  (SELECT array_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid),
  (SELECT array_agg(conname || pg_get_constraintdef(oid)) FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))
  FROM pg_type t WHERE typnamespace::regnamespace::text IN ('sales', '"H R"')
ORDER BY 1
