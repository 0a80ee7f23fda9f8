# Twelve threads over three pods, gentle during office hours, and tolerant of a few bad rows.
apiVersion: penstock.io/v1alpha1
kind: SyncJob
metadata: {name: events}
spec:
  source: {datastore: shop, table: events}
  destination: {datastore: warehouse, mode: Upsert}
  channel:
    concurrency: 12
    minConcurrency: 4
    distributed: true
    throttle:
      mbps: 50
      windows:
        - {days: [Mon, Tue, Wed, Thu, Fri], from: "08:00", to: "18:00", timeZone: Europe/Berlin, mbps: 5}
    errorLimit: {records: 100}
  worker: {cpu: "2", memory: 1Gi}
  deadlineMinutes: 720
