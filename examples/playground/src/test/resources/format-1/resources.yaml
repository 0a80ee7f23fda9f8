---
apiVersion: "penstock.io/v1alpha1"
kind: "ConnectionQuota"
metadata:
  creationTimestamp: "2027-01-01T08:32:35Z"
  generation: 1
  name: "released"
  resourceVersion: "107"
  uid: "00000000-0000-0000-0000-000000000073"
spec:
  endpoints:
  - "127.0.0.1:25432"
  maxReadConnections: 1
  maxWriteConnections: 8
status:
  observedGeneration: 1
  readInUse: 1
  writeInUse: 1
  waiting: 1
  holders:
  - job: "released/running"
    reads: 1
    writes: 1
  queue:
  - job: "released/waiting"
    reads: 1
    writes: 1
---
apiVersion: "penstock.io/v1alpha1"
kind: "Datastore"
metadata:
  creationTimestamp: "2027-01-01T08:32:35Z"
  generation: 1
  name: "from"
  namespace: "released"
  resourceVersion: "2"
  uid: "00000000-0000-0000-0000-000000000060"
spec:
  postgres:
    host: "127.0.0.1"
    port: 25432
    database: "resources1_from"
    credentials:
      secretName: "from-login"
    tls:
      mode: "Disable"
---
apiVersion: "penstock.io/v1alpha1"
kind: "Datastore"
metadata:
  creationTimestamp: "2027-01-01T08:32:35Z"
  generation: 1
  name: "to"
  namespace: "released"
  resourceVersion: "4"
  uid: "00000000-0000-0000-0000-00000000006a"
spec:
  postgres:
    host: "127.0.0.1"
    port: 25432
    database: "resources1_to"
    credentials:
      secretName: "to-login"
    tls:
      mode: "Disable"
---
apiVersion: "penstock.io/v1alpha1"
kind: "CronSyncJob"
metadata:
  creationTimestamp: "2027-01-01T08:32:38Z"
  generation: 1
  name: "scheduled"
  namespace: "released"
  resourceVersion: "64"
  uid: "00000000-0000-0000-0000-000000000246"
spec:
  schedule: "* * * * *"
  parameters:
    minute: "$[mi]"
  jobTemplate:
    spec:
      source:
        datastore: "from"
        table: "items"
        incremental:
          column: "id"
      destination:
        datastore: "to"
        table: "scheduled"
      channel:
        concurrency: 1
status:
  observedGeneration: 1
  conditions:
  - type: "Ready"
    status: "True"
    reason: "Scheduled"
    message: "the next run is at 2027-01-01T08:34:00Z"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  - type: "Stalled"
    status: "False"
    reason: "Scheduled"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  - type: "MissedSchedule"
    status: "False"
    reason: "Scheduled"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  - type: "LastRunFailed"
    status: "False"
    reason: "Succeeded"
    message: "scheduled-20270101-0833 ended with Completed: wrote 60 rows"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  active: []
  schedule: "* * * * * in UTC"
  nextScheduleTime: "2027-01-01T08:34:00Z"
  lastScheduleTime: "2027-01-01T08:33:00Z"
  lastSuccessfulTime: "2027-01-01T08:33:02Z"
---
apiVersion: "penstock.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-01T08:32:35Z"
  generation: 1
  name: "succeeded"
  namespace: "released"
  resourceVersion: "23"
  uid: "00000000-0000-0000-0000-00000000007c"
spec:
  source:
    datastore: "from"
    table: "items"
  destination:
    datastore: "to"
    table: "succeeded"
  channel:
    concurrency: 1
