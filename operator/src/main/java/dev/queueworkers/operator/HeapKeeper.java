package dev.queueworkers.operator;

import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the heap near the live data. The serial collector would rather grow the old generation to its limit than
 * collect it, and every probe that waits across a young collection leaves something there.
 */
final class HeapKeeper {
    private static final double MOST_GROWTH = 1.1;

    private long collectAbove;

    private HeapKeeper() {}

    static void start() {
        var _ = Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory())
                .scheduleWithFixedDelay(new HeapKeeper()::collectIfGrown, 2, 2, TimeUnit.SECONDS);
    }

    private void collectIfGrown() {
        Runtime jvm = Runtime.getRuntime();
        if (jvm.totalMemory() > collectAbove) {
            jvm.gc();
            collectAbove = (long) (jvm.totalMemory() * MOST_GROWTH);
        }
    }
}
