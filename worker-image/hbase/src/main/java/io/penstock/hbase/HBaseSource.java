package io.penstock.hbase;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Json;
import io.penstock.engine.Names;
import io.penstock.engine.TablePatterns;
import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.job.Input;
import io.penstock.job.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;

/** The tables of one namespace as a source. */
final class HBaseSource implements Source {
  private final Cluster cluster;
  private final Input.Sql input;
  private final Job job;

  HBaseSource(Input.Sql input, Job job) {
    this.cluster = new Cluster(input.locations().get(0));
    this.input = input;
    this.job = job;
  }

  @Override
  public void connect() {
    cluster.id();
  }

  @Override
  public Discovery discover(JobState state, boolean alreadyCopied) {
    String namespace =
        Names.find(
            "namespace",
            requireNonNullElse(input.schema(), cluster.namespace()),
            cluster.namespaces(),
            "the source, " + cluster);
    TablePatterns patterns =
        new TablePatterns(
            cluster.tables(namespace).stream()
                .filter(name -> !name.equals(LedgerTable.NAME))
                .collect(toMap(name -> name, name -> name)),
            "the tables of namespace " + namespace + " of the source, " + cluster);
    if (input.scope() instanceof Input.Table one) {
      return new Discovery(
          List.of(table(TableName.valueOf(namespace, patterns.named(one.name())), job.tableName())),
          "");
    }
    Input.Tables many = (Input.Tables) input.scope();
    Map<String, String> renamed = new HashMap<>();
    many.overrides()
        .forEach(
            override ->
                renamed.put(
                    patterns.named(override.table()),
                    requireNonNullElse(override.name(), patterns.named(override.table()))));
    return new Discovery(
        patterns.choose(many.include(), many.exclude()).stream()
            .map(
                name -> table(TableName.valueOf(namespace, name), renamed.getOrDefault(name, name)))
            .toList(),
        "");
  }

  @Override
  public Map<String, ServerIdentity> identities() {
    return Map.of(
        cluster.datastore(),
        new ServerIdentity(input.locations().get(0).address().toString(), Set.of(cluster.id())));
  }

  @Override
  public SourceTable reopen(String memo) {
    return Json.read(
        memo,
        stored -> table(TableName.valueOf(Json.text(stored, "table")), Json.text(stored, "name")));
  }

  @Override
  public void abort() {
    cluster.disconnect();
  }

  @Override
  public void close() {
    cluster.close();
  }

  private SourceTable table(TableName table, String name) {
    return new HBaseSourceTable(cluster, cluster.descriptor(table), name, input.columns());
  }
}
