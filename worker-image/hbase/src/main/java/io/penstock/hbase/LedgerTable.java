package io.penstock.hbase;

import io.penstock.engine.Names;
import io.penstock.engine.spi.KeyValues;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A ledger's entries as the rows of one table. Each has a version, and its text in as many cells as
 * that needs.
 */
final class LedgerTable implements KeyValues {
  static final String NAME = "penstock_ledger";

  private static final byte[] FAMILY = Bytes.toBytes("l");
  private static final byte[] VERSION = Bytes.toBytes("version");
  private static final byte[] LENGTH = Bytes.toBytes("length");
  private static final int BYTES_A_CELL = 4 << 20;

  private final Cluster cluster;
  private final TableName name;
  private final boolean createsNamespace;
  private volatile boolean exists;

  LedgerTable(Cluster cluster, boolean createsNamespace) {
    this.cluster = cluster;
    this.name = TableName.valueOf(cluster.namespace(), NAME);
    this.createsNamespace = createsNamespace;
  }

  @Override
  public void open() {
    if (!exists()) {
      if (!createsNamespace) {
        Names.find(
            "namespace", cluster.namespace(), cluster.namespaces(), "the destination, " + cluster);
      }
      cluster.create(
          new Layout(List.of(ColumnFamilyDescriptorBuilder.of(FAMILY)), List.of()), name);
    }
  }

  @Override
  public Entry get(String key) {
    return exists()
        ? entryOf(cluster.table(name, "reading", table -> table.get(new Get(Bytes.toBytes(key)))))
        : Entry.ABSENT;
  }

  @Override
  public SortedMap<String, String> list(String prefix) {
    SortedMap<String, String> values = new TreeMap<>();
    scan(prefix, new Scan())
        .forEach(row -> values.put(Bytes.toString(row.getRow()), entryOf(row).value()));
    return values;
  }

  @Override
  public List<String> keys(String prefix) {
    return scan(prefix, new Scan().addColumn(FAMILY, LENGTH)).stream()
        .map(row -> Bytes.toString(row.getRow()))
        .toList();
  }

  @Override
  public boolean replace(String key, Entry before, String value) {
    byte[] row = Bytes.toBytes(key);
    byte[] text = Bytes.toBytes(value);
    long version = before.version() + 1;
    Put put =
        new Put(row)
            .addColumn(FAMILY, VERSION, Bytes.toBytes(version))
            .addColumn(FAMILY, LENGTH, Bytes.toBytes(text.length));
    for (int from = 0;
        from < Math.max(text.length, Bytes.toBytes(before.value()).length);
        from += BYTES_A_CELL) {
      put.addColumn(
          FAMILY,
          Bytes.toBytes(from),
          Arrays.copyOfRange(
              text, Math.min(from, text.length), Math.min(from + BYTES_A_CELL, text.length)));
    }
    CheckAndMutate.Builder condition = CheckAndMutate.newBuilder(row);
    return cluster
            .table(
                name,
                "writing",
                table ->
                    table.checkAndMutate(
                        (before.version() == 0
                                ? condition.ifNotExists(FAMILY, VERSION)
                                : condition.ifEquals(
                                    FAMILY, VERSION, Bytes.toBytes(before.version())))
                            .build(put)))
            .isSuccess()
        // The client may have sent it twice.
        || get(key).equals(new Entry(value, version));
  }

  @Override
  public void deleteAll(String prefix) {
    List<Delete> rows =
        scan(prefix, new Scan().addColumn(FAMILY, LENGTH)).stream()
            .map(row -> new Delete(row.getRow()))
            .collect(Collectors.toCollection(ArrayList::new));
    cluster.table(
        name,
        "writing",
        table -> {
          table.delete(rows);
          return true;
        });
  }

  private boolean exists() {
    exists = exists || cluster.admin("looking for the ledger", admin -> admin.tableExists(name));
    return exists;
  }

  private List<Result> scan(String prefix, Scan scan) {
    return !exists()
        ? List.of()
        : cluster.table(
            name,
            "reading",
            table -> {
              try (ResultScanner rows =
                  table.getScanner(scan.setStartStopRowForPrefixScan(Bytes.toBytes(prefix)))) {
                return StreamSupport.stream(rows.spliterator(), false)
                    .filter(row -> Bytes.toInt(row.getValue(FAMILY, LENGTH)) > 0)
                    .toList();
              }
            });
  }

  private static Entry entryOf(Result row) {
    if (row.isEmpty()) {
      return Entry.ABSENT;
    }
    ByteBuffer text = ByteBuffer.allocate(Bytes.toInt(row.getValue(FAMILY, LENGTH)));
    while (text.hasRemaining()) {
      text.put(row.getValue(FAMILY, Bytes.toBytes(text.position())));
    }
    return new Entry(Bytes.toString(text.array()), Bytes.toLong(row.getValue(FAMILY, VERSION)));
  }
}
