# Tests every change. A tag v<version> also publishes the images, the chart and the command's archive.
# Publishing needs the variable REGISTRY (host/path) and the secrets REGISTRY_USERNAME and REGISTRY_PASSWORD.
name: ci

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: sudo apt-get update && sudo apt-get install --yes mariadb-server prometheus
      - run: make test

  test-all:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    services:
      postgres12:
        image: postgres:12
        env: {POSTGRES_PASSWORD: test}
        ports: ["25412:5432"]
      postgres18:
        image: postgres:18
        env: {POSTGRES_PASSWORD: test}
        ports: ["25418:5432"]
      pgbouncer:
        image: edoburu/pgbouncer
        env: {DB_HOST: postgres18, DB_USER: postgres, DB_PASSWORD: test, AUTH_TYPE: scram-sha-256, POOL_MODE: transaction}
        ports: ["26432:5432"]
      mysql57:
        image: mysql:5.7
        env: {MYSQL_ROOT_PASSWORD: test}
        ports: ["23357:3306"]
      mysql80:
        image: mysql:8.0
        env: {MYSQL_ROOT_PASSWORD: test}
        ports: ["23380:3306"]
      mysql:
        image: mysql:9.7
        env: {MYSQL_ROOT_PASSWORD: test}
        ports: ["23309:3306"]
      clickhouse:
        image: clickhouse/clickhouse-server:26.7
        env: {CLICKHOUSE_USER: test, CLICKHOUSE_PASSWORD: test}
        ports: ["28123:8123"]
      firebird:
        image: firebirdsql/firebird:3
        env: {FIREBIRD_USER: test, FIREBIRD_PASSWORD: test, FIREBIRD_DATABASE: test.fdb, FIREBIRD_DATABASE_DEFAULT_CHARSET: UTF8}
        ports: ["23050:3050"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: sudo apt-get update && sudo apt-get install --yes mariadb-server
      - name: Switch the servers' logs on
        run: |
          docker exec ${{ job.services.postgres18.id }} psql -U postgres -c 'ALTER SYSTEM SET wal_level = logical'
          docker exec ${{ job.services.mysql57.id }} sh -c 'printf "[mysqld]\nlog-bin=binlog\nserver-id=1\n" >/etc/mysql/conf.d/log.cnf'
          docker restart ${{ job.services.postgres18.id }} ${{ job.services.mysql57.id }}
      - name: Start an S3 server
        run: >-
          docker run --detach --publish 28333:8333 --env AWS_ACCESS_KEY_ID=test --env AWS_SECRET_ACCESS_KEY=test-secret
          chrislusf/seaweedfs server -s3
      - name: Start HBase
        run: |
          curl --fail --silent https://archive.apache.org/dist/hbase/2.6.4/hbase-2.6.4-hadoop3-bin.tar.gz | tar -xz -C "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"/hbase-* && bin/start-hbase.sh
      - run: make test-all WITHOUT=vendors
        env:
          PENSTOCK_TEST_CLICKHOUSE: http://test:test@127.0.0.1:28123
          PENSTOCK_TEST_FIREBIRD: firebird://test:test@127.0.0.1:23050//var/lib/firebird/data/test.fdb
          PENSTOCK_TEST_HBASE: 127.0.0.1:2181
          PENSTOCK_TEST_DATABASES: >-
            postgres://postgres:test@127.0.0.1:25412 postgres://postgres:test@127.0.0.1:25418
            mysql://root:test@127.0.0.1:23309
          PENSTOCK_TEST_DIALECTS: mysql://root:test@127.0.0.1:23380
          PENSTOCK_TEST_LOGS: mysql://root:test@127.0.0.1:23309 postgres://postgres:test@127.0.0.1:25418
          PENSTOCK_TEST_SOURCES: mysql://root:test@127.0.0.1:23357
          PENSTOCK_TEST_POOLER: postgres://postgres:test@127.0.0.1:26432
          PENSTOCK_TEST_S3: http://test:test-secret@127.0.0.1:28333

  vendors:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    services:
      sqlserver:
        image: mcr.microsoft.com/mssql/server:2022-latest
        env: {ACCEPT_EULA: "Y", MSSQL_SA_PASSWORD: Test-password-1}
        ports: ["21433:1433"]
      oracle:
        image: gvenzl/oracle-free:23-slim-faststart
        env: {ORACLE_RANDOM_PASSWORD: "yes", APP_USER: test, APP_USER_PASSWORD: test}
        ports: ["21521:1521"]
        options: --health-cmd healthcheck.sh --health-interval 10s --health-retries 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: >-
          docker exec ${{ job.services.sqlserver.id }} /opt/mssql-tools18/bin/sqlcmd -C -U sa -P Test-password-1
          -Q 'CREATE DATABASE test'
      - run: >-
          mvn --batch-mode --non-recursive dependency:copy -Dartifact=com.oracle.database.jdbc:ojdbc17:23.26.4.0.0
          -DoutputDirectory=worker-image/cli/target/drivers
      - run: mvn --batch-mode test --also-make --projects worker-image/cli -Dgroups=vendors -DexcludedGroups=
        env:
          PENSTOCK_TEST_SQLSERVER: sqlserver://sa:Test-password-1@127.0.0.1:21433/test
          PENSTOCK_TEST_ORACLE: oracle://test:test@127.0.0.1:21521/FREEPDB1

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    services:
      postgres:
        image: postgres:17
        env: {POSTGRES_PASSWORD: test}
        ports: ["25432:5432"]
      mariadb:
        image: mariadb:10.11
        env: {MARIADB_ROOT_PASSWORD: test}
        ports: ["23306:3306"]
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - uses: azure/setup-helm@v4
        with: {version: v4.0.0}
      - uses: helm/kind-action@v1
        with: {cluster_name: kind, config: .github/kind.yaml}
      - name: Start the source of the real-time test
        run: |
          docker run --detach --name stream-postgres --publish 25433:5432 --env POSTGRES_PASSWORD=test \
            postgres:17 -c wal_level=logical -c max_slot_wal_keep_size=2GB
          docker rename ${{ job.services.mariadb.id }} stream-mysql
      - run: make images released
      - run: for image in dist/images/*.tar dist/released/dist/images/*.tar; do kind load image-archive "$image"; done
      - name: make e2e
        # The runner's own address reaches the servers from the tests and from the pods.
        run: |
          host=$(hostname -I | cut -d' ' -f1)
          export KUBECONFIG=$HOME/.kube/config
          export PENSTOCK_E2E_POSTGRES=postgres://postgres:test@$host:25432
          export PENSTOCK_E2E_MYSQL=mariadb://root:test@$host:23306
          export PENSTOCK_E2E_POSTGRES_LOG=postgres://postgres:test@$host:25433
          export PENSTOCK_E2E_RESTART=$PWD/.github/restart
          export PENSTOCK_E2E_RELEASED_CHART=$PWD/dist/released/dist/charts/penstock-0.1.0.tgz
          make e2e

  publish:
    if: github.ref_type == 'tag'
    needs: [test, test-all, kind]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - uses: azure/setup-helm@v4
        with: {version: v4.0.0}
      - name: Check that the tag is the version
        run: |
          grep -qx "version: ${GITHUB_REF_NAME#v}" charts/penstock/Chart.yaml
      - name: Log in
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          printenv PASSWORD | docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin
          printenv PASSWORD | helm registry login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin
      - run: make build publish
      - run: gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md dist/penstock-*.tar.gz dist/charts/*.tgz
        env:
          GH_TOKEN: ${{ github.token }}
