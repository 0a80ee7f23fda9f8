# Generated from the Java types by `make generate`.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "connectionquotas.penstock.io"
spec:
  group: "penstock.io"
  names:
    kind: "ConnectionQuota"
    categories:
    - "penstock"
    plural: "connectionquotas"
    singular: "connectionquota"
  scope: "Cluster"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              endpoints:
                description: "Every host:port of one server. The quota applies to\
                  \ each job, in any namespace, whose Datastore is at one of them."
                items:
                  type: "string"
                  maxLength: 4096
                  pattern: "^([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+\\]):[1-9][0-9]{0,4}$"
                maxItems: 64
                minItems: 1
                type: "array"
              maxPerNamespace:
                description: "The most reads, and the most writes, that the jobs of\
                  \ one namespace hold."
                maximum: 100000.0
                minimum: 1.0
                type: "integer"
              maxReadConnections:
                default: 15
                description: "The most connections that jobs hold to read from the\
                  \ server. 0 holds every new job that would read."
                maximum: 100000.0
                minimum: 0.0
                type: "integer"
              maxReadMbps:
                description: "The most MB a second that all jobs together read from\
                  \ the server. Each read connection gets an equal part."
                maximum: 1000000.0
                minimum: 1.0
                type: "number"
              maxWriteConnections:
                default: 3
                description: "The most connections that jobs hold to write to the\
                  \ server. 0 holds every new job that would write."
                maximum: 32.0
                minimum: 0.0
                type: "integer"
              namespaceSelector:
                description: "The namespaces whose jobs may use the server; all if\
                  \ unset."
                properties:
                  matchExpressions:
                    description: "Conditions that it must meet too."
                    items:
                      properties:
                        key:
                          description: "A label."
                          type: "string"
                          maxLength: 4096
                        operator:
                          description: "How it is compared."
                          enum:
                          - "DoesNotExist"
                          - "Exists"
                          - "In"
                          - "NotIn"
                          type: "string"
                        values:
                          description: "The values for In and NotIn."
                          items:
                            type: "string"
                            maxLength: 4096
                          type: "array"
                          maxItems: 1000
                      required:
                      - "key"
                      - "operator"
                      type: "object"
                    type: "array"
                    maxItems: 1000
                  matchLabels:
                    additionalProperties:
                      type: "string"
                      maxLength: 4096
                    description: "Labels that the namespace must have."
                    type: "object"
                    maxProperties: 1000
                    x-kubernetes-validations:
                    - rule: "self.all(key, size(key) <= 317)"
                      message: "a key may have at most 317 characters"
                type: "object"
              order:
                description: "FIFO, if unset: jobs start in the order of their arrival.\
                  \ FairShare: namespaces take turns."
                enum:
                - "FIFO"
                - "FairShare"
                type: "string"
            required:
            - "endpoints"
            type: "object"
          status:
            properties:
              holders:
                description: "The jobs that hold connections; the first 50."
                items:
                  properties:
                    job:
                      description: "The job, as namespace/name."
                      type: "string"
                    reads:
                      description: "Read connections held or asked for."
                      type: "integer"
                    writes:
                      description: "Write connections held or asked for."
                      type: "integer"
                  type: "object"
                type: "array"
              observedGeneration:
                description: "The generation that the operator last applied."
                type: "integer"
              queue:
                description: "The waiting jobs in order; the first 50."
                items:
                  properties:
                    job:
                      description: "The job, as namespace/name."
                      type: "string"
                    reads:
                      description: "Read connections held or asked for."
                      type: "integer"
                    writes:
                      description: "Write connections held or asked for."
                      type: "integer"
                  type: "object"
                type: "array"
              readInUse:
                description: "Read connections granted now."
                type: "integer"
              waiting:
                description: "How many jobs that need this quota are waiting."
                type: "integer"
              writeInUse:
                description: "Write connections granted now."
                type: "integer"
            type: "object"
        type: "object"
        description: "A database server's budget of connections, shared by all namespaces."
        required:
        - "spec"
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: "Max-Reads"
      type: "integer"
      jsonPath: ".spec.maxReadConnections"
      priority: 0
    - name: "Reads"
      type: "integer"
      jsonPath: ".status.readInUse"
      priority: 0
    - name: "Max-Writes"
      type: "integer"
      jsonPath: ".spec.maxWriteConnections"
      priority: 0
    - name: "Writes"
      type: "integer"
      jsonPath: ".status.writeInUse"
      priority: 0
    - name: "Waiting"
      type: "integer"
      jsonPath: ".status.waiting"
      priority: 0
    - name: "Age"
      type: "date"
      jsonPath: ".metadata.creationTimestamp"
      priority: 0
