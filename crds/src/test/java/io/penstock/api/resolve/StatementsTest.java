package io.penstock.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.job.Product;
import io.penstock.job.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          truncate b                                              | REPEATABLE | true
          /* CREATE TABLE x */ DELETE FROM b WHERE v = 'DO; it'   | OTHER      | true
          INSERT INTO log VALUES (1) ON CONFLICT DO NOTHING;      | OTHER      | true
          TRUNCATE b; INSERT INTO log VALUES (1)                  | OTHER      | false
          SET search_path = x                                     | SETTING    | true
          CREATE UNLOGGED TABLE IF NOT EXISTS b (id int)          | DEFINITION | true
          DO $$ BEGIN EXECUTE 'x'; END $$                         | DEFINITION | true
          BEGIN; DELETE FROM b; COMMIT                            | OTHER      | false
          DROP TABLE b                                            | OTHER      | true
          """)
  void onlyTheKeywordsThatOpenAStatementCount(String sql, Statement.Kind kind, boolean single) {
    assertThat(Statements.read("preSql", sql, Product.POSTGRES, false))
        .isEqualTo(new Statement(sql, kind, single));
  }
}
