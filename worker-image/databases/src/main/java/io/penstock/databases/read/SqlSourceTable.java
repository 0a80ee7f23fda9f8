package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.Slice.MarkRange;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.job.Input;
import io.penstock.job.Selected;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table or query, or of the shards of one table.
 *
 * @param relatives finds the job's other tables
 * @param ranges null unless it is incremental
 * @param alreadyCopied whether its rows are those up to its marks instead of those past them
 * @param planned the ranges of its latest split
 */
record SqlSourceTable(
    Memo stored,
    List<Part> parts,
    Function<TableDefinition.Name, Optional<SqlSourceTable>> relatives,
    @Nullable MarkRanges ranges,
    @Nullable JobState state,
    boolean alreadyCopied,
    List<MarkRanges.Planned> planned)
    implements SourceTable {
  SqlSourceTable remembering(JobState newState, boolean copied) {
    return new SqlSourceTable(
        stored, parts, relatives, ranges, newState, copied, new ArrayList<>());
  }

  @Override
  public String name() {
    return stored.name();
  }

  @Override
  public SourceTable check() {
    describe(List.of());
    return this;
  }

  @Override
  public SourceSchema describe(List<Column> wanted) {
    Part first = parts.get(0);
    Set<String> addresses = Shards.check(parts);
    if (ranges != null) {
      parts.forEach(part -> Masks.checkMark(part.query(), ranges.columnOf(part.query())));
    }
    SourceQuery query = first.query();
    Part.Selection selection = first.selection();
    return new SourceSchema(
        query.name() + (parts.size() > 1 ? " and " + (parts.size() - 1) + " more shards" : ""),
        addresses,
        Shards.columns(parts),
        query.origins(),
        query.generated(),
        Masks.revealing(first),
        !selection.columns().isEmpty(),
        ranges == null
            && selection.relation() instanceof Input.Table
            && selection.where() == null
            && selection.columns().stream().noneMatch(Selected.Constant.class::isInstance),
        first.readsHeirs(),
        parts.size() == 1 && !first.readsHeirs() ? primaryKey() : List.of());
  }

  @Override
  public TableDefinition definition() {
    return new Definitions(parts.get(0), parts.size() > 1, relatives).asCopied();
  }

  @Override
  public List<String> primaryKey() {
    Map<String, String> names = parts.get(0).query().origins();
    return parts
        .get(0)
        .query()
        .storedTable()
        .flatMap(TableInfo::primaryKey)
        .filter(TableInfo.Index::unique)
        .map(TableInfo.Index::columns)
        .filter(names.keySet()::containsAll)
        .map(key -> key.stream().map(name -> requireNonNull(names.get(name))).toList())
        .orElse(List.of());
  }

  @Override
  public boolean isHeldBySnapshots() {
    return parts.stream()
        .allMatch(
            part ->
                part.query().storedTable().stream()
                        .allMatch(
                            table -> table.storage() != TableInfo.Storage.WITHOUT_TRANSACTIONS)
                    || part.query().computes());
  }

  @Override
  public long bytes() {
    return parts.stream().mapToLong(Part::bytes).sum();
  }

  @Override
  public Split split(SliceSizing sizing, boolean inKeyOrder, @Nullable String voided) {
    List<Slice.Extent> slices = new ArrayList<>();
    planned.clear();
    List<Splitter.Cut> cuts = new ArrayList<>();
    boolean fromMarks = false;
    long bytes = bytes();
    for (Part part : parts) {
      SourceQuery query = part.query();
      MarkRanges.Planned marked =
          ranges == null
              ? new MarkRanges.Planned(null)
              : ranges.plan(part, name(), state, voided, alreadyCopied);
      Splitter.Cut cut =
          part.cut(
              narrow(part, marked.range()),
              sizing.forPart(part.bytes(), bytes, parts.size()),
              inKeyOrder);
      cut.ranges()
          .forEach(
              range ->
                  slices.add(
                      new Slice.Rows(part.datastore(), query.name(), range, marked.range())));
      planned.add(marked);
      fromMarks |= marked.isFromMark();
      cuts.add(cut);
    }
    return new Split(
        slices,
        cuts.stream().mapToLong(Splitter.Cut::rows).sum(),
        cuts.get(0).limit(),
        cuts.get(0).note(),
        fromMarks);
  }

  @Override
  public void checkShardsShareNoKey(List<Column> key) {
    if (parts.size() > 1) {
      Shards.checkShareNoKey(
          parts, index -> narrow(parts.get(index), planned.get(index).range()), key);
    }
  }

  @Override
  public Marks marks() {
    List<Marks> all = planned.stream().map(each -> each.marks().get()).toList();
    return new Marks(
        all.stream().flatMap(each -> each.checkpoints().stream()).toList(),
        all.stream().flatMap(each -> each.notes().stream()).distinct().toList());
  }

  @Override
  public String memo() {
    return stored.write();
  }

  @Override
  public Optional<String> binaryFormat(List<Column> columns) {
    boolean declaredAlike =
        parts.stream()
                .map(
                    part ->
                        part.query().columns().stream()
                            .map(column -> column.name() + column.declaredType())
                            .collect(toSet()))
                .distinct()
                .count()
            == 1;
    return bulk()
        .binary()
        .filter(binary -> declaredAlike)
        .flatMap(binary -> binary.format(columns));
  }

  @Override
  public RowReader read(Slice.Extent extent, List<Column> wanted, boolean binary) {
    Slice.Rows rows = (Slice.Rows) extent;
    Part part = partOf(rows);
    return part.read(
        narrow(part, rows.marks()),
        rows.range(),
        wanted,
        binary ? bulk().binary().orElseThrow()::read : bulk()::read);
  }

  private Bulk bulk() {
    return parts.get(0).database().bulk();
  }

  private static SourceQuery narrow(Part part, @Nullable MarkRange marks) {
    SourceQuery all = part.query();
    return marks == null
        ? all
        : all.narrowed(
            MarkRanges.condition(
                marks,
                part.database().syntax(),
                all,
                part.database().context().job().keepsItsSnapshot()
                    && !part.database().context().job().appendsByMarks()));
  }

  private Part partOf(Slice.Rows slice) {
    return parts.size() == 1
        ? parts.get(0)
        : parts.stream()
            .filter(
                part ->
                    part.datastore().equals(slice.datastore())
                        && part.query().name().equals(slice.origin()))
            .findFirst()
            .orElseThrow();
  }
}
