# All jobs together, in every namespace, hold at most four connections that read this server.
apiVersion: penstock.io/v1alpha1
kind: ConnectionQuota
metadata: {name: shop}
spec:
  endpoints: ["shop-db.prod.svc:5432"]
  maxReadConnections: 4
