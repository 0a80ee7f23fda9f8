operator:
  image:
    repository: penstock.local/operator
    tag: ""                    # the chart's appVersion if empty
  replicas: 1                  # one is the leader; a second takes over within about 20 seconds
  resources:
    requests: {cpu: 100m, memory: 448Mi}
    limits: {memory: 448Mi}
  heap: 256m
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

worker:
  image:
    repository: penstock.local/worker
    tag: ""
  cpu: "1"                     # the defaults of spec.worker
  memory: 512Mi
  maxCpu: "4"                  # the most that a job may ask for
  maxMemory: 16Gi
  startTimeoutSeconds: 300     # a job whose pods have not started by then gives its grant back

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

# All namespaces if empty. Run one install for each cluster: two would each admit a quota's full limit.
watchNamespaces: []

crds:
  install: true                # upgraded with the chart, and kept when it is uninstalled

rbac:
  aggregate: true              # lets the view, edit and admin roles use SyncJobs and Datastores
