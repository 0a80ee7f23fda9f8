package io.penstock.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.OtherServers;
import io.penstock.testing.Product;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * It needs a MySQL of version 8.3 or later, with GTIDs, first among those of {@link
 * OtherServers#LOGS}.
 */
@Tag("wider")
class MysqlBinlogTest extends BinlogContract {
  MysqlBinlogTest() {
    super(
        OtherServers.named(OtherServers.LOGS)
            .filter(server -> server.product() == Product.MYSQL)
            .findFirst()
            .orElseThrow());
  }

  /**
   * A compressed transaction hides which tables it changed, so it stops every stream of its server.
   */
  @Tag("alone")
  @ParameterizedTest
  @CsvSource({
    "binlog_row_value_options = PARTIAL_JSON, JSON patches",
    "binlog_transaction_compression = ON, a compressed event"
  })
  void anEventThatIsNotDecodedStopsTheJob(String setting, String finding) {
    source.execute(
        "UPDATE t SET doc = JSON_ARRAY(1, repeat('x', 999))",
        "SET SESSION " + setting,
        "UPDATE t SET doc = JSON_SET(doc, '$[0]', 2)");

    catchUp().failed("LogUnavailable", finding);
  }

  @Test
  void anIndexOfAnExpressionAddsNoColumn() {
    source.execute("ALTER TABLE t ADD INDEX ((id * 2))", "UPDATE t SET v = 'b'");

    assertApplied(catchUp(), 0, 1, 0);
  }

  @Test
  void gtidsWithAndWithoutTagsAreResumedFrom() {
    for (String next : List.of("AUTOMATIC", "AUTOMATIC:nightly", "AUTOMATIC")) {
      source.execute("SET gtid_next = '" + next + "'", "UPDATE t SET id = id + 1");

      assertApplied(catchUp("verify: Checksum"), 0, 1, 0);
    }
    assertThat(catchUp().text("/stream/position")).contains(":nightly:");
  }
}
