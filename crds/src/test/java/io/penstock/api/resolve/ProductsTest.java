package io.penstock.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.job.Job;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProductsTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final String LOGIN = "credentials: {secretName: s}";
  private static final Map<String, String> DATASTORES =
      Map.of(
          "pg",
          "postgres: {host: pg, database: d, " + LOGIN + "}",
          "ch",
          "clickhouse: {host: ch, database: d, tls: {mode: Disable}, " + LOGIN + "}",
          "hbase",
          "hbase: {zookeeperQuorum: 'zk-0, zk-1:2182'}",
          "erp",
          "oracle: {host: erp, service: ERP, " + LOGIN + "}",
          "ms",
          "sqlserver: {host: ms, database: d, " + LOGIN + "}");

  @ParameterizedTest
  @CsvSource({"ch, ch:8123", "hbase, zk-0:2181 zk-1:2182", "erp, erp:1521", "ms, ms:1433"})
  void quotasKnowEachServer(String datastore, String endpoints) throws IOException {
    Job job =
        resolve(
            "source: {datastore: "
                + datastore
                + ", table: t}, destination: {datastore: pg}, columns: [{name: rowkey}]",
            "");
    assertThat(job.source().locations().get(0).endpoints()).containsExactly(endpoints.split(" "));
    assertThat(Wire.read(Wire.write(job), Job.class)).isEqualTo(job);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ch, consistency: Snapshot | pg                    | (clickhouse) does not take consistency Snapshot
          erp, changes: {}          | pg                    | (oracle) does not take source.changes
          pg, changes: {}           | ms                    | (sqlserver) does not take source.changes
          hbase, where: x           | pg                    | does not take a query
          pg                        | hbase, preSql: [x]    | does not take preSql
          pg                        | hbase, mode: Ignore   | take one of Insert, Upsert
          pg                        | erp, mode: Mirror     | has no mode Mirror
          pg                        | ch, indexes: Defer    | leave that out
          """)
  void whatAProductCannotDoIsRefusedAtOnce(String source, String destination, String message) {
    assertThatThrownBy(
            () ->
                resolve(
                    "source: {table: t, datastore: "
                        + source
                        + "}, destination: {datastore: "
                        + destination
                        + "}",
                    ""))
        .hasMessageContaining(message);
  }

  @Test
  void aTenantFillsInTheAdministratorsFormOfAUrl() {
    assertThat(
            fromUrl("jdbc:h2:tcp://db.shop:9092/orders;IFEXISTS=TRUE")
                .source()
                .locations()
                .get(0)
                .endpoints())
        .containsExactly("db.shop:9092");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:h2:mem:x",
        "jdbc:h2:mem://db:9092/x;IFEXISTS=TRUE",
        "jdbc:h2:tcp://db:9092/x;INIT=RUNSCRIPT FROM y;IFEXISTS=TRUE",
        "jdbc:h2:tcp://db:9092,other:9092/x;IFEXISTS=TRUE",
        "jdbc:h2:tcp://db/x;IFEXISTS=TRUE",
        "jdbc:h2:tcp://db:09092/x;IFEXISTS=TRUE",
        "jdbc:h2:tcp://db:9092/../x;IFEXISTS=TRUE",
        "jdbc:postgresql://db:5432/x"
      })
  void anyOtherUrlIsRefusedOnACluster(String url) {
    assertThatThrownBy(() -> fromUrl(url))
        .hasMessageContaining("write it like jdbc:h2:tcp://HOST:PORT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:h2:tcp://db:1/x;PASSWORD=hunter2",
        "jdbc:x://app:hunter2@db:1/x",
        "jdbc:oracle:thin:app/hunter2@db:1521/x"
      })
  void aPasswordInAUrlIsRefusedAndNotRepeated(String url) {
    assertThatThrownBy(() -> fromUrl(url))
        .hasMessageContaining("holds a password")
        .hasMessageNotContaining("hunter2");
  }

  private static Job fromUrl(String url) {
    return resolve("source: {datastore: other, table: t}, destination: {datastore: pg}", url);
  }

  private static Job resolve(String spec, String url) {
    return Resolver.resolveForPods(
        "ns",
        "job",
        YAML.unmarshal("--- {" + spec + "}", SyncJobSpec.class),
        name ->
            Optional.of(
                YAML.unmarshal(
                    DATASTORES.getOrDefault(name, "jdbc: {url: '" + url + "'}"),
                    DatastoreSpec.class)),
        new ClusterDefaults(
            5,
            null,
            "1",
            "512Mi",
            "4",
            "16Gi",
            null,
            null,
            List.of("jdbc:h2:tcp://HOST:PORT/DATABASE;IFEXISTS=TRUE")));
  }
}
