package dev.queueworkers.operator;

import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the heap near the live data. The serial collector would rather grow the old generation to its limit than
 * collect it, and every probe that waits across a young collection leaves something there.
 */
final class HeapKeeper {
    private static final double MOST_GROWTH = 1.1;

    /** What a burst held when it was last collected is garbage soon after, and its idle connections after 30 s. */
    private static final Set<Long> CHECKS_UNTIL_SETTLED = Set.of(5L, 18L);

    private long collectAbove;
    private long checksSinceGrowth;

    private HeapKeeper() {}

    static void start() {
        var _ = Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory())
                .scheduleWithFixedDelay(new HeapKeeper()::collectIfGrown, 2, 2, TimeUnit.SECONDS);
    }

    private void collectIfGrown() {
        Runtime jvm = Runtime.getRuntime();
        boolean grown = jvm.totalMemory() > collectAbove;
        checksSinceGrowth = grown ? 0 : checksSinceGrowth + 1;
        if (grown || CHECKS_UNTIL_SETTLED.contains(checksSinceGrowth)) {
            jvm.gc();
            collectAbove = (long) (jvm.totalMemory() * MOST_GROWTH);
        }
    }
}
