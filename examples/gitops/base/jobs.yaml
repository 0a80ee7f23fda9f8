# Runs once, however often it is applied or re-created. Commit a new runKey to run it again.
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: countries}
spec:
  source: {datastore: shop, table: countries}
  destination: {datastore: warehouse, mode: Overwrite}
  runKey: "1"
---
apiVersion: penstock.io/v1alpha1
kind: CronSyncJob
metadata: {name: nightly-orders}
spec:
  schedule: "30 2 * * *"
  timeZone: Europe/Berlin
  parameters: {day: "${yyyy-mm-dd}"}   # the day before the run
  jobTemplate:
    spec:
      source: {datastore: shop, table: orders, where: "day = '${day}'"}
      destination: {datastore: warehouse, mode: Overwrite, overwriteWhere: "day = '${day}'"}
      expectedMinutes: 45