status:
  observedGeneration: 1
  phase: "Succeeded"
  reason: "Completed"
  message: "wrote 60 rows"
  conditions:
  - type: "Admitted"
    status: "True"
    reason: "Completed"
    message: "wrote 60 rows"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:35Z"
  - type: "Ready"
    status: "True"
    reason: "Completed"
    message: "wrote 60 rows"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:37Z"
  - type: "Reconciling"
    status: "False"
    reason: "Completed"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:37Z"
  - type: "Stalled"
    status: "False"
    reason: "Completed"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:35Z"
  - type: "Complete"
    status: "True"
    reason: "Completed"
    message: "wrote 60 rows"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:37Z"
  - type: "Failed"
    status: "False"
    reason: "Completed"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:35Z"
  concurrency:
    requested: 1
    granted: 1
    actual: 1
  progress:
    rowsRead: 60
    rowsWritten: 60
    rowsDirty: 0
    rowsSkipped: 0
    bytesRead: 651
    slicesDone: 4
    slicesTotal: 4
    slices: "4/4"
    rowsEstimated: 60
    percentDone: 100
    conversions:
      zeroDates: 0
      nulCharacters: 0
      excessPrecision: 0
    lastProgressTime: "2027-01-01T08:32:36Z"
  throttle:
    bytesPerSecond: 0
    rowsPerSecond: 0
  workers:
  - pod: "succeeded-00000000007c-1-0"
    node: "playground"
    startTime: "2027-01-01T08:32:35Z"
    threadsRunning: 0
    threadsTotal: 1
    cpuPercent: 0
    memoryPercent: 0
  attempt: 1
  queueTime: "2027-01-01T08:32:35.332178Z"
  startTime: "2027-01-01T08:32:35Z"
  completionTime: "2027-01-01T08:32:37Z"
  run:
    digests:
      copied: "760eee00ea063c219ab25611c74623d4"
      settings: "2d0e2f4979903e7181618c9a1ce8b2a4"
      datastores: "f53a96f8adc53badab75b267b44d44a1"
    committed:
      rowsRead: 60
      rowsWritten: 60
      rowsDirty: 0
      rowsSkipped: 0
      bytesRead: 651
      slicesDone: 4
      slicesTotal: 4
      slices: "4/4"
      rowsEstimated: 60
      percentDone: 100
      conversions:
        zeroDates: 0
        nulCharacters: 0
        excessPrecision: 0
      lastProgressTime: "2027-01-01T08:32:36Z"
    failures: 0
    slicesAtFailure: 0
    activeSeconds: 2
---
apiVersion: "penstock.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-01T08:32:37Z"
  generation: 1
  name: "failed"
  namespace: "released"
  resourceVersion: "41"
  uid: "00000000-0000-0000-0000-00000000016a"
spec:
  source:
    datastore: "from"
    table: "items"
  destination:
    datastore: "to"
    table: "failed"
  channel:
    concurrency: 1
status:
  observedGeneration: 1
  phase: "Failed"
  reason: "DirtyLimitExceeded"
  message: "dirty rows exceed the limit of 0 (the last: CheckConstraint in column\
    \ id). They are saved, and `penstock rejects` prints them; mend them or raise\
    \ channel.errorLimit, then retry"
  conditions:
  - type: "Admitted"
    status: "False"
    reason: "DirtyLimitExceeded"
    message: "dirty rows exceed the limit of 0 (the last: CheckConstraint in column\
      \ id). They are saved, and `penstock rejects` prints them; mend them or raise\
      \ channel.errorLimit, then retry"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  - type: "Ready"
    status: "False"
    reason: "DirtyLimitExceeded"
    message: "dirty rows exceed the limit of 0 (the last: CheckConstraint in column\
      \ id). They are saved, and `penstock rejects` prints them; mend them or raise\
      \ channel.errorLimit, then retry"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:37Z"
  - type: "Reconciling"
    status: "False"
    reason: "DirtyLimitExceeded"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  - type: "Stalled"
    status: "True"
    reason: "DirtyLimitExceeded"
    message: "dirty rows exceed the limit of 0 (the last: CheckConstraint in column\
      \ id). They are saved, and `penstock rejects` prints them; mend them or raise\
      \ channel.errorLimit, then retry"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  - type: "Complete"
    status: "False"
    reason: "DirtyLimitExceeded"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:37Z"
  - type: "Failed"
    status: "True"
    reason: "DirtyLimitExceeded"
    message: "dirty rows exceed the limit of 0 (the last: CheckConstraint in column\
      \ id). They are saved, and `penstock rejects` prints them; mend them or raise\
      \ channel.errorLimit, then retry"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:32:38Z"
  concurrency:
    requested: 1
    granted: 1
    actual: 1
  progress:
    rowsRead: 46
    rowsWritten: 45
    rowsDirty: 1
    rowsSkipped: 0
    bytesRead: 486
    slicesDone: 3
    slicesTotal: 4
    slices: "3/4"
    rowsEstimated: 60
    percentDone: 75
    conversions:
      zeroDates: 0
      nulCharacters: 0
      excessPrecision: 0
    lastProgressTime: "2027-01-01T08:32:38Z"
  throttle:
    bytesPerSecond: 0
    rowsPerSecond: 0
  workers:
  - pod: "failed-00000000016a-1-0"
    node: "playground"
    startTime: "2027-01-01T08:32:37Z"
    threadsRunning: 0
    threadsTotal: 1
    cpuPercent: 0
    memoryPercent: 0
  attempt: 1
  queueTime: "2027-01-01T08:32:37.133205Z"
  startTime: "2027-01-01T08:32:37Z"
  completionTime: "2027-01-01T08:32:38Z"
  run:
    digests:
      copied: "cd83dbeb05aa3d4d84f212d903fcad66"
      settings: "4661c46ee2bc3d659bb8690fee22b0b0"
      datastores: "f53a96f8adc53badab75b267b44d44a1"
    committed:
      rowsRead: 46
      rowsWritten: 45
      rowsDirty: 1
      rowsSkipped: 0
      bytesRead: 486
      slicesDone: 3
      slicesTotal: 4
      slices: "3/4"
      rowsEstimated: 60
      percentDone: 75
      conversions:
        zeroDates: 0
        nulCharacters: 0
        excessPrecision: 0
      lastProgressTime: "2027-01-01T08:32:38Z"
    failures: 0
    slicesAtFailure: 0
    activeSeconds: 1
