package io.penstock.testing.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.stores.ScratchFolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mirror makes tables equal to their source, and writes only what differs. */
abstract class MirrorContract extends RouteContract {
  private static final String MIRROR = "destination.mode: Mirror";

  MirrorContract(CommandRunner command, ServerAddress from, ServerAddress to) {
    super(command, from, to);
  }

  /**
   * Such rows are known by their fingerprints, of which a small source keeps fewer than this table
   * has rows.
   */
  @ParameterizedTest
  @ValueSource(strings = {"Upsert", "Mirror"})
  void betweenTablesOfTheSameTypesOnlyWhatDiffersIsWritten(String mode) {
    String table = "CREATE TABLE %s (id bigint PRIMARY KEY, v varchar(20), w varchar(20))";
    source.execute(
        table.formatted("a"),
        "INSERT INTO a SELECT n * 2, 'ab', '' FROM " + source.series(2000),
        source.sql("analyze", "a"));
    destination.execute(
        table.formatted("b"),
        "INSERT INTO b SELECT n * 2, 'ab', '' FROM " + destination.series(9000),
        "UPDATE b SET v = 'a', w = 'b' WHERE id = 10",
        "UPDATE b SET w = NULL WHERE id = 1010",
        "UPDATE b SET id = 2011 WHERE id = 2010",
        "UPDATE b SET v = 'ab ' WHERE id = 3010");

    Result result =
        route.run("destination.mode: " + mode, "verify: Checksum").succeeded().counted(2000, 0, 0);

    assertThat(result.progress("rowsUnchanged")).isEqualTo(1996);
    assertThat(destination.count("b")).isEqualTo(mode.equals("Mirror") ? 2000 : 9001);
    assertThat(destination.rows("SELECT * FROM b WHERE id <= 4000 AND id <> 2011 ORDER BY id"))
        .isEqualTo(source.rows("SELECT * FROM a ORDER BY id"));
  }

  @Test
  void rowsAreInsertedUpdatedAndDeletedAndEqualOnesAreLeft() {
    sourceOf(3000);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(100), own int)");
    route.run(MIRROR).succeeded().counted(3000, 0, 0);
    destination.execute("UPDATE b SET own = 7", "INSERT INTO b (id) VALUES (-5), (9999)");
    String untouched =
        "SELECT id, "
            + destination.sql("row version")
            + " FROM b WHERE id % 10 > 1 AND id < 3000 ORDER BY 1";
    List<String> before = destination.rows(untouched);
    source.execute(
        "DELETE FROM a WHERE id % 10 = 0",
        "UPDATE a SET v = NULL WHERE id % 10 = 1", "INSERT INTO a VALUES (5000, 'new')");

