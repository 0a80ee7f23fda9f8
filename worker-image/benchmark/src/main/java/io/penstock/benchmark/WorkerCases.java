package io.penstock.benchmark;

import static java.util.stream.Collectors.joining;

import io.penstock.api.DatastoreSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.Resolver;
import io.penstock.api.resolve.Wire;
import io.penstock.api.worker.Assignment;
import io.penstock.job.Job;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/**
 * How far one job can spread: several workers that are each held to a rate, and a ledger that has
 * little else to do.
 */
record WorkerCases(Rig rig) {
  private static final int ROWS_A_WORKER = 250_000;
  private static final long BYTES_A_WORKER = 600_000;
  private static final int SLICES = 5000;

  void run() {
    Copy copy = new Copy(rig, Product.POSTGRES, Product.POSTGRES, Shape.ORDERS);
    Contest workers = new Contest("250,000 rows a worker, at 600 KB a second each");
    IntStream.of(1, 2, 4, 8)
        .forEach(count -> workers.add(count + " at once", () -> onWorkers(copy, count)));
    workers.run(1);

    rig.measure(
        "mkdir slices; for n in $(seq "
            + SLICES
            + "); do printf 'id\\n%s\\n' $n > slices/$n.csv; done");
    Contest ledger = new Contest("5,000 slices of one row");
    IntStream.of(4, 16)
        .forEach(threads -> ledger.add(threads + " threads", () -> inSlices(copy, threads)));
    ledger.run();
  }

  /** Each is a process that is started as its pod would be. */
  private Measurement onWorkers(Copy copy, int count) {
    ServerAddress server = copy.destination().server();
    Job job =
        Resolver.resolve(
            "default",
            "workers-" + count,
            read(
                """
                {"source": {"datastore": "source", "table": "orders", "where": "id <= %s"}, "destination": {"datastore": "destination"},
                 "channel": {"concurrency": %s, "throttle": {"bytesPerThread": %s}}}
                """
                    .formatted(count * ROWS_A_WORKER, count, BYTES_A_WORKER),
                SyncJobSpec.class),
            database ->
                Optional.of(
                    read(
                        """
                        {"postgres": {"host": "%s", "port": %s, "database": "%s", "credentials": {"secretName": "login"}, "tls": {"mode": "Disable"}}}
                        """
                            .formatted(server.host(), server.port(), database),
                        DatastoreSpec.class)),
            ClusterDefaults.BUILT_IN);
    rig.write(
        "assignment",
        Wire.write(new Assignment(job, "benchmark", 1, Collections.nCopies(count, 1), null)));
    rig.measure("mkdir -p login");
    rig.write("login/username", server.user());
    rig.write("login/password", server.password());
    Measurement measurement =
        copy.measure(
            Rig.sideBySide(
                count,
                index ->
                    Map.of(
                            Assignment.FILE_VARIABLE,
                            "assignment",
                            Assignment.SECRETS_VARIABLE,
                            ".",
                            Assignment.VOLUMES_VARIABLE,
                            ".",
                            Assignment.RESULT_VARIABLE,
                            "result" + index,
                            Assignment.INDEX_VARIABLE,
                            index,
                            Assignment.PORT_VARIABLE,
                            0)
                        .entrySet()
                        .stream()
                        .map(Object::toString)
                        .collect(joining(" ", "", " '" + rig.command() + "' worker"))));
    return checked(copy, measurement, count * ROWS_A_WORKER);
  }

  private Measurement inSlices(Copy copy, int threads) {
    return checked(
        copy,
        copy.measure(
            rig.penstock(
                "run",
                copy.destination().manifest("to") + FileCases.DATASTORE,
                "source: {datastore: files, files: {path: slices}}, destination: {datastore: to,"
                    + " table: orders}, channel: {concurrency: "
                    + threads
                    + "}")),
        SLICES);
  }

  private static Measurement checked(Copy copy, Measurement measurement, int rows) {
    if (copy.destination().count("orders") != rows) {
      throw new IllegalStateException("rows are missing");
    }
    return measurement;
  }

  private static <T> T read(String json, Class<T> type) {
    return Uncheck.get(() -> Wire.read(json, type));
  }
}
