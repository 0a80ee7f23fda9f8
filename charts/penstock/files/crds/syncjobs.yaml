# Generated from the Java types by `make generate`.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "syncjobs.penstock.io"
spec:
  group: "penstock.io"
  names:
    kind: "SyncJob"
    categories:
    - "penstock"
    plural: "syncjobs"
    singular: "syncjob"
  scope: "Namespaced"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              channel:
                description: "Threads, rate, dirty rows and time limits."
                properties:
                  concurrency:
                    default: 3
                    description: "The most threads. Each holds one source and one\
                      \ destination connection."
                    maximum: 256.0
                    minimum: 1.0
                    type: "integer"
                  connectRetries:
                    description: "How often a failed connection is tried again. It\
                      \ wins over the Datastores'."
                    properties:
                      destination:
                        description: "For the destination."
                        maximum: 10.0
                        minimum: 0.0
                        type: "integer"
                      source:
                        description: "For the source."
                        maximum: 10.0
                        minimum: 0.0
                        type: "integer"
                    type: "object"
                  distributed:
                    default: false
                    description: "Spreads the threads over several pods. Needs concurrency\
                      \ of at least 8."
                    type: "boolean"
                  errorLimit:
                    description: "How many dirty rows the run may have; none if unset."
                    properties:
                      records:
                        description: "The run fails once dirty rows exceed this."
                        minimum: 0.0
                        type: "integer"
                      unlimited:
                        description: "Any number of rows may be dirty, but not all\
                          \ of them."
                        type: "boolean"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "set either records or unlimited"
                      rule: "!(has(self.records) && has(self.unlimited) && self.unlimited)"
                  minConcurrency:
                    description: "Start with as few threads as this rather than wait\
                      \ for quota."
                    maximum: 256.0
                    minimum: 1.0
                    type: "integer"
                  noTrafficTimeoutMinutes:
                    default: 30
                    description: "The run fails when no row has moved for this long.\
                      \ Throttle waits, preSql and postSql do not count."
                    maximum: 2880.0
                    minimum: 5.0
                    type: "integer"
                  sqlTimeoutMinutes:
                    default: 30
                    description: "The time limit of each preSql and postSql statement."
                    maximum: 2880.0
                    minimum: 1.0
                    type: "integer"
                  threadsPerWorker:
                    description: "The most threads in one pod of a distributed job;\
                      \ the chart's value if unset."
                    maximum: 256.0
                    minimum: 1.0
                    type: "integer"
                  throttle:
                    description: "Rate limits; the lowest that is set wins."
                    properties:
                      bytesPerThread:
                        description: "Bytes a second for each thread. It wins over\
                          \ the chart's cluster-wide value."
                        minimum: 1.0
                        type: "integer"
                      mbps:
                        description: "MB (2^20 bytes) of values read a second."
                        maximum: 1000000.0
                        minimum: 1.0
                        type: "number"
                      policy:
                        default: "Total"
                        description: "Total: mbps is the whole job's. PerSlice: each\
                          \ thread gets mbps / concurrency rounded up to whole MB,\
                          \ which can add up to more than mbps."
                        enum:
                        - "PerSlice"
                        - "Total"
                        type: "string"
                      rowsPerSecond:
                        description: "Rows read a second, by the whole job."
                        minimum: 1.0
                        type: "integer"
                      windows:
                        description: "Times at which another mbps applies. Where windows\
                          \ overlap, the lowest applies."
                        items:
                          properties:
                            days:
                              description: "The days on which the window opens; every\
                                \ day if unset."
                              items:
                                enum:
                                - "Fri"
                                - "Mon"
                                - "Sat"
                                - "Sun"
                                - "Thu"
                                - "Tue"
                                - "Wed"
                                type: "string"
                              maxItems: 7
                              type: "array"
                            from:
                              description: "When it opens, as HH:MM."
                              pattern: "^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$"
                              type: "string"
                              maxLength: 4096
                            mbps:
                              description: "The rate while it is open."
                              maximum: 1000000.0
                              minimum: 1.0
                              type: "number"
                            timeZone:
                              default: "UTC"
                              description: "The zone of days, from and to."
                              type: "string"
                              maxLength: 4096
                            to:
                              description: "When it closes, as HH:MM; on the next\
                                \ day unless this is after from."
                              pattern: "^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$"
                              type: "string"
                              maxLength: 4096
                          required:
                          - "from"
                          - "mbps"
                          - "to"
                          type: "object"
                        maxItems: 64
                        type: "array"
                    type: "object"
                  timeZone:
                    description: "The zone of zoneless times at both ends, such as\
                      \ Asia/Shanghai or GMT+5:30. It wins over the Datastores'."
                    type: "string"
                    maxLength: 4096
                  writers:
                    description: "The threads that apply a real-time job's changes;\
                      \ 1 if unset. Only one writer shows readers whole source transactions."
                    maximum: 32.0
                    minimum: 1.0
                    type: "integer"
                type: "object"
                x-kubernetes-validations:
                - message: "distributed needs concurrency of at least 8"
                  rule: "!self.distributed || self.concurrency >= 8"
                - message: "minConcurrency cannot exceed concurrency"
                  rule: "!has(self.minConcurrency) || self.minConcurrency <= self.concurrency"
              columns:
                description: "The destination columns to fill; every source column,\
                  \ matched by name, if unset."
                items:
                  properties:
                    expression:
                      description: "A SQL expression that the source evaluates. An\
                        \ aggregate or window function runs as one slice."
                      type: "string"
                      maxLength: 1000000
                    from:
                      description: "The source column, or for CSV, TSV and Parquet\
                        \ its number from 1; the same name if unset."
                      type: "string"
                      maxLength: 4096
                    name:
                      description: "The destination column."
                      minLength: 1
                      type: "string"
                      maxLength: 4096
                    type:
                      description: "The type that createTable or addNewColumns gives\
                        \ it, such as numeric(12,2)."
                      type: "string"
                      maxLength: 4096
                    value:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "A constant, as text."
                      x-kubernetes-int-or-string: true
                  required:
                  - "name"
                  type: "object"
                  x-kubernetes-validations:
                  - message: "set at most one of from, value and expression"
                    rule: "(has(self.from) ? 1 : 0) + (has(self.value) ? 1 : 0) +\
                      \ (has(self.expression) ? 1 : 0) <= 1"
                maxItems: 4096
                minItems: 1
                type: "array"
              conversions:
                description: "Lossy changes to allow. Each is off unless named, and\
                  \ each is counted in status."
                properties:
                  excessPrecision:
                    default: "Reject"
                    description: "What to do with digits, of a number or of a second,\
                      \ that the destination cannot hold."
                    enum:
                    - "Reject"
                    - "Round"
                    type: "string"
                  nulCharacters:
                    default: "Reject"
                    description: "What to do with a NUL character that the destination\
                      \ cannot hold."
                    enum:
                    - "Reject"
                    - "Strip"
                    type: "string"
                  zeroDates:
                    default: "Reject"
                    description: "What to do with a MySQL zero date that the destination\
                      \ cannot hold."
                    enum:
                    - "Reject"
                    - "SetNull"
                    type: "string"
                type: "object"
              deadlineMinutes:
                description: "The run fails after working this long. Time queued or\
                  \ suspended does not count."
                maximum: 525600.0
                minimum: 1.0
                type: "integer"
              destination:
                description: "Where to write it."
                properties:
                  addNewColumns:
                    description: "Adds a source column that the table lacks. An incremental\
                      \ job then reads all rows again, so that old ones get their\
                      \ values."
                    type: "boolean"
                  allowEmpty:
                    default: false
                    description: "Lets Overwrite or Mirror go ahead when the source\
                      \ has no rows."
                    type: "boolean"
                  columnOrder:
                    description: "Pairs columns by position instead of by name: the\
                      \ source's first goes into the first named here, and so on.\
                      \ [\"*\"] is all of the table's, in its order."
                    items:
                      type: "string"
                      maxLength: 4096
                    maxItems: 4096
                    minItems: 1
                    type: "array"
                  create:
                    description: "How createTable and addNewColumns name things and\
                      \ choose types."
                    properties:
                      names:
                        description: "Keep, if unset: names stay as they are. Lower:\
                          \ they are put in lower case."
                        enum:
                        - "Keep"
                        - "Lower"
                        type: "string"
                      types:
                        additionalProperties:
                          type: "string"
                          maxLength: 4096
                        description: "Source types, such as tinyint(1), and the type\
                          \ to make of each. A type without its size stands for all\
                          \ sizes."
                        type: "object"
                        maxProperties: 1000
                        x-kubernetes-validations:
                        - rule: "self.all(key, size(key) <= 317)"
                          message: "a key may have at most 317 characters"
                    type: "object"
                  createTable:
                    default: false
                    description: "Creates each table that does not exist, with its\
                      \ source's keys, indexes, defaults and constraints."
                    type: "boolean"
                  datastore:
                    description: "A Datastore in the same namespace."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
                  files:
                    description: "A folder of a volume, S3, FTP, SFTP or HDFS Datastore,\
                      \ in place of a table."
                    properties:
                      compression:
                        description: "None, Gzip, Bzip2 or Zstd; inside Parquet, None,\
                          \ Snappy, Gzip or Zstd. If unset, a source's is what each\
                          \ file's name ends in (.gz, .bz2, .zst), and a destination's\
                          \ is None, or for Parquet Snappy."
                        pattern: "^([Nn]one|[Gg]zip|[Bb]zip2|[Zz]std|[Ss]nappy)$"
                        type: "string"
                        maxLength: 4096
                      csv:
                        description: "For CSV and TSV."
                        properties:
                          delimiter:
                            description: "What stands between fields; in a destination,\
                              \ one character. If unset, a comma, or for TSV a tab,\
                              \ unless a source's header shows another."
                            maxLength: 8
                            minLength: 1
                            type: "string"
                          emptyRows:
                            description: "Source only. Skip, if unset: a line of only\
                              \ delimiters is skipped and counted, except in Penstock's\
                              \ own exports. Keep: it is a row of NULLs."
                            enum:
                            - "Keep"
                            - "Skip"
                            type: "string"
                          encoding:
                            description: "Such as windows-1252, GBK or UTF-16; UTF-8\
                              \ if unset."
                            type: "string"
                            maxLength: 4096
                          escape:
                            description: "Source only. The character that makes the\
                              \ next one data, such as the backslash of MySQL's OUTFILE\
                              \ and of COPY's text."
                            maxLength: 1
                            minLength: 1
                            type: "string"
                          header:
                            description: "Whether the first line names the columns;\
                              \ true if unset."
                            type: "boolean"
                          nullValue:
                            description: "The field that, without quotes, is NULL;\
                              \ an empty one if unset."
                            maxLength: 64
                            type: "string"
                          quote:
                            description: "The character around fields; a double quote\
                              \ if unset. Empty is none; a value to write that holds\
                              \ the delimiter or a line break is then dirty."
                            maxLength: 1
                            type: "string"
                          skipLines:
                            description: "Source only. Lines to pass over before the\
                              \ header. If unset, those before the line that names\
                              \ the columns."
                            maximum: 1000000.0
                            minimum: 0.0
                            type: "integer"
                          trim:
                            description: "Source only. Drops spaces around each field\
                              \ that has no quotes. If unset, it does where the header\
                              \ has a space after each delimiter."
                            type: "boolean"
                        type: "object"
                      dateFormat:
                        description: "Source only. How dates are written, as a Java\
                          \ pattern such as dd/MM/yyyy. If unset, each column of a\
                          \ file is read in the one way that fits it."
                        type: "string"
                        maxLength: 4096
                      decimalSeparator:
                        description: "Source only. What stands before a number's fraction.\
                          \ If this and groupingSeparator are unset, each column of\
                          \ a file is read in the one way that fits it."
                        maxLength: 1
                        minLength: 1
                        type: "string"
                      fileName:
                        description: "Destination only. The export is exactly one\
                          \ file of this name, in path. Its ending chooses the format\
                          \ and compression."
                        maxLength: 200
                        minLength: 1
                        type: "string"
                      format:
                        description: "If unset, what the path or else the source's\
                          \ files end in (.tsv, .jsonl, .ndjson, .json, .parquet),\
                          \ and otherwise CSV."
                        enum:
                        - "CSV"
                        - "JSONLines"
                        - "Parquet"
                        - "TSV"
                        type: "string"
                      groupingSeparator:
                        description: "Source only. What stands between thousands."
                        maxLength: 1
                        minLength: 1
                        type: "string"
                      maxFileMB:
                        description: "Destination only. The size that no file passes\
                          \ by much; 256 if unset. A smaller export is one file."
                        maximum: 100000.0
                        minimum: 1.0
                        type: "integer"
                      minAge:
                        description: "Source only. Leaves out files that changed less\
                          \ than this long ago, such as 30s, 5m or 1h. With onlyNew,\
                          \ a file that is still changing is left out too, unless\
                          \ this is 0s."
                        pattern: "^([0-9]{1,6}[smhd]){1,4}$"
                        type: "string"
                        maxLength: 4096
                      onlyNew:
                        description: "Source only. Leaves out the files that this\
                          \ job has loaded before."
                        type: "boolean"
                      partitionBy:
                        description: "Destination only. The columns whose values name\
                          \ the folders, as in day=2026-01-31/. The files leave them\
                          \ out."
                        items:
                          type: "string"
                          maxLength: 4096
                        maxItems: 8
                        type: "array"
                      path:
                        description: "Inside the Datastore's root. For a source: a\
                          \ file, a folder, or a glob with *, ? and **. For a destination:\
                          \ a folder."
                        maxLength: 900
                        minLength: 1
                        type: "string"
                      prefix:
                        description: "Destination only. What the files' names begin\
                          \ with; part if unset. Overwrite replaces only files with\
                          \ the same prefix."
                        maxLength: 100
                        minLength: 1
                        type: "string"
                      stateKey:
                        description: "Source only. Jobs with the same key share onlyNew's\
                          \ memory; the CronSyncJob's name, or else the job's, if\
                          \ unset."
                        maxLength: 253
                        minLength: 1
                        type: "string"
                      timestampFormat:
                        description: "Source only. How timestamps are written, such\
                          \ as M/d/yyyy h:mm a; as a date and 10:00:00 if unset."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "path"
                    type: "object"
                  foreignKeys:
                    description: "Enforce, if unset: each table loads after its parents.\
                      \ Defer: tables whose foreign keys form a cycle load unchecked\
                      \ into staging tables, and are checked together at the end of\
                      \ their load."
                    enum:
                    - "Defer"
                    - "Enforce"
                    type: "string"
                  ignoreNewColumns:
                    default: false
                    description: "Leaves out source columns that the table lacks,\
                      \ instead of failing."
                    type: "boolean"
                  indexes:
                    description: "Keep, if unset. Defer: an empty table's plain indexes\
                      \ are dropped for the load, and built after it, also if it fails."
                    enum:
                    - "Defer"
                    - "Keep"
                    type: "string"
                  keys:
                    description: "The conflict key of Ignore, Upsert, Replace and\
                      \ Mirror: the columns of a unique index. The primary key if\
                      \ unset."
                    items:
                      type: "string"
                      maxLength: 4096
                    maxItems: 32
                    type: "array"
                  mode:
                    description: "What happens to a row whose key is already there.\
                      \ Insert, the default unless the source is incremental: it is\
                      \ dirty. Ignore: it is skipped. Upsert: the copied columns are\
                      \ updated. Replace: the other columns also go back to their\
                      \ defaults. Overwrite swaps the table's rows for the new ones\
                      \ in one transaction at the end. Mirror updates, and also deletes\
                      \ the rows that the source lacks."
                    enum:
                    - "Ignore"
                    - "Insert"
                    - "Mirror"
                    - "Overwrite"
                    - "Replace"
                    - "Upsert"
                    type: "string"
                  overwriteWhere:
                    description: "A SQL condition that selects the rows that Overwrite\
                      \ or Mirror replaces; all rows if unset."
                    type: "string"
                    maxLength: 1000000
                  postSql:
                    description: "Statements to run on the destination after the copy,\
                      \ once a run."
                    items:
                      type: "string"
                      maxLength: 1000000
                    maxItems: 1000
                    type: "array"
                  preSql:
                    description: "Statements to run on the destination before the\
                      \ copy, once a run."
                    items:
                      type: "string"
                      maxLength: 1000000
                    maxItems: 1000
                    type: "array"
                  schema:
                    description: "The table's schema; the login's default if unset."
                    type: "string"
                    maxLength: 4096
                  sqlTimeoutMinutes:
                    description: "The time limit of each preSql and postSql statement.\
                      \ It wins over the channel's."
                    maximum: 2880.0
                    minimum: 1.0
                    type: "integer"
                  table:
                    description: "The table; the source's name if unset."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
                  triggers:
                    description: "What the table's triggers may do. Unset, they fire,\
                      \ and one that changes a copied value fails the run. Fire: they\
                      \ may change values. Skip: they do not fire, which needs PostgreSQL\
                      \ and the table's owner."
                    enum:
                    - "Fire"
                    - "Skip"
                    type: "string"
                required:
                - "datastore"
                type: "object"
                x-kubernetes-validations:
                - message: "overwriteWhere needs mode Overwrite or Mirror"
                  rule: "!has(self.overwriteWhere) || (has(self.mode) && self.mode\
                    \ in ['Overwrite', 'Mirror'])"
              expectedMinutes:
                description: "How long the run should take from its first admission.\
                  \ Past that, the alert PenstockJobOverdue fires; the run goes on."
                maximum: 525600.0
                minimum: 1.0
                type: "integer"
              parameters:
                additionalProperties:
                  type: "string"
                  maxLength: 1000000
                description: "Values for ${name} in where, query, table names, paths,\
                  \ value, overwriteWhere, preSql and postSql."
                type: "object"
                maxProperties: 1000
                x-kubernetes-validations:
                - rule: "self.all(key, size(key) <= 317)"
                  message: "a key may have at most 317 characters"
              priority:
                description: "Among its namespace's waiting jobs, it lets those of\
                  \ a higher priority go first; Normal if unset, and Low in a backfill."
                enum:
                - "High"
                - "Low"
                - "Normal"
                type: "string"
              retries:
                description: "How many transient failures in a row, with no progress\
                  \ between them, are tried again. Evictions do not count. If unset\
                  \ it is 3, but on a cluster a job outlasts an outage of 14 minutes,\
                  \ and waits for its Secrets."
                maximum: 1000.0
                minimum: 0.0
                type: "integer"
              runKey:
                description: "Names the run. A finished run is never repeated; a new\
                  \ runKey starts a new one."
                maxLength: 253
                type: "string"
              source:
                description: "What to read."
                properties:
                  changes:
                    description: "Makes the job a real-time one: it loads its tables,\
                      \ and then applies every change in the source's log."
                    properties:
                      allowUnboundedLog:
                        description: "Accepts a PostgreSQL source that would keep\
                          \ WAL for the job's slot without limit."
                        type: "boolean"
                      initialLoad:
                        description: "With false, nothing is loaded, and the stream\
                          \ begins at the source's present position."
                        type: "boolean"
                      onSchemaChange:
                        description: "Stop, if unset: the job fails when a table changes.\
                          \ Follow: it adds and widens columns, and loads the table\
                          \ again for other changes."
                        enum:
                        - "Follow"
                        - "Stop"
                        type: "string"
                      stateKey:
                        description: "Jobs with the same key go on from the same position;\
                          \ the CronSyncJob's name, or else the job's, if unset."
                        maxLength: 253
                        minLength: 1
                        type: "string"
                      stopWhenCaughtUp:
                        description: "Succeeds once all that the source had committed\
                          \ at that moment has arrived. Setting it on a running job\
                          \ is the cut-over."
                        type: "boolean"
                    type: "object"
                  consistency:
                    description: "Snapshot, if unset: all slices and tables show one\
                      \ moment, also after a restart. PerSlice: each slice shows the\
                      \ moment when it is read."
                    enum:
                    - "PerSlice"
                    - "Snapshot"
                    type: "string"
                  datastore:
                    description: "A Datastore in the same namespace. Shards may each\
                      \ name their own instead."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
                  files:
                    description: "Files of a volume, S3, FTP, SFTP or HDFS Datastore."
                    properties:
                      compression:
                        description: "None, Gzip, Bzip2 or Zstd; inside Parquet, None,\
                          \ Snappy, Gzip or Zstd. If unset, a source's is what each\
                          \ file's name ends in (.gz, .bz2, .zst), and a destination's\
                          \ is None, or for Parquet Snappy."
                        pattern: "^([Nn]one|[Gg]zip|[Bb]zip2|[Zz]std|[Ss]nappy)$"
                        type: "string"
                        maxLength: 4096
                      csv:
                        description: "For CSV and TSV."
                        properties:
                          delimiter:
                            description: "What stands between fields; in a destination,\
                              \ one character. If unset, a comma, or for TSV a tab,\
                              \ unless a source's header shows another."
                            maxLength: 8
                            minLength: 1
                            type: "string"
                          emptyRows:
                            description: "Source only. Skip, if unset: a line of only\
                              \ delimiters is skipped and counted, except in Penstock's\
                              \ own exports. Keep: it is a row of NULLs."
                            enum:
                            - "Keep"
                            - "Skip"
                            type: "string"
                          encoding:
                            description: "Such as windows-1252, GBK or UTF-16; UTF-8\
                              \ if unset."
                            type: "string"
                            maxLength: 4096
                          escape:
                            description: "Source only. The character that makes the\
                              \ next one data, such as the backslash of MySQL's OUTFILE\
                              \ and of COPY's text."
                            maxLength: 1
                            minLength: 1
                            type: "string"
                          header:
                            description: "Whether the first line names the columns;\
                              \ true if unset."
                            type: "boolean"
                          nullValue:
                            description: "The field that, without quotes, is NULL;\
                              \ an empty one if unset."
                            maxLength: 64
                            type: "string"
                          quote:
                            description: "The character around fields; a double quote\
                              \ if unset. Empty is none; a value to write that holds\
                              \ the delimiter or a line break is then dirty."
                            maxLength: 1
                            type: "string"
                          skipLines:
                            description: "Source only. Lines to pass over before the\
                              \ header. If unset, those before the line that names\
                              \ the columns."
                            maximum: 1000000.0
                            minimum: 0.0
                            type: "integer"
                          trim:
                            description: "Source only. Drops spaces around each field\
                              \ that has no quotes. If unset, it does where the header\
                              \ has a space after each delimiter."
                            type: "boolean"
                        type: "object"
                      dateFormat:
                        description: "Source only. How dates are written, as a Java\
                          \ pattern such as dd/MM/yyyy. If unset, each column of a\
                          \ file is read in the one way that fits it."
                        type: "string"
                        maxLength: 4096
                      decimalSeparator:
                        description: "Source only. What stands before a number's fraction.\
                          \ If this and groupingSeparator are unset, each column of\
                          \ a file is read in the one way that fits it."
                        maxLength: 1
                        minLength: 1
                        type: "string"
                      fileName:
                        description: "Destination only. The export is exactly one\
                          \ file of this name, in path. Its ending chooses the format\
                          \ and compression."
                        maxLength: 200
                        minLength: 1
                        type: "string"
                      format:
                        description: "If unset, what the path or else the source's\
                          \ files end in (.tsv, .jsonl, .ndjson, .json, .parquet),\
                          \ and otherwise CSV."
                        enum:
                        - "CSV"
                        - "JSONLines"
                        - "Parquet"
                        - "TSV"
                        type: "string"
                      groupingSeparator:
                        description: "Source only. What stands between thousands."
                        maxLength: 1
                        minLength: 1
                        type: "string"
                      maxFileMB:
                        description: "Destination only. The size that no file passes\
                          \ by much; 256 if unset. A smaller export is one file."
                        maximum: 100000.0
                        minimum: 1.0
                        type: "integer"
                      minAge:
                        description: "Source only. Leaves out files that changed less\
                          \ than this long ago, such as 30s, 5m or 1h. With onlyNew,\
                          \ a file that is still changing is left out too, unless\
                          \ this is 0s."
                        pattern: "^([0-9]{1,6}[smhd]){1,4}$"
                        type: "string"
                        maxLength: 4096
                      onlyNew:
                        description: "Source only. Leaves out the files that this\
                          \ job has loaded before."
                        type: "boolean"
                      partitionBy:
                        description: "Destination only. The columns whose values name\
                          \ the folders, as in day=2026-01-31/. The files leave them\
                          \ out."
                        items:
                          type: "string"
                          maxLength: 4096
                        maxItems: 8
                        type: "array"
                      path:
                        description: "Inside the Datastore's root. For a source: a\
                          \ file, a folder, or a glob with *, ? and **. For a destination:\
                          \ a folder."
                        maxLength: 900
                        minLength: 1
                        type: "string"
                      prefix:
                        description: "Destination only. What the files' names begin\
                          \ with; part if unset. Overwrite replaces only files with\
                          \ the same prefix."
                        maxLength: 100
                        minLength: 1
                        type: "string"
                      stateKey:
                        description: "Source only. Jobs with the same key share onlyNew's\
                          \ memory; the CronSyncJob's name, or else the job's, if\
                          \ unset."
                        maxLength: 253
                        minLength: 1
                        type: "string"
                      timestampFormat:
                        description: "Source only. How timestamps are written, such\
                          \ as M/d/yyyy h:mm a; as a date and 10:00:00 if unset."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "path"
                    type: "object"
                  incremental:
                    description: "Copies only the rows past the last successful run's\
                      \ mark."
                    properties:
                      backfill:
                        description: "Copies all rows that the filter selects, and\
                          \ neither reads nor moves the mark."
                        type: "boolean"
                      column:
                        description: "A time or number column that grows with each\
                          \ change."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      fallbackColumn:
                        description: "A column of the same type that counts where\
                          \ column is NULL, such as created_at. Without it, each run\
                          \ reads all those rows."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      lookback:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "How far before the mark a run starts, to catch\
                          \ late commits: a time such as 30s or 1h, or a number. If\
                          \ unset, 5m for a time and 0 for a number. Into files, the\
                          \ newest rows wait that long instead."
                        x-kubernetes-int-or-string: true
                      stateKey:
                        description: "Jobs with the same key share their marks; the\
                          \ CronSyncJob's name, or else the job's, if unset."
                        maxLength: 253
                        minLength: 1
                        type: "string"
                    required:
                    - "column"
                    type: "object"
                  query:
                    description: "A SELECT. It runs as one slice, unless splitKey\
                      \ names one of its columns."
                    minLength: 1
                    type: "string"
                    maxLength: 1000000
                  schema:
                    description: "The schema; the login's default if unset."
                    type: "string"
                    maxLength: 4096
                  shards:
                    description: "The physical tables of one logical table, all into\
                      \ destination.table."
                    items:
                      properties:
                        datastore:
                          description: "A Datastore in the same namespace; source.datastore\
                            \ if unset."
                          minLength: 1
                          type: "string"
                          maxLength: 4096
                        schema:
                          description: "The schema; source.schema if unset."
                          type: "string"
                          maxLength: 4096
                        tables:
                          description: "Names, or patterns with * and ?."
                          items:
                            type: "string"
                            maxLength: 4096
                          maxItems: 10000
                          minItems: 1
                          type: "array"
                      required:
                      - "tables"
                      type: "object"
                    maxItems: 256
                    minItems: 1
                    type: "array"
                  splitKey:
                    description: "The column to slice on; the primary key if unset.\
                      \ It should be indexed."
                    type: "string"
                    maxLength: 4096
                  table:
                    description: "A table or view."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
                  tables:
                    description: "Many tables of a schema, each into the table of\
                      \ its name."
                    properties:
                      exclude:
                        description: "Names or patterns to leave out."
                        items:
                          type: "string"
                          maxLength: 4096
                        maxItems: 10000
                        type: "array"
                      include:
                        description: "Names, or patterns with * and ?; every table\
                          \ if unset. Views are never included."
                        items:
                          type: "string"
                          maxLength: 4096
                        maxItems: 10000
                        type: "array"
                      overrides:
                        description: "Settings for single tables."
                        items:
                          properties:
                            columns:
                              description: "Changes these columns, and keeps the others.\
                                \ The source evaluates an expression, so a masked\
                                \ value never leaves it."
                              items:
                                properties:
                                  expression:
                                    description: "A SQL expression in place of its\
                                      \ values."
                                    type: "string"
                                    maxLength: 1000000
                                  from:
                                    description: "The column that it renames."
                                    type: "string"
                                    maxLength: 4096
                                  name:
                                    description: "A column of the table, or with from\
                                      \ its new name."
                                    minLength: 1
                                    type: "string"
                                    maxLength: 4096
                                  type:
                                    description: "The type that createTable or addNewColumns\
                                      \ gives it."
                                    type: "string"
                                    maxLength: 4096
                                  value:
                                    anyOf:
                                    - type: "integer"
                                    - type: "string"
                                    description: "A constant, as text, in place of\
                                      \ its values."
                                    x-kubernetes-int-or-string: true
                                required:
                                - "name"
                                type: "object"
                              maxItems: 200
                              type: "array"
                            incrementalColumn:
                              description: "Its column in place of source.incremental.column,\
                                \ or \"\" to copy all its rows each time."
                              type: "string"
                              maxLength: 4096
                            keys:
                              description: "Its conflict key, in place of destination.keys."
                              items:
                                type: "string"
                                maxLength: 4096
                              maxItems: 32
                              type: "array"
                            name:
                              description: "Its name in the destination."
                              minLength: 1
                              type: "string"
                              maxLength: 4096
                            splitKey:
                              description: "Its column to slice on, in place of source.splitKey."
                              type: "string"
                              maxLength: 4096
                            table:
                              description: "The source table."
                              minLength: 1
                              type: "string"
                              maxLength: 4096
                            where:
                              description: "Its filter, in place of source.where."
                              type: "string"
                              maxLength: 1000000
                          required:
                          - "table"
                          type: "object"
                        maxItems: 10000
                        type: "array"
                      schemas:
                        description: "Several schemas, in place of source.schema.\
                          \ Each goes to the schema of its own name. A table may then\
                          \ be written as schema.table."
                        items:
                          type: "string"
                          maxLength: 4096
                        maxItems: 1000
                        minItems: 1
                        type: "array"
                    type: "object"
                  where:
                    description: "A SQL condition that selects the rows to copy."
                    type: "string"
                    maxLength: 1000000
                type: "object"
                x-kubernetes-validations:
                - message: "set exactly one of table, query, tables, shards and files"
                  rule: "(has(self.table) ? 1 : 0) + (has(self.query) ? 1 : 0) + (has(self.tables)\
                    \ ? 1 : 0) + (has(self.shards) ? 1 : 0) + (has(self.files) ? 1\
                    \ : 0) == 1"
                - message: "datastore is required"
                  rule: "has(self.datastore) || has(self.shards)"
              suspend:
                default: false
                description: "Stops the workers and frees the quota. The run carries\
                  \ on when this is false again."
                type: "boolean"
              ttlSecondsAfterFinished:
                description: "Deletes the job this long after it has succeeded or\
                  \ failed; the chart's value (never) if unset. A schedule's jobs\
                  \ go by its history limits instead."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              verify:
                default: "None"
                description: "Reads both ends again after the copy. Count checks that\
                  \ each row is there, and Checksum also each value."
                enum:
                - "Checksum"
                - "Count"
                - "None"
                type: "string"
              worker:
                description: "The worker pods' resources and placement."
                properties:
                  affinity:
                    description: "As on a pod."
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                  type: "object"
                                weight:
                                  type: "integer"
                                  maximum: 2147483647
                              type: "object"
                            type: "array"
                            maxItems: 1000
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                  type: "object"
                                type: "array"
                                maxItems: 1000
                            type: "object"
                        type: "object"
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                maxLength: 4096
                                              operator:
                                                type: "string"
                                                maxLength: 4096
                                              values:
                                                items:
                                                  type: "string"
                                                  maxLength: 4096
                                                type: "array"
                                                maxItems: 1000
                                            type: "object"
                                          type: "array"
                                          maxItems: 1000
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                            maxLength: 4096
                                          type: "object"
                                          maxProperties: 1000
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                        maxLength: 4096
                                      type: "array"
                                      maxItems: 1000
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                        maxLength: 4096
                                      type: "array"
                                      maxItems: 1000
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                maxLength: 4096
                                              operator:
                                                type: "string"
                                                maxLength: 4096
                                              values:
                                                items:
                                                  type: "string"
                                                  maxLength: 4096
                                                type: "array"
                                                maxItems: 1000
                                            type: "object"
                                          type: "array"
                                          maxItems: 1000
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                            maxLength: 4096
                                          type: "object"
                                          maxProperties: 1000
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                        maxLength: 4096
                                      type: "array"
                                      maxItems: 1000
                                    topologyKey:
                                      type: "string"
                                      maxLength: 4096
                                  type: "object"
                                weight:
                                  type: "integer"
                                  maximum: 2147483647
                              type: "object"
                            type: "array"
                            maxItems: 1000
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                        maxLength: 4096
                                      type: "object"
                                      maxProperties: 1000
                                  type: "object"
                                matchLabelKeys:
                                  items:
                                    type: "string"
                                    maxLength: 4096
                                  type: "array"
                                  maxItems: 1000
                                mismatchLabelKeys:
                                  items:
                                    type: "string"
                                    maxLength: 4096
                                  type: "array"
                                  maxItems: 1000
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                        maxLength: 4096
                                      type: "object"
                                      maxProperties: 1000
                                  type: "object"
                                namespaces:
                                  items:
                                    type: "string"
                                    maxLength: 4096
                                  type: "array"
                                  maxItems: 1000
                                topologyKey:
                                  type: "string"
                                  maxLength: 4096
                              type: "object"
                            type: "array"
                            maxItems: 1000
                        type: "object"
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                maxLength: 4096
                                              operator:
                                                type: "string"
                                                maxLength: 4096
                                              values:
                                                items:
                                                  type: "string"
                                                  maxLength: 4096
                                                type: "array"
                                                maxItems: 1000
                                            type: "object"
                                          type: "array"
                                          maxItems: 1000
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                            maxLength: 4096
                                          type: "object"
                                          maxProperties: 1000
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                        maxLength: 4096
                                      type: "array"
                                      maxItems: 1000
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                        maxLength: 4096
                                      type: "array"
                                      maxItems: 1000
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                maxLength: 4096
                                              operator:
                                                type: "string"
                                                maxLength: 4096
                                              values:
                                                items:
                                                  type: "string"
                                                  maxLength: 4096
                                                type: "array"
                                                maxItems: 1000
                                            type: "object"
                                          type: "array"
                                          maxItems: 1000
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                            maxLength: 4096
                                          type: "object"
                                          maxProperties: 1000
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                        maxLength: 4096
                                      type: "array"
                                      maxItems: 1000
                                    topologyKey:
                                      type: "string"
                                      maxLength: 4096
                                  type: "object"
                                weight:
                                  type: "integer"
                                  maximum: 2147483647
                              type: "object"
                            type: "array"
                            maxItems: 1000
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                        maxLength: 4096
                                      type: "object"
                                      maxProperties: 1000
                                  type: "object"
                                matchLabelKeys:
                                  items:
                                    type: "string"
                                    maxLength: 4096
                                  type: "array"
                                  maxItems: 1000
                                mismatchLabelKeys:
                                  items:
                                    type: "string"
                                    maxLength: 4096
                                  type: "array"
                                  maxItems: 1000
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            maxLength: 4096
                                          operator:
                                            type: "string"
                                            maxLength: 4096
                                          values:
                                            items:
                                              type: "string"
                                              maxLength: 4096
                                            type: "array"
                                            maxItems: 1000
                                        type: "object"
                                      type: "array"
                                      maxItems: 1000
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                        maxLength: 4096
                                      type: "object"
                                      maxProperties: 1000
                                  type: "object"
                                namespaces:
                                  items:
                                    type: "string"
                                    maxLength: 4096
                                  type: "array"
                                  maxItems: 1000
                                topologyKey:
                                  type: "string"
                                  maxLength: 4096
                              type: "object"
                            type: "array"
                            maxItems: 1000
                        type: "object"
                    type: "object"
                  annotations:
                    additionalProperties:
                      type: "string"
                      maxLength: 1000000
                    description: "Annotations for the pods."
                    type: "object"
                    maxProperties: 1000
                    x-kubernetes-validations:
                    - rule: "self.all(key, size(key) <= 317)"
                      message: "a key may have at most 317 characters"
                  cpu:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Each pod's CPU request, at most 4 unless the chart\
                      \ raises that; the chart's value (1) if unset."
                    x-kubernetes-int-or-string: true
                  cpuLimit:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Each pod's CPU limit; the chart's value (none) if\
                      \ unset."
                    x-kubernetes-int-or-string: true
                  ephemeralStorage:
                    description: "Each pod's request and limit of local disk, in Mi\
                      \ or Gi. If unset it requests none, and its /tmp may take the\
                      \ chart's value (10Gi)."
                    maxLength: 16
                    pattern: "^[0-9]+(Mi|(\\.(5|25|75))?Gi)$"
                    type: "string"
                  labels:
                    additionalProperties:
                      type: "string"
                      maxLength: 4096
                    description: "More labels for the pods."
                    type: "object"
                    maxProperties: 1000
                    x-kubernetes-validations:
                    - rule: "self.all(key, size(key) <= 317)"
                      message: "a key may have at most 317 characters"
                  memory:
                    description: "Each pod's memory in Mi or Gi, at most 16Gi unless\
                      \ the chart raises that; the chart's value (512Mi) if unset.\
                      \ It sizes the heap."
                    maxLength: 16
                    pattern: "^[0-9]+(Mi|(\\.(5|25|75))?Gi)$"
                    type: "string"
                  nodeSelector:
                    additionalProperties:
                      type: "string"
                      maxLength: 4096
                    description: "As on a pod."
                    type: "object"
                    maxProperties: 1000
                    x-kubernetes-validations:
                    - rule: "self.all(key, size(key) <= 317)"
                      message: "a key may have at most 317 characters"
                  priorityClassName:
                    description: "As on a pod."
                    type: "string"
                    maxLength: 4096
                  tolerations:
                    description: "As on a pod."
                    items:
                      properties:
                        effect:
                          description: "The taint's effect."
                          type: "string"
                          maxLength: 4096
                        key:
                          description: "The taint's key."
                          type: "string"
                          maxLength: 4096
                        operator:
                          description: "Equal or Exists."
                          type: "string"
                          maxLength: 4096
                        tolerationSeconds:
                          description: "How long a NoExecute taint is tolerated."
                          type: "integer"
                        value:
                          description: "The taint's value."
                          type: "string"
                          maxLength: 4096
                      type: "object"
                    type: "array"
                    maxItems: 1000
                type: "object"
                x-kubernetes-validations:
                - message: "cpu must be a positive quantity, such as 500m or 2"
                  rule: "!has(self.cpu) || (type(self.cpu) == int ? self.cpu > 0 :\
                    \ isQuantity(self.cpu) && quantity(self.cpu).isGreaterThan(quantity('0')))"
                - message: "memory must be at least 256Mi"
                  rule: "!has(self.memory) || (isQuantity(self.memory) && !quantity(self.memory).isLessThan(quantity('256Mi')))"
            required:
            - "destination"
            - "source"
            type: "object"
            x-kubernetes-validations:
            - message: "a source.query, shards or files needs destination.table"
              rule: "has(self.source.table) || has(self.source.tables) || has(self.destination.table)\
                \ || has(self.destination.files)"
            - message: "Overwrite from a filtered source needs destination.overwriteWhere,\
                \ which selects the rows to replace"
              rule: "!has(self.destination.mode) || self.destination.mode != 'Overwrite'\
                \ || !has(self.source.where) || has(self.destination.overwriteWhere)\
                \ || has(self.destination.files)"
          status:
            properties:
              attempt:
                description: "How many attempts have started."
                type: "integer"
              completionTime:
                description: "When the run succeeded or failed."
                type: "string"
              concurrency:
                description: "Threads asked for, granted and usable."
                properties:
                  actual:
                    description: "The threads that the plan can use."
                    type: "integer"
                  granted:
                    description: "The threads that admission allowed."
                    type: "integer"
                  idle:
                    description: "The threads that a skewed tail has left without\
                      \ a slice; unset if there is none."
                    type: "integer"
                  limitedBy:
                    description: "Why actual is below requested: Quota, NoSplitKey,\
                      \ UnorderedSplitKey, SelfReference, Aggregate, KeyNotExported,\
                      \ FewRegions, FewFiles, FileOrder or FewSlices."
                    type: "string"
                  requested:
                    description: "channel.concurrency."
                    type: "integer"
                type: "object"
              conditions:
                description: "Admitted, Ready, Reconciling, Stalled, Complete and\
                  \ Failed."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When its status last changed."
                      type: "string"
                    message:
                      description: "Why, in words."
                      type: "string"
                    observedGeneration:
                      description: "The generation that it describes."
                      type: "integer"
                    reason:
                      description: "Why, as a stable word."
                      type: "string"
                    status:
                      description: "True or False."
                      type: "string"
                    type:
                      description: "The condition's name."
                      type: "string"
                  type: "object"
                type: "array"
              duration:
                description: "The time from startTime to completionTime, or to the\
                  \ latest figures."
                type: "string"
              failedTables:
                description: "The tables that a run of several failed on; the first\
                  \ 20."
                items:
                  type: "string"
                type: "array"
              grant:
                description: "The connections that the job holds now."
                properties:
                  bytesPerThread:
                    description: "Each thread's part of a quota's maxReadMbps, in\
                      \ bytes a second."
                    type: "integer"
                  endless:
                    description: "True for a stream that does not end, so that no\
                      \ job waits for its connections."
                    type: "boolean"
                  quotas:
                    description: "The ConnectionQuotas that applied at admission."
                    items:
                      type: "string"
                    type: "array"
                  readEndpoints:
                    description: "The servers read."
                    items:
                      type: "string"
                    type: "array"
                  reads:
                    description: "For a real-time job, the connections held on its\
                      \ source."
                    type: "integer"
                  threads:
                    description: "The connections held on each endpoint, unless reads\
                      \ says otherwise."
                    type: "integer"
                  time:
                    description: "When it was given."
                    type: "string"
                  workerThreads:
                    description: "The threads of each pod."
                    items:
                      type: "integer"
                    type: "array"
                  writeEndpoints:
                    description: "The servers written."
                    items:
                      type: "string"
                    type: "array"
                type: "object"
              marks:
                description: "The incremental marks that the run has set by succeeding;\
                  \ the first 20."
                items:
                  properties:
                    column:
                      description: "Its incremental column."
                      type: "string"
                    table:
                      description: "The source table."
                      type: "string"
                    value:
                      description: "The value that the next run goes on from."
                      type: "string"
                  type: "object"
                type: "array"
              message:
                description: "Why, and what to do about it."
                type: "string"
              observedGeneration:
                default: -1
                description: "The generation that this status describes; -1 until\
                  \ the operator has looked."
                type: "integer"
              phase:
                description: "Where the job stands."
                enum:
                - "Failed"
                - "Pending"
                - "Running"
                - "Stopping"
                - "Succeeded"
                - "Suspended"
                type: "string"
              progress:
                description: "The run's counts, over all its attempts."
                properties:
                  bytesRead:
                    description: "The lengths of the values read."
                    type: "integer"
                  conversions:
                    description: "Values changed by spec.conversions."
                    properties:
                      excessPrecision:
                        description: "Values rounded."
                        type: "integer"
                      nulCharacters:
                        description: "Values stripped of NUL characters."
                        type: "integer"
                      zeroDates:
                        description: "Zero dates set to NULL."
                        type: "integer"
                    type: "object"
                  lastProgressTime:
                    description: "When a row last moved."
                    type: "string"
                  percentDone:
                    description: "Rows read, in percent of those expected; 100 only\
                      \ on success."
                    type: "integer"
                  rowsDeleted:
                    description: "Rows that mode Mirror deleted, since the source\
                      \ lacks them."
                    type: "integer"
                  rowsDirty:
                    description: "Rows rejected, and saved in the ledger."
                    type: "integer"
                  rowsEstimated:
                    description: "The source's estimate of the rows to copy."
                    type: "integer"
                  rowsRead:
                    description: "Always rowsWritten + rowsDirty + rowsSkipped."
                    type: "integer"
                  rowsSkipped:
                    description: "Rows that mode Ignore left out."
                    type: "integer"
                  rowsUnchanged:
                    description: "Those of rowsWritten that Upsert, Replace or Mirror\
                      \ found as they should be, and did not write again."
                    type: "integer"
                  rowsWritten:
                    description: "Rows written. While workers run, the counts include\
                      \ slices not yet committed."
                    type: "integer"
                  secondsRemaining:
                    description: "How long the expected rows take at the present rate;\
                      \ unset if unknown."
                    type: "integer"
                  slices:
                    description: "slicesDone/slicesTotal."
                    type: "string"
                  slicesDone:
                    description: "Slices committed."
                    type: "integer"
                  slicesTotal:
                    description: "Slices planned."
                    type: "integer"
                type: "object"
              queueTime:
                description: "The job's place in the queue."
                type: "string"
              reason:
                description: "Why, as a stable word."
                type: "string"
              run:
                description: "The operator's notes on the run."
                properties:
                  activeSeconds:
                    description: "The time that earlier attempts count against deadlineMinutes."
                    type: "integer"
                  committed:
                    description: "The counts of its committed slices alone; unset\
                      \ until it has a plan."
                    properties:
                      bytesRead:
                        description: "The lengths of the values read."
                        type: "integer"
                      conversions:
                        description: "Values changed by spec.conversions."
                        properties:
                          excessPrecision:
                            description: "Values rounded."
                            type: "integer"
                          nulCharacters:
                            description: "Values stripped of NUL characters."
                            type: "integer"
                          zeroDates:
                            description: "Zero dates set to NULL."
                            type: "integer"
                        type: "object"
                      lastProgressTime:
                        description: "When a row last moved."
                        type: "string"
                      percentDone:
                        description: "Rows read, in percent of those expected; 100\
                          \ only on success."
                        type: "integer"
                      rowsDeleted:
                        description: "Rows that mode Mirror deleted, since the source\
                          \ lacks them."
                        type: "integer"
                      rowsDirty:
                        description: "Rows rejected, and saved in the ledger."
                        type: "integer"
                      rowsEstimated:
                        description: "The source's estimate of the rows to copy."
                        type: "integer"
                      rowsRead:
                        description: "Always rowsWritten + rowsDirty + rowsSkipped."
                        type: "integer"
                      rowsSkipped:
                        description: "Rows that mode Ignore left out."
                        type: "integer"
                      rowsUnchanged:
                        description: "Those of rowsWritten that Upsert, Replace or\
                          \ Mirror found as they should be, and did not write again."
                        type: "integer"
                      rowsWritten:
                        description: "Rows written. While workers run, the counts\
                          \ include slices not yet committed."
                        type: "integer"
                      secondsRemaining:
                        description: "How long the expected rows take at the present\
                          \ rate; unset if unknown."
                        type: "integer"
                      slices:
                        description: "slicesDone/slicesTotal."
                        type: "string"
                      slicesDone:
                        description: "Slices committed."
                        type: "integer"
                      slicesTotal:
                        description: "Slices planned."
                        type: "integer"
                    type: "object"
                  digests:
                    description: "Digests of what the latest attempt was given."
                    properties:
                      copied:
                        description: "Of what is copied."
                        type: "string"
                      datastores:
                        description: "Of the two Datastores."
                        type: "string"
                      settings:
                        description: "Of all settings, the chart's defaults included."
                        type: "string"
                    type: "object"
                  failures:
                    description: "Transient failures in a row with no progress."
                    type: "integer"
                  retry:
                    description: "The value of the annotation penstock.io/retry that\
                      \ was last seen."
                    type: "string"
                  retryTime:
                    description: "When the back-off after it ends."
                    type: "string"
                  slicesAtFailure:
                    description: "The slices done at the last such failure."
                    type: "integer"
                  stage:
                    description: "What a real-time job's latest or next attempt does;\
                      \ Stream if unset."
                    enum:
                    - "Clean"
                    - "Load"
                    - "Restore"
                    - "Stream"
                    type: "string"
                  stalls:
                    description: "Attempts in a row that got nowhere through no fault\
                      \ of the job's."
                    properties:
                      count:
                        description: "How many."
                        type: "integer"
                      slices:
                        description: "The slices done at the last."
                        type: "integer"
                    type: "object"
                type: "object"
              runKey:
                description: "The run that this status describes."
                type: "string"
              snapshot:
                description: "The moment that the copy shows; absent under PerSlice."
                properties:
                  time:
                    description: "When the latest attempt took it."
                    type: "string"
                type: "object"
              startTime:
                description: "When the run was first admitted."
                type: "string"
              stream:
                description: "Where a real-time job is in its source's log."
                properties:
                  deletes:
                    description: "The deletes that the run has applied."
                    type: "integer"
                  inserts:
                    description: "The inserts that the run has applied."
                    type: "integer"
                  lagSeconds:
                    description: "How long ago the source committed the oldest change\
                      \ that has not arrived; unset unless the job is streaming."
                    type: "number"
                  position:
                    description: "The place in the log up to which all changes have\
                      \ arrived; unset before the first load is done."
                    type: "string"
                  retainedBytes:
                    description: "The WAL that a PostgreSQL source keeps for the job's\
                      \ slot; 0 for other sources."
                    type: "integer"
                  spareBytes:
                    description: "How much more WAL it will keep before it gives the\
                      \ slot up; unset if it has no limit."
                    type: "integer"
                  updates:
                    description: "The updates that the run has applied."
                    type: "integer"
                type: "object"
              tables:
                description: "Progress by table, where a run has several."
                properties:
                  done:
                    description: "Tables that are copied."
                    type: "integer"
                  list:
                    description: "At most 20 of them: first those under way, then\
                      \ those with dirty rows. `penstock run -o json` lists all, also\
                      \ for a run that has finished."
                    items:
                      properties:
                        name:
                          description: "The destination table."
                          type: "string"
                        rowsDirty:
                          description: "Its rejected rows."
                          type: "integer"
                        rowsWritten:
                          description: "Its rows in committed slices."
                          type: "integer"
                        slices:
                          description: "Its slices, as done/planned."
                          type: "string"
                      type: "object"
                    type: "array"
                  total:
                    description: "Tables that are planned."
                    type: "integer"
                type: "object"
              throttle:
                description: "The rate limit in force and the current rate."
                properties:
                  bytesPerSecond:
                    description: "Bytes read a second, over the last five seconds."
                    type: "integer"
                  ceilingBytesPerSecond:
                    description: "The byte limit in force, over all workers; unset\
                      \ if there is none."
                    type: "integer"
                  ceilingRowsPerSecond:
                    description: "The row limit; unset if there is none."
                    type: "integer"
                  rowsPerSecond:
                    description: "Rows read a second, over the last five seconds."
                    type: "integer"
                type: "object"
              waitingFor:
                description: "The quota that the job waits for."
                type: "string"
              workers:
                description: "The pods of the latest attempt."
                items:
                  properties:
                    cpuPercent:
                      description: "CPU in use, in percent of the request."
                      type: "integer"
                    memoryPercent:
                      description: "Memory in use by the JVM, in percent of the request."
                      type: "integer"
                    node:
                      description: "Its node."
                      type: "string"
                    pod:
                      description: "The pod's name."
                      type: "string"
                    startTime:
                      description: "When it started."
                      type: "string"
                    threadsRunning:
                      description: "Its threads that hold a slice."
                      type: "integer"
                    threadsTotal:
                      description: "Its threads."
                      type: "integer"
                  type: "object"
                type: "array"
            type: "object"
            default:
              observedGeneration: -1
        type: "object"
        description: "One copy from a source to a destination."
        required:
        - "spec"
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: "Phase"
      type: "string"
      jsonPath: ".status.phase"
      priority: 0
    - name: "Reason"
      type: "string"
      jsonPath: ".status.reason"
      priority: 0
    - name: "Threads"
      type: "integer"
      jsonPath: ".status.concurrency.actual"
      priority: 0
    - name: "Slices"
      type: "string"
      jsonPath: ".status.progress.slices"
      priority: 0
    - name: "Rows"
      type: "integer"
      jsonPath: ".status.progress.rowsWritten"
      priority: 0
    - name: "Dirty"
      type: "integer"
      jsonPath: ".status.progress.rowsDirty"
      priority: 0
    - name: "Percent"
      type: "integer"
      jsonPath: ".status.progress.percentDone"
      priority: 0
    - name: "Duration"
      type: "string"
      jsonPath: ".status.duration"
      priority: 0
    - name: "Source"
      type: "string"
      jsonPath: ".spec.source.datastore"
      priority: 1
    - name: "Destination"
      type: "string"
      jsonPath: ".spec.destination.datastore"
      priority: 1
    - name: "Waiting-For"
      type: "string"
      jsonPath: ".status.waitingFor"
      priority: 1
    - name: "Age"
      type: "date"
      jsonPath: ".metadata.creationTimestamp"
      priority: 0
