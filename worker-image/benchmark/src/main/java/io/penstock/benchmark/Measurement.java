package io.penstock.benchmark;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** One run of a client, from its start to its exit. The memory is that of its largest process. */
record Measurement(double seconds, double cpuSeconds, double peakMb) {

  static Measurement median(List<Measurement> runs) {
    return new Measurement(
        median(runs, Measurement::seconds),
        median(runs, Measurement::cpuSeconds),
        median(runs, Measurement::peakMb));
  }

  private static double median(List<Measurement> runs, ToDoubleFunction<Measurement> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
  }
}