    Result result = route.run(MIRROR, "verify: Checksum").succeeded().counted(2701, 0, 0);
    assertThat(List.of(result.progress("rowsDeleted"), result.progress("rowsUnchanged")))
        .containsExactly(302L, 2400L);
    assertSameRows("id", "v");
    assertThat(destination.rows(untouched)).isEqualTo(before);
    assertThat(destination.count("b WHERE own = 7")).isEqualTo(2700);
  }

  @Test
  void aKeyThatOnlyTheCollationMakesEqualIsReplaced() {
    source.execute(
        "CREATE TABLE a (k varchar(5) PRIMARY KEY, v int)",
        "INSERT INTO a VALUES ('A', 1), ('b', 2)");
    destination.execute(
        destination.sql("table with a case-insensitive key"),
        "INSERT INTO b VALUES ('a', 0), ('b', 0), ('c', 0)");
    assertThat(route.run(MIRROR).succeeded().counted(2, 0, 0).progress("rowsDeleted")).isEqualTo(2);
    assertThat(destinationRows()).containsExactly("A|1", "b|2");
  }

  @Test
  void aUniqueValueThatWasDeletedAndRegisteredAgainNeedsMirror() {
    for (Database each : List.of(source, destination)) {
      each.execute("CREATE TABLE users (id int PRIMARY KEY, email varchar(20) UNIQUE)");
    }
    source.execute("INSERT INTO users VALUES (2, 'x@example.com')");
    destination.execute("INSERT INTO users VALUES (1, 'x@example.com')");
    route
        .run(allTables("destination.mode: Upsert", "runKey: upsert"))
        .failed("DuplicateKey", "mode Mirror");
    route.run(allTables(MIRROR, "runKey: mirror")).succeeded().counted(1, 0, 0);
    assertSameTables("users");
    assertThat(stagingTables()).isZero();
  }

  @Test
  void uniqueValuesShiftAndSwapAndOtherColumnsStay() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, place int)",
        "INSERT INTO a SELECT n, n FROM " + source.series(100));
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, place int NOT NULL UNIQUE, own int)",
        "CREATE TABLE child (up int, FOREIGN KEY (up) REFERENCES b (id))");
    route.run(MIRROR).succeeded();
    destination.execute("UPDATE b SET own = id", "INSERT INTO child SELECT id FROM b");
    source.execute(
        "UPDATE a SET place = CASE WHEN id > 10 THEN place + 1 WHEN id > 2 THEN place ELSE 3 -"
            + " place END");
    assertThat(route.run(MIRROR).succeeded().counted(100, 0, 0).progress("rowsUnchanged"))
        .isEqualTo(8);
    assertSameRows("id", "place");
    assertThat(List.of(destination.count("b WHERE own = id"), destination.count("child")))
        .containsOnly(100L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CASCADE", "RESTRICT"})
  void uniqueValuesSwapAboveChildren(String rule) {
    String columns =
        "(id int PRIMARY KEY, place int NOT NULL UNIQUE, email varchar(9) NOT NULL UNIQUE CHECK"
            + " (email LIKE '%@%'), day date UNIQUE)";
    source.execute(
        "CREATE TABLE a " + columns,
        "INSERT INTO a VALUES (1, 2, 'b@x', '2020-01-02'), (2, 1, 'a@x', '2020-01-01'), (3, 3,"
            + " 'c@x', NULL)");
    destination.execute(
        "CREATE TABLE b " + columns,
        "CREATE TABLE child (up int, FOREIGN KEY (up) REFERENCES b (id) ON DELETE " + rule + ")",
        "INSERT INTO b VALUES (1, 1, 'a@x', '2020-01-01'), (2, 2, 'b@x', '2020-01-02'), (3, 3,"
            + " 'c@x', NULL)",
        "INSERT INTO child SELECT id FROM b");

    assertThat(route.run(MIRROR).succeeded().counted(3, 0, 0).progress("rowsUnchanged")).isOne();

    assertSameRows("id", "place", "email", "day");
    assertThat(destination.count("child")).isEqualTo(3);
  }

  @Test
  void valuesSwapUnderAnIndexOfTheirLowerCase() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, email varchar(9))",
        "INSERT INTO a VALUES (1, 'B'), (2, 'A')");
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, email varchar(9))",
        destination.sql("case-blind unique email"),
        "INSERT INTO b VALUES (1, 'a'), (2, 'b')");

    route.run(MIRROR).succeeded().counted(2, 0, 0);

    assertSameRows("id", "email");
  }

  @Test
  void uniqueValuesShiftAboveChildrenThatCascade() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, place int)",
        "INSERT INTO a SELECT n, n + 1 FROM " + source.series(30));
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, place int NOT NULL UNIQUE)",
        "CREATE TABLE child (up int, FOREIGN KEY (up) REFERENCES b (id) ON DELETE CASCADE)",
        "INSERT INTO b SELECT n, n FROM " + destination.series(30),
        "INSERT INTO child SELECT id FROM b");
    route.run(MIRROR).succeeded().counted(30, 0, 0);
    assertSameRows("id", "place");
    assertThat(destination.count("child")).isEqualTo(30);
  }

  @Test
  void aDirtyRowKeepsItsOldVersion() {
    source.execute(
        "CREATE TABLE a (id int, email text)",
        "INSERT INTO a VALUES (1, 'too long'), (2, 'x'), (3, 'x'), (NULL, 'n')");
    destination.execute(
        "CREATE TABLE b (id int UNIQUE, email varchar(3) UNIQUE)",
        "INSERT INTO b VALUES (1, 'old'), (2, 'x'), (4, 'y'), (NULL, 'z')");
    route
        .run(MIRROR, "destination.keys: [id]", "channel.errorLimit.records: 3")
        .succeeded()
        .counted(1, 3, 0);
    assertThat(destinationRows()).containsExactly("1|old", "2|x");
    assertThat(rejects())
        .containsExactly("email|DuplicateKey", "id|NullNotAllowed", "email|TooLong");
  }

  @Test
  void itDeletesOnlyWithinOverwriteWhereAndNothingForAnEmptySource() {
    sourceOf(3);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)",
        "INSERT INTO b VALUES (0, 'old'), (9, 'other')");
    assertThat(route.run(MIRROR, "source.where: id < 3").err()).contains("overwriteWhere");
    route
        .run(
            MIRROR,
            "source.where: id < 3",
            "destination.overwriteWhere: id < 5",
            "verify: Checksum")
        .succeeded();
    assertThat(destinationRows()).containsExactly("1|v1", "2|v2", "9|other");
    route
        .run(MIRROR, "destination.overwriteWhere: id < 3", "runKey: outside")
        .failed("SchemaMismatch", "outside destination.overwriteWhere");

    source.execute("DELETE FROM a");
    route.run(MIRROR, "runKey: empty").failed("SourceEmpty", "allowEmpty");
    assertThat(destinationRows()).hasSize(4);
    assertThat(
            route
                .run(MIRROR, "runKey: empty", "destination.allowEmpty: true")
                .succeeded()
                .progress("rowsDeleted"))
        .isEqualTo(4);
    assertThat(destinationRows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE", "ON DELETE SET NULL"})
  void aRowThatAnotherTableRefersToIsNotDeleted(String rule) {
    sourceOf(2);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)",
        "INSERT INTO b VALUES (1, 'old'), (8, 'old'), (9, 'old')",
        "CREATE TABLE child (up bigint, FOREIGN KEY (up) REFERENCES b (id) " + rule + ")",
        "INSERT INTO child VALUES (1), (9)");
    assertThat(route.run(MIRROR).failed("Failed").err()).contains("refer to", "then retry");
    assertThat(destination.rows("SELECT * FROM child ORDER BY 1")).containsExactly("1", "9");

    destination.execute("DELETE FROM child WHERE up = 9");
    route.run(MIRROR).succeeded();
    assertSameRows("id", "v");
    assertThat(destination.rows("SELECT * FROM child")).containsExactly("1");
    assertThat(stagingTables()).isZero();
  }

  @Test
  void aCascadeNeverTakesAChildOfAValueThatMovesToAnotherParent() {
    String columns = " (id int PRIMARY KEY, code int UNIQUE, up int";
    source.execute(
        "CREATE TABLE a" + columns + ")", "INSERT INTO a VALUES (2, 7, NULL), (5, 9, 7)");
    destination.execute(
        "CREATE TABLE b" + columns + ", FOREIGN KEY (up) REFERENCES b (code) ON DELETE CASCADE)",
        "INSERT INTO b VALUES (1, 7, NULL), (5, 8, 7), (6, 9, NULL)");

    Result result = route.run(MIRROR);

    if (destination.has(Product.Trait.CHECKS_KEYS_AFTER_THE_STATEMENT)) {
      result.failed("SchemaMismatch", "use mode Overwrite");
      assertThat(destinationRows()).containsExactly("1|7|NULL", "5|8|7", "6|9|NULL");
      result = route.run("destination.mode: Overwrite", "runKey: again");
    }
    result.succeeded();
    assertSameRows("id", "code", "up");
  }

  /**
   * Each round draws a new valid state: keys move, children change their parents, and e-mails
   * change hands.
   */
  @ParameterizedTest
  @CsvSource({"'', 0", "ON DELETE CASCADE, 100"})
  void relatedTablesFollowAnyChange(String rule, int newEmails) {
    Random random = new Random(Long.getLong("penstock.seed", 1));
    for (Database each : List.of(source, destination)) {
      each.execute(
          "CREATE TABLE people (id int PRIMARY KEY, email int NOT NULL UNIQUE, boss int, favourite"
              + " int)",
          "CREATE TABLE orders (id int PRIMARY KEY, buyer int NOT NULL)",
          "CREATE TABLE items (id int PRIMARY KEY, up int NOT NULL, place int NOT NULL UNIQUE)");
    }
    Stream.of(
            "people ADD FOREIGN KEY (boss) REFERENCES people",
            "people ADD FOREIGN KEY (favourite) REFERENCES orders",
            "orders ADD FOREIGN KEY (buyer) REFERENCES people",
            "items ADD FOREIGN KEY (up) REFERENCES orders")
        .forEach(key -> destination.execute("ALTER TABLE " + key + " (id) " + rule));
    for (int round = 0; round < 4; round++) {
      List<Integer> people = draw(random);
      int first = round * newEmails;
      List<Integer> emails = draw(random).stream().map(email -> first + email).toList();
      List<Integer> orders = draw(random);
      List<Integer> places = draw(random);
      source.execute("DELETE FROM people", "DELETE FROM orders", "DELETE FROM items");
      fill(
          "people",
          people,
          row ->
              emails.get(row)
                  + ", "
                  + people.get(random.nextInt(people.size()))
                  + ", "
                  + orders.get(row));
      fill("orders", orders, row -> String.valueOf(people.get(random.nextInt(people.size()))));
      fill(
          "items",
          draw(random),
          row -> orders.get(random.nextInt(orders.size())) + ", " + places.get(row));
      route.run(allTables(MIRROR)).succeeded().counted(90, 0, 0);
      assertSameTables("people", "orders", "items");
    }
    assertThat(stagingTables()).isZero();
  }

  @Test
  void aFileIsMirroredUnlessARecordCannotBeRead() {
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, v text)",
        "INSERT INTO b VALUES (1, 'old'), (3, 'gone')");
    ScratchFolder files = route.scratch();
    files.put("a.csv", "id,v\n01,one\n2,two\n".getBytes(UTF_8));
    route.useDatastores(files.manifest("from") + destination.manifest("to"));
    route.run(MIRROR, "source.table: null", "source.files.path: a.csv").succeeded();
    assertThat(destinationRows()).containsExactly("1|one", "2|two");

    files.put("a.csv", "id,v\n2,two, with a comma\n4,four\n".getBytes(UTF_8));
    route
        .run(
            MIRROR,
            "source.table: null",
            "source.files.path: a.csv",
            "channel.errorLimit.records: 1")
        .failed("FileUnreadable", "has deleted none");
    assertThat(destinationRows()).containsExactly("1|one", "2|two", "4|four");
  }

  private static List<Integer> draw(Random random) {
    List<Integer> all = new ArrayList<>(IntStream.range(0, 40).boxed().toList());
    Collections.shuffle(all, random);
    return all.subList(0, 30);
  }

  private void fill(String table, List<Integer> ids, IntFunction<String> rest) {
    source.execute(
        IntStream.range(0, ids.size())
            .mapToObj(row -> "(" + ids.get(row) + ", " + rest.apply(row) + ")")
            .collect(joining(", ", "INSERT INTO " + table + " VALUES ", "")));
  }
}
