package io.penstock.operator.admission;

/**
 * One direction of one quota.
 *
 * @param quota a ConnectionQuota's name, or for a default the endpoint that it covers
 */
public record Budget(
    String quota, boolean isDefault, Direction direction, int limit, int perNamespace) {}
