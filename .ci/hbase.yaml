apiVersion: penstock.io/v1alpha1
kind: Datastore
metadata: {name: here}
spec:
  volume: {localPath: .}
---
apiVersion: penstock.io/v1alpha1
kind: Datastore
metadata: {name: cells}
spec:
  hbase: {zookeeperQuorum: "127.0.0.1:22181"}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: customers}
spec:
  source: {datastore: here, files: {path: customers.csv}}
  columns: [{name: rowkey, from: id}, {name: "f:name", from: name}]
  destination: {datastore: cells, table: customers, createTable: true, mode: Upsert}
  verify: Checksum
