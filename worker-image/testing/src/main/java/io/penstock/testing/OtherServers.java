package io.penstock.testing;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.stream.Stream;

/**
 * The running servers of the wider suites. Each variable holds addresses, with spaces between them.
 */
public final class OtherServers {
  /** Servers that pass the whole contract, each as {@code product://user:password@host:port}. */
  public static final String DATABASES = "PENSTOCK_TEST_DATABASES";

  /** Servers that take only the part which depends on their SQL and types. */
  public static final String DIALECTS = "PENSTOCK_TEST_DIALECTS";

  /** Old MySQL servers, which lack SKIP LOCKED and checks. */
  public static final String SOURCES = "PENSTOCK_TEST_SOURCES";

  /** A PgBouncer in transaction mode, in front of every database of a PostgreSQL. */
  public static final String POOLER = "PENSTOCK_TEST_POOLER";

  /** Servers whose logs of changes are on. */
  public static final String LOGS = "PENSTOCK_TEST_LOGS";

  /** Each of these is one server, as {@code scheme://user:password@host:port/database}. */
  public static final String FIREBIRD = "PENSTOCK_TEST_FIREBIRD";

  public static final String CLICKHOUSE = "PENSTOCK_TEST_CLICKHOUSE";
  public static final String SQL_SERVER = "PENSTOCK_TEST_SQLSERVER";
  public static final String ORACLE = "PENSTOCK_TEST_ORACLE";

  /** A ZooKeeper quorum. */
  public static final String HBASE = "PENSTOCK_TEST_HBASE";

  private OtherServers() {}

  public static URI one(String variable) {
    return URI.create(addresses(variable).findFirst().orElseThrow());
  }

  public static Stream<ServerAddress> named(String variable) {
    return addresses(variable).map(ServerAddress::parse);
  }

  /** A suite whose servers are missing fails, and is never passed over. */
  public static Stream<String> addresses(String variable) {
    return Stream.of(
        requireNonNull(System.getenv(variable), variable + " is not set; see docs/development.md")
            .strip()
            .split("\\s+", -1));
  }
}
