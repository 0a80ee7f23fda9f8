# Moves every table of schema.sql from MariaDB into an empty PostgreSQL database, and compares the two by value.
# It needs two Datastores, shop and warehouse, as in ../gitops/base/datastores.yaml.
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: shop}
spec:
  source: {datastore: shop, tables: {include: ["*"]}}
  destination: {datastore: warehouse, createTable: true}
  verify: Checksum