---
apiVersion: "penstock.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-01T08:33:00Z"
  generation: 1
  labels:
    penstock.io/schedule: "scheduled"
  name: "scheduled-20270101-0833"
  namespace: "released"
  ownerReferences:
  - apiVersion: "penstock.io/v1alpha1"
    kind: "CronSyncJob"
    controller: true
    name: "scheduled"
    uid: "00000000-0000-0000-0000-000000000246"
  resourceVersion: "62"
  uid: "00000000-0000-0000-0000-000000000592"
spec:
  source:
    datastore: "from"
    table: "items"
    incremental:
      column: "id"
      stateKey: "scheduled"
  destination:
    datastore: "to"
    table: "scheduled"
  channel:
    concurrency: 1
  parameters:
    minute: "33"
  runKey: "2027-01-01T08:33:00Z"
status:
  observedGeneration: 1
  phase: "Succeeded"
  reason: "Completed"
  message: "wrote 60 rows"
  conditions:
  - type: "Admitted"
    status: "True"
    reason: "Completed"
    message: "wrote 60 rows"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:00Z"
  - type: "Ready"
    status: "True"
    reason: "Completed"
    message: "wrote 60 rows"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:02Z"
  - type: "Reconciling"
    status: "False"
    reason: "Completed"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:02Z"
  - type: "Stalled"
    status: "False"
    reason: "Completed"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:00Z"
  - type: "Complete"
    status: "True"
    reason: "Completed"
    message: "wrote 60 rows"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:02Z"
  - type: "Failed"
    status: "False"
    reason: "Completed"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:00Z"
  concurrency:
    requested: 1
    granted: 1
    actual: 1
  progress:
    rowsRead: 60
    rowsWritten: 60
    rowsDirty: 0
    rowsSkipped: 0
    bytesRead: 651
    slicesDone: 4
    slicesTotal: 4
    slices: "4/4"
    rowsEstimated: 61
    percentDone: 100
    conversions:
      zeroDates: 0
      nulCharacters: 0
      excessPrecision: 0
    lastProgressTime: "2027-01-01T08:33:01Z"
  marks:
  - table: "public.items"
    column: "id"
    value: "60"
  throttle:
    bytesPerSecond: 0
    rowsPerSecond: 0
  workers:
  - pod: "scheduled-20270101-0833-000000000592-1-0"
    node: "playground"
    startTime: "2027-01-01T08:33:00Z"
    threadsRunning: 0
    threadsTotal: 1
    cpuPercent: 0
    memoryPercent: 0
  attempt: 1
  runKey: "2027-01-01T08:33:00Z"
  queueTime: "2027-01-01T08:33:00.068396Z"
  startTime: "2027-01-01T08:33:00Z"
  completionTime: "2027-01-01T08:33:02Z"
  run:
    digests:
      copied: "450b719e24b73627a71cde80a43cdc37"
      settings: "8cbcc1c5a51c39d5b09958ead66c0359"
      datastores: "f53a96f8adc53badab75b267b44d44a1"
    committed:
      rowsRead: 60
      rowsWritten: 60
      rowsDirty: 0
      rowsSkipped: 0
      bytesRead: 651
      slicesDone: 4
      slicesTotal: 4
      slices: "4/4"
      rowsEstimated: 61
      percentDone: 100
      conversions:
        zeroDates: 0
        nulCharacters: 0
        excessPrecision: 0
      lastProgressTime: "2027-01-01T08:33:01Z"
    failures: 0
    slicesAtFailure: 0
    activeSeconds: 2
