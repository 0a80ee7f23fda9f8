operator:
  image:
    repository: penstock.local/operator
    tag: ""                    # the chart's appVersion if empty
  replicas: 1                  # one is the leader; a second takes over within about 20 seconds
  resources:
    requests: {cpu: 100m, memory: 448Mi}
    limits: {memory: 448Mi}
  heap: 256m
  logLevel: info               # debug, info, warn or error
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

worker:
  image:
    repository: penstock.local/worker
    tag: ""
  cpu: "1"                     # the defaults of spec.worker
  memory: 512Mi
  cpuLimit: ""                 # none if empty; set it where a ResourceQuota counts limits.cpu
  ephemeralStorage: 10Gi       # the most that a pod's /tmp may take
  maxCpu: "4"                  # the largest request of a worker pod
  maxMemory: 16Gi
  startTimeoutSeconds: 300     # a job whose pods have not started by then gives its grant back
  keepPodsSeconds: 86400       # a succeeded job's pods and ConfigMaps are removed after this long
  ttlSecondsAfterFinished: null   # deletes finished jobs that set no TTL of their own; never if null
  # Laid over every worker pod, and winning over the job's settings. Lists are merged by name; the container is "worker".
  podTemplate: {}
  # What jobs may set in spec.worker, as patterns with *: class names, taint keys and annotation keys. Null allows anything.
  allowed: {priorityClasses: null, tolerations: null, annotations: null}
  # A service account, of this name in each job's namespace, that has a cloud identity. Only jobs whose S3 Datastore
  # sets ambientIdentity run under it, and if this is empty they are refused.
  ambientServiceAccount: ""
  # The forms of URL that a jdbc Datastore may have, such as jdbc:firebird://HOST:PORT/DATABASE. With none, it is refused.
  jdbcUrls: []

imagePullPolicy: IfNotPresent
# Names of Secrets. Workers look for them in their job's namespace.
imagePullSecrets: []

# Cluster-wide channel settings. A job may override both.
threadsPerWorker: 5
bytesPerThread: null           # bytes a second for each thread; no limit if null

# What applies to an endpoint that no ConnectionQuota names.
defaultQuota:
  maxReadConnections: 15
  maxWriteConnections: 32
requireQuota: false            # true holds jobs on such endpoints instead

# Tells this cluster's runs and marks from those of another that has the same manifests and destinations. Setting or
# changing it makes every job of this cluster a new one, which copies again.
clusterName: ""

# All namespaces if empty. Run one install for each cluster: two would each admit a quota's full limit.
watchNamespaces: []

crds:
  install: true                # upgraded with the chart, and kept when it is uninstalled

rbac:
  aggregate: true              # lets the view, edit and admin roles use SyncJobs, CronSyncJobs and Datastores

podDisruptionBudget:
  enabled: false               # a drain then evicts one replica at a time

# Lets only the operator and the peers below reach port 8080, the one port of operator and workers.
networkPolicy:
  enabled: false
  metricsFrom: []              # NetworkPolicy peers, such as Prometheus' namespace
  workerNamespaces: []         # where jobs run; watchNamespaces if empty

# The first three need the Prometheus Operator's CRDs.
monitoring:
  labels: {}                   # what your Prometheus selects them by
  interval: 30s
  serviceMonitor: {enabled: false}   # scrapes the operator
  podMonitor: {enabled: false}       # scrapes workers
  alerts: {enabled: false}           # files/alerts.yaml as a PrometheusRule
  dashboard: {enabled: false}        # files/dashboard.json as a ConfigMap for Grafana's sidecar
