# Needs no server. In this folder, `penstock run -f job.yaml` writes customers.csv to out/ as JSON Lines.
apiVersion: penstock.io/v1alpha1
kind: Datastore
metadata: {name: here}
spec:
  volume: {localPath: .}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: customers}
spec:
  source: {datastore: here, files: {path: customers.csv}}
  destination: {datastore: here, files: {path: out, format: JSONLines}, mode: Overwrite}
  verify: Checksum