---
apiVersion: "penstock.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-01T08:33:02Z"
  generation: 2
  name: "suspended"
  namespace: "released"
  resourceVersion: "91"
  uid: "00000000-0000-0000-0000-0000000006b1"
spec:
  source:
    datastore: "from"
    table: "items"
  destination:
    datastore: "to"
    table: "suspended"
  channel:
    concurrency: 1
    throttle:
      rowsPerSecond: 4
  suspend: true
status:
  observedGeneration: 2
  phase: "Suspended"
  reason: "Suspended"
  message: "the job holds no connections; set spec.suspend to false to carry on"
  conditions:
  - type: "Admitted"
    status: "False"
    reason: "Suspended"
    message: "the job holds no connections; set spec.suspend to false to carry on"
    observedGeneration: 2
    lastTransitionTime: "2027-01-01T08:33:08Z"
  - type: "Ready"
    status: "False"
    reason: "Suspended"
    message: "the job holds no connections; set spec.suspend to false to carry on"
    observedGeneration: 2
    lastTransitionTime: "2027-01-01T08:33:02Z"
  - type: "Reconciling"
    status: "False"
    reason: "Suspended"
    message: ""
    observedGeneration: 2
    lastTransitionTime: "2027-01-01T08:33:08Z"
  - type: "Stalled"
    status: "False"
    reason: "Suspended"
    message: ""
    observedGeneration: 2
    lastTransitionTime: "2027-01-01T08:33:02Z"
  - type: "Complete"
    status: "False"
    reason: "Suspended"
    message: ""
    observedGeneration: 2
    lastTransitionTime: "2027-01-01T08:33:02Z"
  - type: "Failed"
    status: "False"
    reason: "Suspended"
    message: ""
    observedGeneration: 2
    lastTransitionTime: "2027-01-01T08:33:02Z"
  concurrency:
    requested: 1
    granted: 0
    actual: 0
  progress:
    rowsRead: 15
    rowsWritten: 15
    rowsDirty: 0
    rowsSkipped: 0
    bytesRead: 156
    slicesDone: 1
    slicesTotal: 4
    slices: "1/4"
    rowsEstimated: 60
    percentDone: 25
    conversions:
      zeroDates: 0
      nulCharacters: 0
      excessPrecision: 0
    lastProgressTime: "2027-01-01T08:33:07Z"
  throttle:
    ceilingRowsPerSecond: 4
    bytesPerSecond: 0
    rowsPerSecond: 0
  workers:
  - pod: "suspended-0000000006b1-1-0"
    node: "playground"
    startTime: "2027-01-01T08:33:02Z"
    threadsRunning: 0
    threadsTotal: 1
    cpuPercent: 0
    memoryPercent: 0
  attempt: 1
  startTime: "2027-01-01T08:33:02Z"
  run:
    digests:
      copied: "7e8704a3b1bc39789ce1c83625716d2a"
      settings: "443e7e10ae543548b47bb78a8399fd2a"
      datastores: "f53a96f8adc53badab75b267b44d44a1"
    committed:
      rowsRead: 15
      rowsWritten: 15
      rowsDirty: 0
      rowsSkipped: 0
      bytesRead: 156
      slicesDone: 1
      slicesTotal: 4
      slices: "1/4"
      rowsEstimated: 60
      percentDone: 25
      conversions:
        zeroDates: 0
        nulCharacters: 0
        excessPrecision: 0
      lastProgressTime: "2027-01-01T08:33:07Z"
    failures: 0
    slicesAtFailure: 0
    activeSeconds: 6
---
apiVersion: "penstock.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-01T08:33:09Z"
  generation: 1
  name: "waiting"
  namespace: "released"
  resourceVersion: "105"
  uid: "00000000-0000-0000-0000-000000000917"
spec:
  source:
    datastore: "from"
    table: "items"
  destination:
    datastore: "to"
    table: "waiting"
  channel:
    concurrency: 1
