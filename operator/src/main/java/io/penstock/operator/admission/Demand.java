package io.penstock.operator.admission;

/**
 * What a waiting job asks for: as many connections on each endpoint as it has threads, all at once.
 */
public record Demand(
    JobKey job, Place place, Footprint footprint, int threads, int fewestThreads) {}
