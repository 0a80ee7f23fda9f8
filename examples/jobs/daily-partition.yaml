# Replaces one day of a table in one transaction. Each runKey runs once.
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: orders-by-day}
spec:
  runKey: "2026-01-31"
  parameters: {day: "2026-01-31"}
  source:
    datastore: shop
    table: orders
    where: "created_at >= '${day}' AND created_at < DATE '${day}' + 1"
  columns:
    - {name: id}
    - {name: total, from: amount}
    - {name: region, value: eu}
    - {name: day, expression: DATE(created_at)}
  destination:
    datastore: warehouse
    table: orders_by_day
    mode: Overwrite
    overwriteWhere: "day = '${day}'"
    postSql: [ANALYZE orders_by_day]
