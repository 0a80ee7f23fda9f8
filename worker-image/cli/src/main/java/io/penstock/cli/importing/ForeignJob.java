package io.penstock.cli.importing;

import static java.util.Objects.requireNonNull;

import io.penstock.job.Product;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a job, wherever its dialect keeps them.
 *
 * @param root the whole file
 */
record ForeignJob(Setting root, Setting setting, Step reader, Step writer) {
  /** The plugins that are translated, by what they speak. */
  enum Plugin {
    MYSQL(
        Product.MYSQL,
        "mysql|mariadb|polardb|polardbx|drds|adb|adbmysql|adbformysql|analyticdb|analyticdbformysql"),
    POSTGRES(
        Product.POSTGRES,
        "postgresql|holo|hologres|hologresjdbc|adbpg|adbforpostgresql|analyticdbforpostgresql|polardbpg"),
    CLICKHOUSE(Product.CLICKHOUSE, "clickhouse"),
    HBASE(Product.HBASE, "hbase(094x|11x|20x)?"),
    SQLSERVER(Product.SQLSERVER, "sqlserver"),
    ORACLE(Product.ORACLE, "oracle"),
    RDBMS(Product.JDBC, "rdbms"),
    TXTFILE(null, "txtfile"),
    FTP(null, "ftp"),
    OSS(null, "oss"),
    S3(null, "s3"),
    HDFS(null, "hdfs");

    private final @Nullable Product product;

    private final String names;

    Plugin(@Nullable Product product, String names) {
      this.product = product;
      this.names = names;
    }

    boolean isDatabase() {
      return product != null;
    }

    Product product() {
      return requireNonNull(product);
    }

    /** Whether Penstock's sessions have another time zone than DataX's. */
    boolean runsInUtc() {
      return this == MYSQL || this == POSTGRES || this == ORACLE;
    }
  }

  /** Its name is in lower case, without reader or writer. */
  record Step(String name, Plugin plugin, Setting parameter) {}

  /** Why some keys are left out. */
  static final String FOR_THE_CONSOLE = "they serve DataWorks' own console";

  static ForeignJob of(Setting root) {
    if (root.isMap() && root.at("job").isSet()) {
      return ofDataX(root);
    }
    if (root.isMap() && root.at("steps").isSet()) {
      return ofDataWorks(root);
    }
    throw root.refusal(
        "it has neither the key job, as DataX and Addax have it, nor steps, as DataWorks' script"
            + " mode 2.0 has it");
  }

  private static ForeignJob ofDataX(Setting root) {
    Setting job = root.at("job");
    List<Setting> contents = job.at("content").required().entries();
    if (contents.isEmpty()) {
      throw job.at("content").refusal("it needs a reader and a writer");
    }
    contents.stream()
        .skip(1)
        .forEach(
            more ->
                more.cannot(
                    "DataX runs only the first entry; give this one a file of its own, or remove"
                        + " it"));
    Setting content = contents.get(0);
    content
        .at("transformer")
        .entries()
        .forEach(
            each ->
                each.cannot(
                    "the transformer "
                        + each.at("name").raw()
                        + " has no counterpart; write it as an expression in spec.columns, or as"
                        + " source.where"));
    Stream.of("preHandler", "postHandler")
        .forEach(
            key ->
                job.at(key).expect("", "plugin hooks have no counterpart; use preSql or postSql"));
    Setting reader = content.at("reader").required();
    Setting writer = content.at("writer").required();
    return withSteps(root, job.at("setting"), reader, writer, "name");
  }

  private static ForeignJob ofDataWorks(Setting root) {
    root.at("type").expect("job", "only the type job is translated");
    root.at("version").expect("2|2\\.0", "only version 2.0 is translated");
    root.leaveOut(FOR_THE_CONSOLE, "extend");
    root.at("transform").expect("false", "data processing steps have no counterpart");
    // With one reader and one writer, the hops can only join those two.
    root.at("order").take();
    Map<String, Setting> steps = new HashMap<>();
    for (Setting step : root.at("steps").entries()) {
      step.at("name").take();
      step.leaveOut(FOR_THE_CONSOLE, "gui", "copies");
      String category = step.at("category").choice("");
      if (category.matches("reader|writer") && steps.putIfAbsent(category, step) == null) {
        continue;
      }
      if (step.at("stepType").isSet() || step.at("parameter").at("nodes").isSet()) {
        step.cannot(
            "only one reader and one writer are translated; write a processor as an expression in"
                + " spec.columns");
      }
      step.take();
    }
    Setting reader = steps.get("reader");
    Setting writer = steps.get("writer");
    if (reader == null || writer == null) {
      throw root.at("steps")
          .refusal("it needs a step of category reader and one of category writer");
    }
    return withSteps(root, root.at("setting"), reader, writer, "stepType");
  }

  private static ForeignJob withSteps(
      Setting root, Setting setting, Setting reader, Setting writer, String nameKey) {
    Optional<Step> reading = step(reader, nameKey);
    Optional<Step> writing = step(writer, nameKey);
    if (reading.isEmpty() || writing.isEmpty()) {
      throw root.refusal("no manifest is printed for this job");
    }
    return new ForeignJob(root, setting, reading.get(), writing.get());
  }

  private static Optional<Step> step(Setting step, String nameKey) {
    Setting name = step.at(nameKey).required();
    String bare = name.choice("").replaceAll("[_-]|(reader|writer)$", "");
    Optional<Plugin> plugin =
        Stream.of(Plugin.values()).filter(each -> bare.matches(each.names)).findFirst();
    if (plugin.isEmpty()) {
      name.cannot(
          "the plugin "
              + name.text()
              + " has no counterpart; those with one are mysql, postgresql, polardb, drds,"
              + " hologres, AnalyticDB, clickhouse, hbase, sqlserver, oracle, rdbms, txtfile, ftp,"
              + " oss, s3 and hdfs");
    }
    return plugin.map(each -> new Step(bare, each, step.at("parameter").required()));
  }
}
