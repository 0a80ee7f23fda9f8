package io.penstock.hbase;

import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Json;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Selected;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * One table's rows: whole, or with {@code selected} columns the latest values of some cells. Each
 * region is a slice.
 */
record HBaseSourceTable(
    Cluster cluster, TableDescriptor table, String name, List<Selected> selected)
    implements SourceTable {
  private static final ValueType KEY =
      new ValueType.Text(
          HConstants.MAX_ROW_LENGTH,
          HConstants.MAX_ROW_LENGTH,
          false,
          true,
          ValueType.Encoding.UNCHECKED);

  @Override
  public SourceSchema describe(List<Column> wanted) {
    List<Column> columns =
        selected.isEmpty()
            ? Field.WHOLE_ROW
            : selected.stream()
                .map(
                    each ->
                        fieldOf(each) instanceof Field.Key
                            ? new Column(each.name(), KEY, "row key", false)
                            : new Column(
                                each.name(),
                                ValueType.ANY_STRING,
                                "cell",
                                each instanceof Selected.Copied))
                .toList();
    return new SourceSchema(
        table.getTableName().toString(),
        Set.of(cluster.addressOf(table.getTableName())),
        columns,
        primaryKey().stream().collect(toMap(key -> Field.ROW_KEY, key -> key)),
        Set.of(),
        Set.of(),
        !selected.isEmpty(),
        selected.stream().noneMatch(Selected.Constant.class::isInstance),
        false,
        primaryKey());
  }

  @Override
  public SourceTable check() {
    describe(List.of());
    return this;
  }

  @Override
  public TableDefinition definition() {
    TableDefinition.Name own =
        new TableDefinition.Name(
            table.getTableName().getNamespaceAsString(),
            table.getTableName().getQualifierAsString());
    List<TableDefinition.Index> key =
        primaryKey().stream()
            .map(
                column ->
                    new TableDefinition.Index(
                        own,
                        "",
                        TableDefinition.Index.Kind.PRIMARY,
                        "",
                        List.of(
                            new TableDefinition.Index.Part(
                                new Expression.Reference(column), 0, false)),
                        null,
                        "",
                        true,
                        ""))
            .toList();
    return new TableDefinition(
        Layout.PRODUCT,
        0,
        own,
        describe(List.of()).columns().stream().collect(toMap(Column::name, Column::name)),
        Map.of(),
        Map.of(),
        key,
        List.of(),
        List.of(),
        "",
        selected.isEmpty()
            ? new Layout(List.of(table.getColumnFamilies()), cluster.splits(table.getTableName()))
                .traits()
            : List.of(),
        Map.of(),
        table.getCoprocessorDescriptors().isEmpty()
            ? List.of()
            : List.of(new Omission("coprocessors", own.name())));
  }

  @Override
  public List<String> primaryKey() {
    return selected.isEmpty()
        ? List.of(Field.ROW_KEY)
        : selected.stream()
            .filter(each -> fieldOf(each) instanceof Field.Key)
            .map(Selected::name)
            .limit(1)
            .toList();
  }

  @Override
  public long bytes() {
    return 0;
  }

  @Override
  public Split split(SliceSizing sizing, boolean inKeyOrder, @Nullable String voided) {
    List<byte[]> splits = inKeyOrder ? List.of() : cluster.splits(table.getTableName());
    int regionsASlice = splits.size() / SliceSizing.MOST_SLICES + 1;
    List<List<String>> bounds =
        IntStream.range(0, splits.size())
            .filter(index -> (index + 1) % regionsASlice == 0)
            .mapToObj(index -> ScanReader.boundOf(splits.get(index)))
            .toList();
    return new Split(
        KeyRange.cutAt(List.of(Field.ROW_KEY), "", bounds, false).stream()
            .<Slice.Extent>map(
                range ->
                    new Slice.Rows(
                        cluster.datastore(), table.getTableName().toString(), range, null))
            .toList(),
        0,
        inKeyOrder ? Split.Limit.SelfReference : Split.Limit.FewRegions,
        "by its regions",
        false);
  }

  @Override
  public String memo() {
    return Json.write(Json.object("table", table.getTableName().toString(), "name", name));
  }

  @Override
  public RowReader read(Slice.Extent extent, List<Column> columns, boolean binary) {
    Map<String, Field> fields =
        selected.isEmpty()
            ? Map.of(Field.ROW_KEY, new Field.Key())
            : selected.stream().collect(toMap(Selected::name, this::fieldOf));
    return new ScanReader(
        cluster,
        table.getTableName(),
        extent.range(),
        columns,
        columns.stream()
            .map(column -> fields.getOrDefault(column.name(), new Field.AllCells()))
            .toList(),
        true);
  }

  private Field fieldOf(Selected column) {
    return column instanceof Selected.Constant constant
        ? new Field.Constant(constant.value())
        : Field.named(((Selected.Copied) column).origin(), table);
  }
}
