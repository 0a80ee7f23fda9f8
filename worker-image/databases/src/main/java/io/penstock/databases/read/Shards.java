package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Spool;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a source table's parts are shards of one table. */
final class Shards {

  private static final Spool.Codec<List<String>> KEYS =
      new Spool.Codec<>() {
        @Override
        public void write(List<String> key, DataOutput out) throws IOException {
          out.writeInt(key.size());
          for (String part : key) {
            Spool.writeText(out, part);
          }
        }

        @Override
        public List<String> read(DataInput in) throws IOException {
          List<String> key = new ArrayList<>();
          for (int left = in.readInt(); left > 0; left--) {
            key.add(requireNonNull(Spool.readText(in)));
          }
          return key;
        }
      };

  private Shards() {}

  /** Returns their addresses. */
  static Set<String> check(List<Part> parts) {
    Map<String, String> datastoreByAddress = new HashMap<>();
    for (Part part : parts) {
      checkSameColumns(parts.get(0), part);
      String other =
          datastoreByAddress.put(part.database().addressOf(part.query().name()), part.datastore());
      if (other != null) {
        throw Failure.mismatch(
            String.format(
                "the Datastores %s and %s both give the shard %s, whose rows would arrive twice;"
                    + " keep one",
                other, part.datastore(), part.query().name()));
      }
    }
    return datastoreByAddress.keySet();
  }

  /** Their columns, each of which may be NULL if it may in any. */
  static List<Column> columns(List<Part> parts) {
    Set<String> nullable =
        parts.stream()
            .flatMap(part -> part.query().columns().stream())
            .filter(Column::nullable)
            .map(Column::name)
            .collect(toSet());
    return parts.get(0).query().columns().stream()
        .map(
            column ->
                new Column(
                    column.name(),
                    column.type(),
                    column.declaredType(),
                    nullable.contains(column.name())))
        .toList();
  }

  /** Looks for the keys of each part's new rows in all parts, where an index finds them. */
  static void checkShareNoKey(
      List<Part> parts, IntFunction<SourceQuery> newRows, List<Column> key) {
    if (!parts.stream().allMatch(part -> part.query().findsByIndex(key))) {
      return;
    }
    try (Spool<List<String>> keys = new Spool<>(KEYS)) {
      IntStream.range(0, parts.size())
          .forEach(index -> forEachKey(parts.get(index), newRows.apply(index), key, keys::add));
      for (Iterator<List<String>> all = keys.read(0, keys.count()).iterator(); all.hasNext(); ) {
        List<List<String>> some = new ArrayList<>();
        while (all.hasNext() && some.size() < parts.get(0).database().syntax().keysAQuery()) {
          some.add(all.next());
        }
        Map<List<String>, Part> holders = new HashMap<>();
        for (Part part : parts) {
          forEachKey(
              part,
              part.query().withKeys(key, some),
              key,
              found -> {
                Part other = holders.put(found, part);
                if (other != null && !other.equals(part)) {
                  throw Failure.mismatch(
                      String.format(
                          "the shards %s and %s share keys, so the rows of one would replace those"
                              + " of the other. Give the table a key that tells them apart, and"
                              + " start a new run; mode Ignore keeps one row of each key",
                          describe(other), describe(part)));
                }
              });
        }
      }
    }
  }

  private static void forEachKey(
      Part part, SourceQuery rows, List<Column> key, Consumer<List<String>> visit) {
    Batch batch = new Batch(key.size());
    try (RowReader reader =
        part.read(rows, KeyRange.EVERYTHING, key, part.database().bulk()::read)) {
      for (boolean more = true; more; batch.clear()) {
        more = reader.fill(batch, 1 << 20);
        IntStream.range(0, batch.rows())
            .mapToObj(row -> batch.values(row).stream().filter(Objects::nonNull).toList())
            .filter(values -> values.size() == key.size())
            .forEach(visit);
      }
    }
  }

  private static void checkSameColumns(Part first, Part other) {
    Map<String, Column> ofFirst = first.query().columnsByName();
    Map<String, Column> ofOther = other.query().columnsByName();
    for (String name :
        Stream.concat(ofFirst.keySet().stream(), ofOther.keySet().stream()).sorted().toList()) {
      Column one = ofFirst.get(name);
      Column two = ofOther.get(name);
      if (one == null || two == null || !one.type().equals(two.type())) {
        throw Failure.mismatch(
            String.format(
                "the shards' columns differ: \"%s\" is %s and %s; make them alike, or list the"
                    + " common columns in spec.columns",
                name, describe(one, first), describe(two, other)));
      }
    }
  }

  private static String describe(@Nullable Column column, Part part) {
    return (column == null ? "missing" : column.declaredType()) + " in " + describe(part);
  }

  private static String describe(Part part) {
    return part.query().name() + " of Datastore " + part.datastore();
  }
}
