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
              clickhouse:
                description: "A ClickHouse database, reached through its HTTP interface."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  database:
                    description: "The database's name."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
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
                    maxLength: 4096
                  movedFrom:
                    description: "The host:port of another server whose data this\
                      \ source now has. The runs and marks that were made there then\
                      \ go on here."
                    maxLength: 300
                    type: "string"
                  port:
                    description: "The server's port. If unset, 5432 for PostgreSQL,\
                      \ 3306 for MySQL, 1433 for SQL Server, and 8443 for ClickHouse,\
                      \ or 8123 without TLS."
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
                            maxLength: 4096
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                            maxLength: 4096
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
              connectRetries:
                default: 1
                description: "How often a failed connection is tried again. A refused\
                  \ login is never tried again."
                maximum: 10.0
                minimum: 0.0
                type: "integer"
              ftp:
                description: "Files on an FTP or FTPS server."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  host:
                    description: "The server's name or address, without a port."
                    maxLength: 253
                    pattern: "^([A-Za-z0-9._-]+|\\[?[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*\\\
                      ]?)$"
                    type: "string"
                  port:
                    default: 21
                    description: "The server's port."
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                  root:
                    description: "The folder that jobs' paths are inside of, and cannot\
                      \ leave; the login's own if unset."
                    type: "string"
                    maxLength: 4096
                  tls:
                    description: "How commands and data are encrypted, through AUTH\
                      \ TLS; VerifyFull if unset."
                    properties:
                      ca:
                        description: "The PEM certificates to trust; the JVM's trust\
                          \ store if unset."
                        properties:
                          key:
                            default: "ca.crt"
                            description: "The key that holds the certificates."
                            type: "string"
                            maxLength: 4096
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                            maxLength: 4096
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
                - "host"
                type: "object"
              hbase:
                description: "A namespace of an HBase cluster."
                properties:
                  namespace:
                    default: "default"
                    description: "The namespace of the tables, and of a destination's\
                      \ ledger."
                    maxLength: 253
                    minLength: 1
                    type: "string"
                  znode:
                    default: "/hbase"
                    description: "The cluster's zookeeper.znode.parent."
                    maxLength: 253
                    minLength: 1
                    type: "string"
                  zookeeperQuorum:
                    description: "The ZooKeeper servers, as in zk-0:2181,zk-1:2181."
                    maxLength: 2000
                    minLength: 1
                    type: "string"
                required:
                - "zookeeperQuorum"
                type: "object"
              hdfs:
                description: "Files in HDFS, reached through WebHDFS."
                properties:
                  ca:
                    description: "The PEM certificates to trust for HTTPS; the JVM's\
                      \ trust store if unset."
                    properties:
                      key:
                        default: "ca.crt"
                        description: "The key that holds the certificates."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  defaultFS:
                    description: "The NameNode, as hdfs://host:8020, or its WebHDFS\
                      \ address as webhdfs://host:9870 or swebhdfs://host:9871."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
                  root:
                    description: "The folder that jobs' paths are inside of, and cannot\
                      \ leave; / if unset."
                    type: "string"
                    maxLength: 4096
                  user:
                    default: "penstock"
                    description: "The user, under Hadoop's simple authentication."
                    type: "string"
                    maxLength: 4096
                  webPort:
                    default: 9870
                    description: "The WebHDFS port of a NameNode that is named with\
                      \ hdfs://."
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                required:
                - "defaultFS"
                type: "object"
              jdbc:
                description: "Any other database, through its own JDBC driver."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  ledgerSchema:
                    description: "The schema that holds a destination's ledger; the\
                      \ login's default schema if unset."
                    type: "string"
                    maxLength: 4096
                  url:
                    description: "The URL, with no password in it. On a cluster it\
                      \ must fit one of the chart's worker.jdbcUrls."
                    maxLength: 2000
                    minLength: 1
                    type: "string"
                required:
                - "url"
                type: "object"
              ledgerPath:
                description: "For files: a folder under the root that holds the ledgers\
                  \ of all exports. If unset, each output folder holds its own."
                maxLength: 900
                minLength: 1
                type: "string"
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
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  database:
                    description: "The database's name."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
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
                    maxLength: 4096
                  movedFrom:
                    description: "The host:port of another server whose data this\
                      \ source now has. The runs and marks that were made there then\
                      \ go on here."
                    maxLength: 300
                    type: "string"
                  port:
                    description: "The server's port. If unset, 5432 for PostgreSQL,\
                      \ 3306 for MySQL, 1433 for SQL Server, and 8443 for ClickHouse,\
                      \ or 8123 without TLS."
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
                            maxLength: 4096
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                            maxLength: 4096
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
              oracle:
                description: "An Oracle database. It needs Oracle's driver."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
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
                    maxLength: 4096
                  port:
                    description: "The listener's port; 1521 if unset."
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                  service:
                    description: "The service's name."
                    maxLength: 253
                    minLength: 1
                    type: "string"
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
                            maxLength: 4096
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                            maxLength: 4096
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
                - "host"
                - "service"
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
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  database:
                    description: "The database's name."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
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
                    maxLength: 4096
                  movedFrom:
                    description: "The host:port of another server whose data this\
                      \ source now has. The runs and marks that were made there then\
                      \ go on here."
                    maxLength: 300
                    type: "string"
                  port:
                    description: "The server's port. If unset, 5432 for PostgreSQL,\
                      \ 3306 for MySQL, 1433 for SQL Server, and 8443 for ClickHouse,\
                      \ or 8123 without TLS."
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
                            maxLength: 4096
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                            maxLength: 4096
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
              s3:
                description: "Files in a bucket of S3, OSS or a compatible service."
                properties:
                  ambientIdentity:
                    description: "Uses the pod's or the machine's cloud identity instead.\
                      \ On a cluster, the chart must allow it."
                    type: "boolean"
                  bucket:
                    description: "The bucket's name."
                    maxLength: 255
                    minLength: 1
                    type: "string"
                  ca:
                    description: "The PEM certificates to trust for HTTPS; the JVM's\
                      \ trust store if unset."
                    properties:
                      key:
                        default: "ca.crt"
                        description: "The key that holds the certificates."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  credentials:
                    description: "The key pair, from a Secret in the same namespace."
                    properties:
                      accessKeyIdKey:
                        default: "accessKeyId"
                        description: "The key that holds the access key's id."
                        type: "string"
                        maxLength: 4096
                      secretAccessKeyKey:
                        default: "secretAccessKey"
                        description: "The key that holds the secret access key."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  endpoint:
                    description: "The service's URL, such as https://oss-cn-hangzhou.aliyuncs.com;\
                      \ Amazon S3 if unset."
                    type: "string"
                    maxLength: 4096
                  pathStyle:
                    default: false
                    description: "Puts the bucket into the path instead of the host\
                      \ name, as most servers of your own need."
                    type: "boolean"
                  region:
                    default: "us-east-1"
                    description: "The region that requests are signed for."
                    type: "string"
                    maxLength: 4096
                  root:
                    description: "The folder that jobs' paths are inside of, and cannot\
                      \ leave; the whole bucket if unset."
                    type: "string"
                    maxLength: 4096
                required:
                - "bucket"
                type: "object"
                x-kubernetes-validations:
                - message: "set exactly one of credentials and ambientIdentity"
                  rule: "has(self.credentials) != (has(self.ambientIdentity) && self.ambientIdentity)"
              sftp:
                description: "Files on an SFTP server."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace.\
                      \ With privateKey it needs no password."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  host:
                    description: "The server's name or address, without a port."
                    maxLength: 253
                    pattern: "^([A-Za-z0-9._-]+|\\[?[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*\\\
                      ]?)$"
                    type: "string"
                  knownHosts:
                    description: "The server's keys, as lines of a known_hosts file,\
                      \ which ssh-keyscan prints."
                    maxLength: 65536
                    minLength: 1
                    type: "string"
                  port:
                    default: 22
                    description: "The server's port."
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                  privateKey:
                    description: "Logs in with a key instead of a password."
                    properties:
                      key:
                        default: "ssh-privatekey"
                        description: "The key that holds the private key."
                        type: "string"
                        maxLength: 4096
                      passphraseKey:
                        description: "The key that holds its passphrase, if it has\
                          \ one."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  root:
                    description: "The folder that jobs' paths are inside of, and cannot\
                      \ leave; the login's own if unset."
                    type: "string"
                    maxLength: 4096
                required:
                - "credentials"
                - "host"
                - "knownHosts"
                type: "object"
              sqlserver:
                description: "A SQL Server database."
                properties:
                  credentials:
                    description: "The login, from a Secret in the same namespace."
                    properties:
                      passwordKey:
                        default: "password"
                        description: "The key that holds the password."
                        type: "string"
                        maxLength: 4096
                      secretName:
                        description: "The Secret's name."
                        minLength: 1
                        type: "string"
                        maxLength: 4096
                      usernameKey:
                        default: "username"
                        description: "The key that holds the user name."
                        type: "string"
                        maxLength: 4096
                    required:
                    - "secretName"
                    type: "object"
                  database:
                    description: "The database's name."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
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
                    maxLength: 4096
                  movedFrom:
                    description: "The host:port of another server whose data this\
                      \ source now has. The runs and marks that were made there then\
                      \ go on here."
                    maxLength: 300
                    type: "string"
                  port:
                    description: "The server's port. If unset, 5432 for PostgreSQL,\
                      \ 3306 for MySQL, 1433 for SQL Server, and 8443 for ClickHouse,\
                      \ or 8123 without TLS."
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
                            maxLength: 4096
                          secretName:
                            description: "The Secret's name."
                            minLength: 1
                            type: "string"
                            maxLength: 4096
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
                description: "The zone of its zoneless times. It applies only where\
                  \ a value crosses between a zoned and a zoneless type."
                type: "string"
                maxLength: 4096
              volume:
                description: "Files on a volume."
                properties:
                  claimName:
                    description: "A PersistentVolumeClaim in the same namespace. Only\
                      \ for the operator."
                    maxLength: 253
                    minLength: 1
                    type: "string"
                  fsGroup:
                    description: "As on a pod: Kubernetes gives the volume's files\
                      \ to this group, so that workers can write them."
                    minimum: 1.0
                    type: "integer"
                  localPath:
                    description: "A folder. Only for the command line."
                    minLength: 1
                    type: "string"
                    maxLength: 4096
                type: "object"
                x-kubernetes-validations:
                - message: "set exactly one of claimName and localPath"
                  rule: "has(self.claimName) != has(self.localPath)"
            type: "object"
            x-kubernetes-validations:
            - message: "set exactly one of postgres, mysql, clickhouse, hbase, sqlserver,\
                \ oracle, jdbc, volume, s3, ftp, sftp and hdfs"
              rule: "[has(self.postgres), has(self.mysql), has(self.clickhouse), has(self.hbase),\
                \ has(self.sqlserver), has(self.oracle), has(self.jdbc), has(self.volume),\
                \ has(self.s3), has(self.ftp), has(self.sftp), has(self.hdfs)].filter(set,\
                \ set).size() == 1"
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
      priority: 0
    - name: "MySQL"
      type: "string"
      jsonPath: ".spec.mysql.host"
      priority: 0
    - name: "Age"
      type: "date"
      jsonPath: ".metadata.creationTimestamp"
      priority: 0
