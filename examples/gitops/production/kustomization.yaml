apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: analytics
resources: [../base]
patches:
  - target: {kind: Datastore, name: shop}
    patch: |
      - {op: replace, path: /spec/mysql/host, value: shop-db.prod.svc}
  - target: {kind: Datastore, name: warehouse}
    patch: |
      - {op: replace, path: /spec/postgres/host, value: warehouse-db.prod.svc}
  - target: {kind: CronSyncJob}
    patch: |
      - {op: add, path: /spec/jobTemplate/spec/channel, value: {concurrency: 6, throttle: {mbps: 20}}}
