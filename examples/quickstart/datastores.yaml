# Put in your own hosts and logins. A server without TLS also needs tls: {mode: Disable}.
apiVersion: v1
kind: Secret
metadata: {name: shop-login}
stringData: {username: reader, password: change-me}
---
apiVersion: penstock.io/v1alpha1
kind: Datastore
metadata: {name: shop}
spec:
  postgres:
    host: shop-db.prod.svc
    database: shop
    credentials: {secretName: shop-login}
---
apiVersion: v1
kind: Secret
metadata: {name: warehouse-login}
stringData: {username: loader, password: change-me}
---
apiVersion: penstock.io/v1alpha1
kind: Datastore
metadata: {name: warehouse}
spec:
  postgres:
    host: warehouse-db.analytics.svc
    database: warehouse
    credentials: {secretName: warehouse-login}
