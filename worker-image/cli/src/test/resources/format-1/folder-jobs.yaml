apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: finished}
spec:
  runKey: once
  source: {datastore: from, table: items}
  destination: {datastore: files, files: {path: finished}}
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-insert}
spec:
  source: {datastore: from, table: items}
  destination: {datastore: files, files: {path: killed-insert, format: Parquet}}
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-overwrite}
spec:
  source: {datastore: from, table: items}
  destination: {datastore: files, files: {path: killed-overwrite}, mode: Overwrite}
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: finished-json}
spec:
  source: {datastore: from, table: items}
  destination: {datastore: files, files: {path: finished-json, format: JSONLines}}
  columns: [{name: id}, {name: doc, expression: "to_jsonb(v)"}]
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: killed-json}
spec:
  source: {datastore: from, table: items}
  destination: {datastore: files, files: {path: killed-json, format: JSONLines}}
  columns: [{name: id}, {name: doc, expression: "to_jsonb(v)"}]
  channel: {concurrency: 1}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: only-new}
spec:
  source: {datastore: files, files: {path: in, onlyNew: true}}
  destination: {datastore: files, files: {path: only-new}}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: rejected}
spec:
  source: {datastore: files, files: {path: mixed}}
  destination: {datastore: files, files: {path: rejected}}
  channel: {errorLimit: {records: 1}}
---
# This one has not run before.
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: load-json}
spec:
  source: {datastore: files, files: {path: finished-json}}
  destination: {datastore: to, table: documents}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: load-killed}
spec:
  source: {datastore: files, files: {path: killed-insert}}
  destination: {datastore: to, table: items}
