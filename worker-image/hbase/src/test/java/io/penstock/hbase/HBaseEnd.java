package io.penstock.hbase;

import io.penstock.testing.OtherServers;
import io.penstock.testing.harness.End;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Tables of a scratch namespace. Since each row needs a key of its own, that is its text. */
final class HBaseEnd implements End {
  private static final String QUORUM =
      OtherServers.addresses(OtherServers.HBASE).findFirst().orElseThrow();
  private static final Connection CLIENT =
      Uncheck.get(
          () -> {
            Configuration settings = HBaseConfiguration.create();
            settings.set(HConstants.ZOOKEEPER_QUORUM, QUORUM);
            return ConnectionFactory.createConnection(settings);
          });

  private final String namespace = "t" + UUID.randomUUID().toString().replace("-", "");
  private int places;

  HBaseEnd() {
    admin(admin -> admin.createNamespace(NamespaceDescriptor.create(namespace).build()));
  }

  @Override
  public String manifest(String datastore) {
    return "{apiVersion: penstock.io/v1alpha1, kind: Datastore, metadata: {name: %s}, spec: {hbase: {zookeeperQuorum: '%s', namespace: %s}}}\n---\n"
        .formatted(datastore, QUORUM, namespace);
  }

  @Override
  public String[] asSource(List<String> rows) {
    create("a", List.of("2", "5"), family("f", 1));
    put("a", rows.stream().map(row -> row.replace("|", " f:v 1 ")).toArray(String[]::new));
    return new String[] {"columns: [{name: id, from: rowkey}, {name: v, from: 'f:v'}]"};
  }

  @Override
  public String[] asDestination() {
    create("b" + ++places, List.of(), family("f", 5));
    return new String[] {
      "destination.table: b" + places, "destination.columnOrder: ['f:id', rowkey]"
    };
  }

  /** A second version shows as a second row. */
  @Override
  public List<String> rows() {
    return cells("b" + places).stream()
        .map(cell -> cell.split(" ", -1))
        .map(parts -> parts[3] + "|" + parts[0])
        .toList();
  }

  @Override
  public boolean canOverwrite() {
    return false;
  }

  @Override
  public void close() {
    admin(
        admin -> {
          Failable.stream(Stream.of(admin.listTableNamesByNamespace(namespace)))
              .forEach(
                  table -> {
                    admin.disableTable(table);
                    admin.deleteTable(table);
                  });
          admin.deleteNamespace(namespace);
        });
  }

  static ColumnFamilyDescriptor family(String name, int versions) {
    return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name))
        .setMaxVersions(versions)
        .build();
  }

  void create(String table, List<String> splits, ColumnFamilyDescriptor... families) {
    admin(
        admin ->
            admin.createTable(
                TableDescriptorBuilder.newBuilder(name(table))
                    .setColumnFamilies(List.of(families))
                    .build(),
                splits.stream().map(Bytes::toBytesBinary).toArray(byte[][]::new)));
  }

  /** Each cell is a row key, a column, a timestamp and a value, with any byte as in \xFF. */
  void put(String table, String... cells) {
    with(
        table,
        each ->
            each.put(
                Stream.of(cells)
                    .map(
                        cell ->
                            Stream.of(cell.replaceFirst(":", " ").split(" ", 5))
                                .map(Bytes::toBytesBinary)
                                .toList())
                    .map(
                        parts ->
                            new Put(parts.get(0))
                                .addColumn(
                                    parts.get(1),
                                    parts.get(2),
                                    Long.parseLong(Bytes.toString(parts.get(3))),
                                    parts.get(4)))
                    .toList()));
  }

  void delete(String table, String key, long timestamp) {
    with(table, each -> each.delete(new Delete(Bytes.toBytesBinary(key), timestamp)));
  }

  /** All versions, as {@link #put} takes them. */
  List<String> cells(String table) {
    List<String> cells = new ArrayList<>();
    with(
        table,
        each -> {
          try (ResultScanner rows = each.getScanner(new Scan().readAllVersions())) {
            rows.forEach(
                row ->
                    row.listCells()
                        .forEach(
                            cell ->
                                cells.add(
                                    Bytes.toStringBinary(row.getRow())
                                        + " "
                                        + Bytes.toStringBinary(CellUtil.cloneFamily(cell))
                                        + ":"
                                        + Bytes.toStringBinary(CellUtil.cloneQualifier(cell))
                                        + " "
                                        + cell.getTimestamp()
                                        + " "
                                        + Bytes.toStringBinary(CellUtil.cloneValue(cell)))));
          }
        });
    return cells;
  }

  /** Its families, and the keys at which its regions begin. */
  List<String> layout(String table) {
    List<String> parts = new ArrayList<>();
    admin(
        admin -> {
          Stream.of(admin.getDescriptor(name(table)).getColumnFamilies())
              .forEach(family -> parts.add(family.toString()));
          admin
              .getRegions(name(table))
              .forEach(region -> parts.add(Bytes.toStringBinary(region.getStartKey())));
        });
    return parts;
  }

  private TableName name(String table) {
    return TableName.valueOf(namespace, table);
  }

  private void with(String table, IOConsumer<Table> work) {
    Uncheck.run(
        () -> {
          try (Table each = CLIENT.getTable(name(table))) {
            work.accept(each);
          }
        });
  }

  private static void admin(IOConsumer<Admin> work) {
    Uncheck.run(
        () -> {
          try (Admin admin = CLIENT.getAdmin()) {
            work.accept(admin);
          }
        });
  }
}
