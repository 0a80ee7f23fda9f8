package io.penstock.files.parquet;

import io.penstock.engine.Failure;
import io.penstock.engine.slice.Slice;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.job.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads a file's wanted columns, a row group at a time. One that it lacks is NULL. */
final class ParquetRecords implements Format.Records {
  private static final int HEAP_SHARE_KB = (int) (Runtime.getRuntime().maxMemory() / 2 / 1024);

  /** A row group is read whole, so threads take turns where theirs would not fit together. */
  private static final Semaphore ROOM_KB = new Semaphore(HEAP_SHARE_KB, true);

  private final ParquetFileReader reader;
  private final RecordBuffer record;
  private final MessageType schema;
  private final MessageType flat;
  private final MessageType nested;

  /** For each of the flat and of the nested columns, its index among the wanted fields. */
  private final int[] flatFields;

  private final int[] nestedFields;

  private final List<ParquetValues> values;
  private final NestedValues documents;
  private @Nullable RecordReader<Group> assembly;
  private final Iterator<Integer> groups;
  private List<Cell.InColumn> columns = List.of();
  private int heldKb;
  private long leftInGroup;
  private long row;

  ParquetRecords(
      String path,
      ParquetFileReader reader,
      Slice.@Nullable Span span,
      Wanted wanted,
      RecordBuffer record) {
    this.reader = reader;
    this.record = record;
    List<Type> all = reader.getFileMetaData().getSchema().getFields();
    int[] places = wanted.placesIn(path, all.stream().map(Type::getName).toList(), true);
    for (int field = 0; field < places.length; field++) {
      Field planned = wanted.fields().get(field);
      Field found = places[field] < 0 ? planned : ParquetValues.fieldOf(all.get(places[field]));
      if (planned.kind() != Field.Kind.UNTYPED
          && !planned.widenedBy(found).equals(Optional.of(planned))) {
        throw Failure.mismatch(
            String.format(
                "column \"%s\" is %s in %s and %s in the job's other files; load the two kinds of"
                    + " file with a job each",
                planned.name(), found.describe(), path, planned.describe()));
      }
    }
    IntPredicate there = field -> places[field] >= 0;
    this.flatFields =
        IntStream.range(0, places.length)
            .filter(there)
            .filter(field -> !NestedValues.isNested(all.get(places[field])))
            .toArray();
    this.nestedFields =
        IntStream.range(0, places.length)
            .filter(there)
            .filter(field -> NestedValues.isNested(all.get(places[field])))
            .toArray();
    Function<int[], MessageType> schemaOf =
        fields ->
            new MessageType(
                "wanted", IntStream.of(fields).mapToObj(field -> all.get(places[field])).toList());
    this.flat = schemaOf.apply(flatFields);
    this.nested = schemaOf.apply(nestedFields);
    this.schema = schemaOf.apply(ArrayUtils.addAll(flatFields, nestedFields));
    WrittenCalendar calendar = WrittenCalendar.of(reader.getFileMetaData().getKeyValueMetaData());
    this.values = flat.getFields().stream().map(type -> ParquetValues.of(type, calendar)).toList();
    this.documents = new NestedValues(calendar);
    reader.setRequestedSchema(schema);
    this.groups = groupsIn(span).iterator();
  }

  /** Those that have rows. With no span, that is all of the file's. */
  private List<Integer> groupsIn(Slice.@Nullable Span span) {
    List<Integer> chosen = new ArrayList<>();
    long before = 0;
    for (int group = 0; group < reader.getRowGroups().size(); group++) {
      long rows = reader.getRowGroups().get(group).getRowCount();
      if (rows > 0 && (span == null || (before >= span.first() && before < span.end()))) {
        chosen.add(group);
      }
      before += rows;
    }
    return chosen;
  }

  @Override
  public boolean next() throws IOException {
    if (leftInGroup == 0 && !nextGroup()) {
      return false;
    }
    leftInGroup--;
    record.begin(++row);
    for (int index = 0; index < columns.size(); index++) {
      ColumnReader column = columns.get(index).column();
      if (column.getCurrentDefinitionLevel() == column.getDescriptor().getMaxDefinitionLevel()) {
        values.get(index).copier().copy(columns.get(index), record, flatFields[index]);
      }
      column.consume();
    }
    if (assembly != null) {
      Group parts = assembly.read();
      for (int index = 0; index < nestedFields.length; index++) {
        documents.copy(parts, index, record, nestedFields[index]);
      }
    }
    return true;
  }

  @Override
  public String unit() {
    return "row";
  }

  @Override
  public void close() throws IOException {
    release();
    reader.close();
  }

  private boolean nextGroup() throws IOException {
    release();
    if (!groups.hasNext()) {
      return false;
    }
    int group = groups.next();
    List<ColumnChunkMetaData> chunks =
        reader.getRowGroups().get(group).getColumns().stream()
            .filter(chunk -> schema.containsPath(chunk.getPath().toArray()))
            .toList();
    long kilobytes = chunks.stream().mapToLong(ColumnChunkMetaData::getTotalSize).sum() >> 10;
    if (kilobytes > HEAP_SHARE_KB) {
      throw Failure.permanent(
          Reason.RowTooLarge,
          "a row group has "
              + (kilobytes >> 10)
              + " MB, and this worker takes them up to half its heap; raise spec.worker.memory, or"
              + " -Xmx in JAVA_OPTS");
    }
    // A column may be one page, which is then held unpacked as well.
    int needed =
        (int)
            Math.min(
                HEAP_SHARE_KB,
                kilobytes
                    + (chunks.stream()
                            .mapToLong(ColumnChunkMetaData::getTotalUncompressedSize)
                            .sum()
                        >> 10));
    ROOM_KB.acquireUninterruptibly(needed);
    heldKb = needed;
    // Asked for its next group, the reader would hold on to each after its turn is over.
    PageReadStore pages = reader.readRowGroup(group);
    ColumnReadStoreImpl store =
        new ColumnReadStoreImpl(
            pages,
            new GroupRecordConverter(flat).getRootConverter(),
            flat,
            reader.getFileMetaData().getCreatedBy());
    columns =
        flat.getColumns().stream().map(store::getColumnReader).map(Cell.InColumn::new).toList();
    assembly =
        nestedFields.length == 0
            ? null
            : new ColumnIOFactory(reader.getFileMetaData().getCreatedBy())
                .getColumnIO(nested)
                .getRecordReader(pages, new GroupRecordConverter(nested));
    leftInGroup = pages.getRowCount();
    return true;
  }

  private void release() {
    columns = List.of();
    assembly = null;
    ROOM_KB.release(heldKb);
    heldKb = 0;
  }
}
