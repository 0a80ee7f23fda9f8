package io.penstock.engine.run;

import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.RateLimits;
import io.penstock.job.ValueRules;
import io.penstock.job.Verify;
import java.time.Duration;

/**
 * What one worker is to do.
 *
 * @param fingerprint a digest of what is copied
 * @param dirtyLimit {@link Long#MAX_VALUE} for none
 */
public record RunSettings(
    RunIdentity run,
    Attempt attempt,
    String fingerprint,
    Threads threads,
    RateLimits rates,
    long dirtyLimit,
    Duration noTrafficTimeout,
    ValueRules rules,
    Verify verify) {}
