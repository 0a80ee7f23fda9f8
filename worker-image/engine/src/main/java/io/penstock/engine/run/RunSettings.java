package io.penstock.engine.run;

import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.throttle.RateLimits;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.value.ValueRules;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one worker is to do.
 *
 * @param fingerprint a digest of what is copied
 * @param dirtyLimit {@link Long#MAX_VALUE} for none
 * @param verify null for no comparison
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
    @Nullable VerifyLevel verify) {}