status:
  observedGeneration: 1
  phase: "Pending"
  reason: "Submit"
  message: "waiting for 1 read connection of quota \"released\": 1 of 1 in use, 0\
    \ jobs ahead; stagger the jobs, or raise the limit (maxReadConnections)"
  conditions:
  - type: "Admitted"
    status: "False"
    reason: "Submit"
    message: "waiting for 1 read connection of quota \"released\": 1 of 1 in use,\
      \ 0 jobs ahead; stagger the jobs, or raise the limit (maxReadConnections)"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Ready"
    status: "False"
    reason: "Submit"
    message: "waiting for 1 read connection of quota \"released\": 1 of 1 in use,\
      \ 0 jobs ahead; stagger the jobs, or raise the limit (maxReadConnections)"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Reconciling"
    status: "True"
    reason: "Submit"
    message: "waiting for 1 read connection of quota \"released\": 1 of 1 in use,\
      \ 0 jobs ahead; stagger the jobs, or raise the limit (maxReadConnections)"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Stalled"
    status: "False"
    reason: "Submit"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Complete"
    status: "False"
    reason: "Submit"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Failed"
    status: "False"
    reason: "Submit"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  concurrency:
    requested: 1
    granted: 0
    actual: 0
    limitedBy: "Quota"
  attempt: 0
  queueTime: "2027-01-01T08:33:09.374535Z"
  run:
    failures: 0
    slicesAtFailure: 0
    activeSeconds: 0
---
apiVersion: "penstock.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-01T08:33:08Z"
  finalizers:
  - "penstock.io/connections"
  generation: 1
  name: "running"
  namespace: "released"
  resourceVersion: "112"
  uid: "00000000-0000-0000-0000-00000000089b"
spec:
  source:
    datastore: "from"
    table: "items"
  destination:
    datastore: "to"
    table: "running"
  channel:
    concurrency: 1
    throttle:
      rowsPerSecond: 4
status:
  observedGeneration: 1
  phase: "Running"
  reason: "Copying"
  message: "attempt 1 is running"
  conditions:
  - type: "Admitted"
    status: "True"
    reason: "Copying"
    message: "attempt 1 is running"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Ready"
    status: "False"
    reason: "Copying"
    message: "attempt 1 is running"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Reconciling"
    status: "True"
    reason: "Copying"
    message: "attempt 1 is running"
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Stalled"
    status: "False"
    reason: "Copying"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Complete"
    status: "False"
    reason: "Copying"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  - type: "Failed"
    status: "False"
    reason: "Copying"
    message: ""
    observedGeneration: 1
    lastTransitionTime: "2027-01-01T08:33:09Z"
  concurrency:
    requested: 1
    granted: 1
    actual: 1
  progress:
    rowsRead: 15
    rowsWritten: 15
    rowsDirty: 0
    rowsSkipped: 0
    bytesRead: 156
    slicesDone: 1
    slicesTotal: 4
    slices: "1/4"
    rowsEstimated: 60
    percentDone: 25
    secondsRemaining: 15
    conversions:
      zeroDates: 0
      nulCharacters: 0
      excessPrecision: 0
    lastProgressTime: "2027-01-01T08:33:15Z"
  throttle:
    ceilingRowsPerSecond: 4
    bytesPerSecond: 39
    rowsPerSecond: 3
  workers:
  - pod: "running-00000000089b-1-0"
    node: "playground"
    startTime: "2027-01-01T08:33:09Z"
    threadsRunning: 1
    threadsTotal: 1
    cpuPercent: 3
    memoryPercent: 23
  grant:
    threads: 1
    workerThreads:
    - 1
    readEndpoints:
    - "127.0.0.1:25432"
    writeEndpoints:
    - "127.0.0.1:25432"
    quotas:
    - "released"
    time: "2027-01-01T08:33:08Z"
  attempt: 1
  queueTime: "2027-01-01T08:33:08.977022Z"
  startTime: "2027-01-01T08:33:08Z"
  run:
    digests:
      copied: "f7b7ff07772a3a458d9738f30239c3fb"
      settings: "227efb140bb33faf941f777310390725"
      datastores: "f53a96f8adc53badab75b267b44d44a1"
    committed:
      rowsRead: 15
      rowsWritten: 15
      rowsDirty: 0
      rowsSkipped: 0
      bytesRead: 156
      slicesDone: 1
      slicesTotal: 4
      slices: "1/4"
      rowsEstimated: 60
      percentDone: 25
      conversions:
        zeroDates: 0
        nulCharacters: 0
        excessPrecision: 0
      lastProgressTime: "2027-01-01T08:33:15Z"
    failures: 0
    slicesAtFailure: 0
    activeSeconds: 0
