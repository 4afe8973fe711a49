package dev.queueworkers.protocol;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the operator's or a runtime's heap near its live data. The serial collector would rather grow the old
 * generation to its limit than collect it, and has no flag against that.
 */
public final class HeapKeeper {
    private static final double MOST_GROWTH = 1.1;

    /** What a burst held when it was last collected is garbage soon after. */
    private static final Set<Long> CHECKS_UNTIL_SETTLED = Set.of(5L, 18L);

    /** What a long job held is garbage only when it ends. */
    private static final long CHECKS_BETWEEN_COLLECTIONS = 48;

    private final long smallBytes;
    private long collectAbove;
    private long checksSinceGrowth;

    HeapKeeper(long smallBytes) {
        this.smallBytes = smallBytes;
    }

    /** @param smallBytes a heap is left alone at this size, and collected now and then above it; 0 for no such size */
    public static void start(Duration betweenChecks, long smallBytes) {
        var keeper = new HeapKeeper(smallBytes);
        Runtime jvm = Runtime.getRuntime();
        Thread.startVirtualThread(() -> {
            while (true) {
                LockSupport.parkNanos(betweenChecks.toNanos());
                if (keeper.shouldCollect(jvm.totalMemory())) {
                    jvm.gc();
                    keeper.collected(jvm.totalMemory());
                }
            }
        });
    }

    boolean shouldCollect(long heapBytes) {
        boolean grown = heapBytes > collectAbove;
        checksSinceGrowth = grown ? 0 : checksSinceGrowth + 1;
        boolean due = smallBytes > 0 && checksSinceGrowth % CHECKS_BETWEEN_COLLECTIONS == 0;
        return heapBytes > smallBytes && (grown || due || CHECKS_UNTIL_SETTLED.contains(checksSinceGrowth));
    }

    void collected(long heapBytes) {
        // A heap that is small again is collected as soon as it is not.
        collectAbove = heapBytes > smallBytes ? (long) (heapBytes * MOST_GROWTH) : smallBytes;
    }
}
