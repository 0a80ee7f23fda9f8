# Generated from the Java types by `make generate`.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "datastores.penstock.io"
spec:
  group: "penstock.io"
  names:
    kind: "Datastore"
    categories:
    - "penstock"
    plural: "datastores"
    singular: "datastore"
  scope: "Namespaced"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              connectRetries:
                default: 1
                description: "How often a failed connection is tried again. A refused\
                  \ login is never tried again."
                maximum: 10.0
                minimum: 0.0
                type: "integer"
              mysql:
                description: "A MySQL or MariaDB database."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                    required:
                    - "secretName"
                    type: "object"
                  database:
                    description: "The database's name."
                    minLength: 1
                    type: "string"
                  host:
                    description: "The server's name or address, without a port."
                    maxLength: 253
                    pattern: "^([A-Za-z0-9._-]+|\\[?[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*\\\
                      ]?)$"
                    type: "string"
                  ledgerSchema:
                    description: "The schema that holds a destination's ledger; the\
                      \ login's default schema if unset."
                    type: "string"
                  port:
                    description: "The server's port; 5432 for PostgreSQL and 3306\
                      \ for MySQL if unset."
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                  tls:
                    description: "How the connection is encrypted; VerifyFull if unset."
                    properties:
                      ca:
                        description: "The PEM certificates to trust; the JVM's trust\
                          \ store if unset."
                        properties:
                          key:
                            default: "ca.crt"
                            description: "The key that holds the certificates."
                            type: "string"
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                        required:
                        - "secretName"
                        type: "object"
                      mode:
                        default: "VerifyFull"
                        description: "VerifyFull checks the certificate and the host\
                          \ name, VerifyCA the certificate alone. Require encrypts\
                          \ without checking, Prefer encrypts if the server can, Disable\
                          \ never does."
                        enum:
                        - "Disable"
                        - "Prefer"
                        - "Require"
                        - "VerifyCA"
                        - "VerifyFull"
                        type: "string"
                    type: "object"
                required:
                - "credentials"
                - "database"
                - "host"
                type: "object"
              postgres:
                description: "A PostgreSQL database."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                    required:
                    - "secretName"
                    type: "object"
                  database:
                    description: "The database's name."
                    minLength: 1
                    type: "string"
                  host:
                    description: "The server's name or address, without a port."
                    maxLength: 253
                    pattern: "^([A-Za-z0-9._-]+|\\[?[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*\\\
                      ]?)$"
                    type: "string"
                  ledgerSchema:
                    description: "The schema that holds a destination's ledger; the\
                      \ login's default schema if unset."
                    type: "string"
                  port:
                    description: "The server's port; 5432 for PostgreSQL and 3306\
                      \ for MySQL if unset."
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                  tls:
                    description: "How the connection is encrypted; VerifyFull if unset."
                    properties:
                      ca:
                        description: "The PEM certificates to trust; the JVM's trust\
                          \ store if unset."
                        properties:
                          key:
                            default: "ca.crt"
                            description: "The key that holds the certificates."
                            type: "string"
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                        required:
                        - "secretName"
                        type: "object"
                      mode:
                        default: "VerifyFull"
                        description: "VerifyFull checks the certificate and the host\
                          \ name, VerifyCA the certificate alone. Require encrypts\
                          \ without checking, Prefer encrypts if the server can, Disable\
                          \ never does."
                        enum:
                        - "Disable"
                        - "Prefer"
                        - "Require"
                        - "VerifyCA"
                        - "VerifyFull"
                        type: "string"
                    type: "object"
                required:
                - "credentials"
                - "database"
                - "host"
                type: "object"
              timeZone:
                default: "UTC"
                description: "The zone of this database's zoneless times. It applies\
                  \ only where a value crosses between a zoned and a zoneless type."
                type: "string"
            type: "object"
            x-kubernetes-validations:
            - message: "set exactly one of postgres and mysql"
              rule: "has(self.postgres) != has(self.mysql)"
          status:
            type: "object"
        type: "object"
        description: "Where data lives."
        required:
        - "spec"
    served: true
    storage: true
    additionalPrinterColumns:
    - name: "PostgreSQL"
      type: "string"
      jsonPath: ".spec.postgres.host"
    - name: "MySQL"
      type: "string"
      jsonPath: ".spec.mysql.host"
    - name: "Age"
      type: "date"
      jsonPath: ".metadata.creationTimestamp"
