package io.penstock.databases;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.destination.Privileges;
import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.Witness;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.destination.WrittenRows;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Schema;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.databases.staging.Deferral;
import io.penstock.databases.staging.DeferringWriter;
import io.penstock.databases.staging.ExtraRows;
import io.penstock.databases.staging.StagingTables;
import io.penstock.databases.tables.Creation;
import io.penstock.databases.write.ParentsFirst;
import io.penstock.databases.write.SqlChangeWriter;
import io.penstock.databases.write.SqlTableWriter;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.schema.ChangeRules;
import io.penstock.engine.schema.Evolution;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Run;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One destination table, under the name that the job has for it. */
record SqlDestinationTable(
    SqlDatabase database,
    Output.Tables target,
    TargetTables tables,
    LedgerStore ledger,
    String name)
    implements DestinationTable {

  @Override
  public List<Column> columns() {
    return creation().columns();
  }

  @Override
  public Optional<TableDdl> ddl(SourceSchema source, Supplier<TableDefinition> definition) {
    return creation().ddl(source, definition);
  }

  @Override
  public TargetSchema describe(SourceSchema source) {
    TableInfo table = tables.target(name);
    // An Overwrite swaps all its tables at once.
    return creation()
        .describe(
            table.columns().stream().map(ColumnInfo::column).map(this::asWritten).toList(),
            table.foreignKeys().stream()
                .filter(key -> target.mode() != Mode.Overwrite)
                .map(key -> key.parent().toString())
                .collect(toSet()));
  }

  @Override
  public Remarks check(SourceSchema source, List<ColumnPair> columns) {
    Privileges privileges = privileges();
    if (creation().isToBeCreated()) {
      return new Remarks(
          privileges.missingToCreate(
              tables.newName(name), columns.stream().map(pair -> pair.target().name()).toList()),
          obstaclesToCreating(),
          List.of());
    }
    TableInfo table = tables.target(name);
    if (table.storage() != TableInfo.Storage.TRANSACTIONAL
        && table.storage() != TableInfo.Storage.UNLOGGED) {
      throw Failure.mismatch(
          "the destination "
              + table.name()
              + " is not a table with transactions, so a crash could leave rows twice; write to an"
              + " ordinary table (InnoDB on MySQL)");
    }
    WritePlan plan = tables.writePlan(name, columns);
    database.dialect().schema().checkWritable(table, plan.names());
    if (!plan.reset().isEmpty() && !database.syntax().setsDefaults()) {
      throw Failure.mismatch(
          "mode Replace cannot set "
              + String.join(", ", plan.reset())
              + " of "
              + table.name()
              + " back to the default on this server; copy every column, or take mode Upsert");
    }
    if (source.withHeirs()
        && table.hasHeirs()
        && target.mode() != Mode.Insert
        && database.with(
            "looking into the table",
            session -> database.catalog().heirsHaveRows(session, table.name()))) {
      throw Failure.mismatch(
          String.format(
              "the source includes the rows of tables that inherit from it, and those that inherit"
                  + " from %s have rows, which mode %s leaves alone; they would be there twice."
                  + " Copy each table to its own with source.tables",
              table.name(), target.mode()));
    }
    if (target.overwriteWhere() != null) {
      checkScope(table);
    }
    Remarks triggers = plan.triggers().remarks();
    return new Remarks(
        privileges.missingToLoad(table, plan.names()),
        triggers.obstacles(),
        Stream.of(
                triggers.notes().stream(),
                deferredIndexes(table).stream(),
                rightToDelete(table).stream())
            .flatMap(notes -> notes)
            .toList());
  }

  private Optional<String> rightToDelete(TableInfo table) {
    if (!target.mode().deletes()) {
      return Optional.empty();
    }
    return database
        .with(
            "reading the catalog",
            session -> database.catalog().rightToSeeReferences(session, table))
        .map(
            right -> "to replace or delete rows of " + table.name() + ", the login needs " + right);
  }

  private Optional<String> deferredIndexes(TableInfo table) {
    if (!target.has(Output.Option.DEFER_INDEXES) || !isEmpty()) {
      return Optional.empty();
    }
    return database
        .with(
            "reading the catalog",
            session -> database.dialect().schema().plainIndexes(session, table.name()))
        .stream()
        .map(Schema.PlainIndex::name)
        .reduce((one, other) -> one + ", " + other)
        .map(names -> "these indexes are dropped for the load: " + names);
  }

  private void checkScope(TableInfo table) {
    try (Session session = database.borrow()) {
      session.execute(
          "SELECT 1 FROM "
              + database.syntax().ownRows(table)
              + " WHERE 1 = 0 AND "
              + tables.scope());
    } catch (SQLException e) {
      throw database.failureWithoutRows("checking destination.overwriteWhere", e);
    }
  }

  private List<String> obstaclesToCreating() {
    TableName table = tables.newName(name);
    return database
        .with(
            "reading the catalog",
            session -> database.catalog().publicationsOfNewTables(session, table.schema()))
        .stream()
        .map(
            publication ->
                "creating "
                    + table
                    + " would stop the subscribers of publication "
                    + publication
                    + "; run the statements that `penstock plan` prints on each subscriber and"
                    + " then here, and refresh the subscriptions")
        .toList();
  }

  @Override
  public boolean isEmpty() {
    return !tables.hasRows(name);
  }

  @Override
  public boolean exists() {
    return tables.isThere(name);
  }

  @Override
  public ChangeRules changeRules(List<ColumnPair> columns) {
    return SqlChangeWriter.rulesOf(
        database, tables.writePlan(name, columns), target.keys().of(name));
  }

  @Override
  public TableDdl alteration(
      SourceSchema source, Supplier<TableDefinition> definition, Evolution evolution) {
    return creation().alteration(source, definition, evolution);
  }

  /** A trigger may look for a row's parent, so it needs the rows in their order. */
  @Override
  public boolean canDefer() {
    return database.hasJoins()
        && tables.triggers(name).hooks().all().isEmpty()
        && privileges().allowsStaging();
  }

  @Override
  public String witness() {
    return new Witness(database, tables.target(name)).take();
  }

  @Override
  public boolean bears(String witness) {
    return new Witness(database, tables.target(name)).isBorneOut(witness);
  }

  @Override
  public TableWriter open(Run run, Slice slice, List<ColumnPair> columns) {
    WritePlan plan = tables.loadPlan(run, name, columns);
    if (run.plan().tables().get(slice.table()).deferred() && !database.hasJoins()) {
      throw Failure.mismatch(
          "the rows of "
              + plan.table().name()
              + " refer to others that load at the same time, which this destination cannot defer;"
              + " drop the foreign key in preSql and add it again in postSql");
    }
    // Elsewhere a look may have to wait for the other slices' transactions.
    if (run.plan().tables().get(slice.table()).slices() > 1 && database.hasJoins()) {
      loss(run, slice.table(), plan)
          .ifPresent(
              finding -> {
                throw Failure.destinationChanged(finding);
              });
    }
    StagingTables staging = new StagingTables(database, tables, ledger, run);
    return writer(
        plan,
        plan.hasMetRefusal(),
        transaction -> {
          TableWriter direct = new SqlTableWriter(database, transaction, plan, false);
          boolean deferred = run.plan().tables().get(slice.table()).deferred();
          if (!deferred && target.mode() != Mode.Mirror) {
            return withinItsSlice(transaction, plan, direct);
          }
          DeferringWriter writer =
              new DeferringWriter(
                  database,
                  transaction,
                  plan,
                  direct,
                  new Deferral(database, tables)
                      .inTheRun(staging, slice.table(), transaction, plan));
          // A later file must not be beaten by the deferred rows of an earlier one.
          if (deferred
              || (run.plan().loadsInOrder() && run.record().committed().counts().deferred() > 0)) {
            writer.defer();
          }
          return writer;
        });
  }

  @Override
  public void deleteOthers(
      Run run, List<ColumnPair> columns, KeyRange range, Consumer<Consumer<Batch>> keys) {
    new ExtraRows(
            database,
            tables,
            new StagingTables(database, tables, ledger, run),
            run.plan().names().indexOf(name),
            tables.writePlan(name, columns))
        .delete(range, keys);
  }

  /** Its transaction cannot start again, so it has savepoints from the first. */
  @Override
  public TableWriter amend(List<ColumnPair> columns) {
    WritePlan plan = tables.writePlan(name, columns);
    return writer(
        plan,
        new AtomicBoolean(true),
        transaction ->
            withinItsSlice(
                transaction, plan, new SqlTableWriter(database, transaction, plan, true)));
  }

  @Override
  public StoredRows readBack(@Nullable Run run, boolean justWritten, List<ColumnPair> columns) {
    return justWritten && target.mode() == Mode.Overwrite
        ? new WrittenRows(
            database, tables, tables.loadPlan(requireNonNull(run), name, columns), "1 = 1", true)
        : new WrittenRows(database, tables, tables.writePlan(name, columns), tables.scope(), false);
  }

  /** TRUNCATE waits for the slices in hand, so the first slice after it finds their rows gone. */
  private Optional<String> loss(Run run, int table, WritePlan plan) {
    if (!tables.hasRows(plan.table())) {
      return tables
          .emptied(run, each -> each == table)
          .filter(finding -> !tables.hasRows(plan.table()));
    }
    boolean onlyOwn = run.plan().tables().get(table).wasEmpty();
    boolean keepsItsRows = !target.mode().deletes() && plan.triggers().hooks().all().isEmpty();
    return keepsItsRows
            && (onlyOwn || tables.isWatched(name) || run.tables().get(table).counts().written() > 0)
        ? tables.thinned(name, onlyOwn)
        : Optional.empty();
  }

  private TableWriter writer(
      WritePlan plan, AtomicBoolean hasMetRefusal, Function<WriteTransaction, TableWriter> make) {
    return database.with(
        "writing rows",
        session -> {
          WriteTransaction transaction = new WriteTransaction(database, hasMetRefusal);
          try {
            transaction.skip(plan.triggers());
            return make.apply(transaction);
          } catch (SQLException | RuntimeException e) {
            transaction.close();
            throw e;
          }
        });
  }

  private TableWriter withinItsSlice(
      WriteTransaction transaction, WritePlan plan, TableWriter direct) {
    if (!plan.table().refersToItself()) {
      return direct;
    }
    Optional<TableWriter> staging =
        privileges().allowsTemporaryTables(plan.table().name())
            ? Optional.of(
                new DeferringWriter(
                    database,
                    transaction,
                    plan,
                    direct,
                    new Deferral(database, tables).inTheSlice(transaction, plan)))
            : Optional.empty();
    return new ParentsFirst(plan, direct, staging, database.context().threads().own());
  }

  /** See {@link WritePlan#refusesNullKeys}. */
  private Column asWritten(Column column) {
    return target.mode() == Mode.Mirror
            && target.keys().of(name).stream().anyMatch(column.name()::equalsIgnoreCase)
        ? new Column(column.name(), column.type(), column.declaredType(), false)
        : column;
  }

  private Privileges privileges() {
    return new Privileges(
        database,
        target.has(Output.Option.APPLY_CHANGES) && target.mode() != Mode.Overwrite
            ? Mode.Mirror
            : target.mode(),
        tables.ledger());
  }

  @Override
  public void create(TableDdl ddl) {
    creation().create(ddl);
  }

  private Creation creation() {
    return new Creation(database, target, tables, name);
  }
}
