package io.penstock.operator.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ConnectionQuotaSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The ConnectionQuotas at one moment, and the default for endpoints that none names. */
public final class Quotas {

  /** With {@code required}, an endpoint that no quota names is refused. */
  public record Defaults(int reads, int writes, boolean required) {}

  private final Map<String, ConnectionQuotaSpec> specs;
  private final Defaults defaults;
  private final Map<String, List<String>> namesByEndpoint = new HashMap<>();

  /** Every pass over the queue asks again for each job. */
  private final Map<Demand.Footprint, List<Budget>> known = new ConcurrentHashMap<>();

  public Quotas(Map<String, ConnectionQuotaSpec> specs, Defaults defaults) {
    this.specs = new TreeMap<>(specs);
    this.defaults = defaults;
    this.specs.forEach(
        (name, spec) ->
            requireNonNull(spec.endpoints())
                .forEach(
                    endpoint ->
                        namesByEndpoint
                            .computeIfAbsent(
                                Endpoints.normalize(endpoint), key -> new ArrayList<>())
                            .add(name)));
  }

  boolean required() {
    return defaults.required;
  }

  boolean sameAs(Quotas other) {
    return specs.equals(other.specs);
  }

  /** The budgets that a job draws on. */
  List<Budget> of(Demand.Footprint footprint) {
    return known.computeIfAbsent(
        footprint,
        job ->
            Stream.concat(
                    job.reads().stream()
                        .flatMap(endpoint -> budgets(job.namespace(), endpoint, Direction.READ)),
                    job.writes().stream()
                        .flatMap(endpoint -> budgets(job.namespace(), endpoint, Direction.WRITE)))
                .distinct()
                .toList());
  }

  private Stream<Budget> budgets(String namespace, String endpoint, Direction direction) {
    List<String> names = Endpoints.namesIn(namespace, endpoint);
    List<String> quotas =
        names.stream()
            .flatMap(name -> namesByEndpoint.getOrDefault(name, List.of()).stream())
            .toList();
    if (quotas.isEmpty()) {
      return Stream.of(
          new Budget(
              names.get(0),
              true,
              direction,
              direction == Direction.READ ? defaults.reads : defaults.writes,
              Integer.MAX_VALUE));
    }
    return quotas.stream()
        .map(
            name -> {
              ConnectionQuotaSpec spec = requireNonNull(specs.get(name));
              return new Budget(
                  name,
                  false,
                  direction,
                  direction.limitIn(spec),
                  requireNonNullElse(spec.maxPerNamespace(), Integer.MAX_VALUE));
            });
  }

  /**
   * One direction of one quota.
   *
   * @param quota a ConnectionQuota's name, or for a default the endpoint that it covers
   */
  public record Budget(
      String quota, boolean isDefault, Direction direction, int limit, int perNamespace) {}
}
