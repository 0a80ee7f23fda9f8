package io.penstock.databases.postgres;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.job.Digests;
import java.util.Set;

/**
 * MySQL's ON UPDATE applies if a row changes and the statement does not set the column, and never
 * to a cascade. Only a trigger that is tied to the column knows that it was set, so one tells the
 * other.
 */
record OnUpdateTriggers(Syntax syntax, TableName table, Set<String> generated) {
  /** The triggers of this name never change a value that a statement gives. */
  static final String NAME = "penstock_on_update";

  /** The statements for one of the table's stamped columns, which are numbered from 0. */
  String stamping(String name, int number) {
    String column = syntax.quote(name);
    String ignored =
        generated.stream()
            .sorted()
            .map(each -> " - " + syntax.textLiteral(each))
            .collect(joining());
    String function =
        syntax.quote(
            new TableName(
                table.schema(), NAME + "_" + Digests.of(table + column).substring(0, 12)));
    String body =
        ("BEGIN IF TG_NARGS > 0 THEN PERFORM set_config('penstock.given', 'yes', true); ELSIF"
                + " current_setting('penstock.given', true) = 'yes' THEN PERFORM"
                + " set_config('penstock.given', '', true); ELSIF pg_trigger_depth() = 1 AND"
                + " to_jsonb(NEW)%1$s <> to_jsonb(OLD)%1$s THEN NEW.%2$s := CURRENT_TIMESTAMP; END"
                + " IF; RETURN NEW; END")
            .formatted(ignored, column);
    String trigger =
        "DROP TRIGGER IF EXISTS %1$s ON %2$s; CREATE TRIGGER %1$s BEFORE UPDATE%3$s ON %2$s FOR"
            + " EACH ROW EXECUTE FUNCTION %4$s(%5$s)";
    String pair = NAME + "_" + number;
    return String.join(
        ";\n",
        "CREATE OR REPLACE FUNCTION "
            + function
            + "() RETURNS trigger LANGUAGE plpgsql AS "
            + syntax.textLiteral(body),
        trigger.formatted(pair + "a", syntax.quote(table), " OF " + column, function, "given"),
        trigger.formatted(pair + "b", syntax.quote(table), "", function, ""));
  }
}
