package io.penstock.operator.admission;

import java.util.List;

/** The endpoints that a job of some namespace reads and writes. */
public record Footprint(String namespace, List<String> reads, List<String> writes) {}
