package io.penstock.testing;

import java.util.EnumMap;
import java.util.Map;

/**
 * One server of each kind for a whole test JVM. Their defaults are hostile, so that a session which
 * is not pinned fails.
 */
public final class SharedServers {

  private static final Map<Product, LocalServer> STARTED = new EnumMap<>(Product.class);

  private SharedServers() {}

  public static ServerAddress of(Product product) {
    return local(product).address();
  }

  public static synchronized LocalServer local(Product product) {
    return STARTED.computeIfAbsent(
        product,
        missing -> {
          if (missing == Product.MYSQL) {
            throw new IllegalArgumentException("MySQL is one of the other servers");
          }
          LocalServer server =
              missing == Product.POSTGRES
                  ? new PostgresServer(
                      "timezone=Asia/Kathmandu",
                      "datestyle=SQL,DMY",
                      "intervalstyle=iso_8601",
                      "extra_float_digits=-3",
                      "bytea_output=escape",
                      "default_transaction_isolation=serializable",
                      "synchronous_commit=on")
                  : new MariaDbServer(
                      "--default-time-zone=+08:00",
                      "--sql-mode=ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,NO_ZERO_DATE,EMPTY_STRING_IS_NULL",
                      "--character-set-server=latin1",
                      "--default-storage-engine=MyISAM");
          Runtime.getRuntime().addShutdownHook(new Thread(server::close));
          return server;
        });
  }
}
