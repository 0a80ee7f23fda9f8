package io.penstock.files.write;

import io.penstock.engine.Failure;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.files.store.Stores;
import io.penstock.job.Reason;
import java.util.List;
import java.util.Set;

/** The folder for one table's files, which have whatever columns their source has. */
record FolderTable(Stores stores, FileTarget target, String name) implements DestinationTable {
  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public TargetSchema describe(SourceSchema source) {
    String folder = target.folderOf(name) + "/";
    List<String> names =
        target.files().columnOrder().isEmpty()
            ? source.columns().stream().map(Column::name).toList()
            : target.files().columnOrder();
    return new TargetSchema(
        folder,
        folder,
        names.stream()
            .map(
                column ->
                    new Column(
                        column,
                        new ValueType.Spelled(),
                        target.format().extension().substring(1),
                        true))
            .toList(),
        Set.of(),
        Set.of(),
        List.of(),
        target.overwrite(),
        false,
        target.files().columnOrder());
  }

  /** Listing shows a wrong login or address. Only writing shows a missing right. */
  @Override
  public void check(List<ColumnPair> columns) {
    stores.run(
        "listing " + target.folder(),
        store -> store.list(target.folder(), FileTarget.SUCCESS_MARKER));
  }

  @Override
  public List<String> missingPrivileges(List<ColumnPair> columns) {
    return List.of();
  }

  /** Each run has files of its own. */
  @Override
  public boolean isEmpty() {
    return true;
  }

  @Override
  public Written written(List<ColumnPair> columns, RunIdentity run) {
    StoredRun stored =
        StoredRun.find(stores, target, run)
            .orElseThrow(
                () ->
                    Failure.permanent(
                        Reason.LedgerUnavailable,
                        "the folder has no run of this job to compare; check --namespace and"
                            + " --run-key"));
    return new RunFiles(stores, stored, name, columns, stored::file);
  }
}
