apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: finished}
spec:
  runKey: once
  source: {datastore: from, table: items}
  destination: {datastore: to, table: finished}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-insert}
spec:
  source: {datastore: from, table: items}
  destination:
    datastore: to
    table: killed_insert
    mode: Insert
    preSql: ["INSERT INTO audit VALUES ('before insert')"]
    postSql: ["INSERT INTO audit VALUES ('after insert')"]
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-ignore}
spec:
  source: {datastore: from, table: items}
  destination:
    datastore: to
    table: killed_ignore
    mode: Ignore
    preSql: ["INSERT INTO audit VALUES ('before ignore')"]
    postSql: ["INSERT INTO audit VALUES ('after ignore')"]
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-upsert}
spec:
  source: {datastore: from, table: items}
  destination:
    datastore: to
    table: killed_upsert
    mode: Upsert
    preSql: ["INSERT INTO audit VALUES ('before upsert')"]
    postSql: ["INSERT INTO audit VALUES ('after upsert')"]
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-replace}
spec:
  source: {datastore: from, table: items}
  destination:
    datastore: to
    table: killed_replace
    mode: Replace
    preSql: ["INSERT INTO audit VALUES ('before replace')"]
    postSql: ["INSERT INTO audit VALUES ('after replace')"]
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-overwrite}
spec:
  source: {datastore: from, table: items}
  destination:
    datastore: to
    table: killed_overwrite
    mode: Overwrite
    preSql: ["INSERT INTO audit VALUES ('before overwrite')"]
    postSql: ["INSERT INTO audit VALUES ('after overwrite')"]
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-created}
spec:
  source: {datastore: from, table: items}
  destination: {datastore: to, table: killed_created, createTable: true}
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: half-swapped}
spec:
  source: {datastore: from, tables: {include: ["pair_*"]}}
  destination: {datastore: to, mode: Overwrite}
  verify: Checksum
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: by-number}
spec:
  source: {datastore: from, table: items, incremental: {column: id}}
  destination: {datastore: to, table: by_number}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: by-time}
spec:
  source: {datastore: from, table: items, incremental: {column: seen}}
  destination: {datastore: to, table: by_time}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: only-new}
spec:
  source: {datastore: files, files: {path: in, onlyNew: true}}
  destination: {datastore: to, table: only_new}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: bad-file}
spec:
  source: {datastore: files, files: {path: mixed}}
  destination: {datastore: to, table: bad_file}
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: rejected}
spec:
  source: {datastore: from, table: items}
  destination: {datastore: to, table: rejected}
  channel: {errorLimit: {records: 1}}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: rolled-back}
spec:
  source: {datastore: from, table: items}
  destination: {datastore: to, table: rolled_back}
  channel: {concurrency: 1}
