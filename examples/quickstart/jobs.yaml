# Each job asks for three of the quota's four connections, so they run one after another.
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: orders}
spec:
  source: {datastore: shop, table: orders}
  destination: {datastore: warehouse}
  channel:
    concurrency: 3
    throttle: {mbps: 2}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: customers}
spec:
  source: {datastore: shop, table: customers}
  destination: {datastore: warehouse}
  channel:
    concurrency: 3
    throttle: {mbps: 2}
---
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: payments}
spec:
  source: {datastore: shop, table: payments}
  destination: {datastore: warehouse}
  channel:
    concurrency: 3
    throttle: {mbps: 2}
