# The Secrets come from your secret store, not from Git.
apiVersion: penstock.io/v1alpha1
kind: Datastore
metadata: {name: shop}
spec:
  mysql: {host: shop-db.staging.svc, database: shop, credentials: {secretName: shop-login}}
---
apiVersion: penstock.io/v1alpha1
kind: Datastore
metadata: {name: warehouse}
spec:
  postgres: {host: warehouse-db.staging.svc, database: warehouse, credentials: {secretName: warehouse-login}}
