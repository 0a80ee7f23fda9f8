package io.penstock.engine.run;

import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.Source;
import io.penstock.engine.throttle.Throttle;
import io.penstock.engine.value.ColumnPair;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What the threads of one worker share while they copy.
 *
 * @param raw whether rows pass in the format that both ends have in common
 * @param copied completes when every slice is done
 */
record Crew(
    RunSettings settings,
    Source source,
    Ledger ledger,
    List<ColumnPair> columns,
    boolean selfReferencing,
    Throttle throttle,
    MemoryBudget memory,
    Tally tally,
    Watchdog watchdog,
    Halt halt,
    AtomicBoolean raw,
    CompletableFuture<Boolean> copied) {}
