package io.penstock.operator.admission;

import io.penstock.api.Grant;

/** What an admitted job has. */
public record Holding(JobKey job, Demand.Footprint footprint, int threads) {

  public static Holding of(JobKey job, Grant grant) {
    return new Holding(
        job,
        new Demand.Footprint(job.namespace(), grant.readEndpoints(), grant.writeEndpoints()),
        grant.threads());
  }
}
