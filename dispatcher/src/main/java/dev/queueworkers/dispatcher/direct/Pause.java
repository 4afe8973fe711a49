package dev.queueworkers.dispatcher.direct;

import java.util.concurrent.TimeUnit;

/** How long the SDK makes every call after a direct one has failed: a second, doubling while none works. */
final class Pause {
    private static final long SHORTEST_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(1);

    private volatile long until;
    private volatile long nextNanos = SHORTEST_NANOS;

    Pause(long now) {
        until = now;
    }

    boolean isOver(long now) {
        return now - until >= 0;
    }

    /** Calls that were in flight together count as one failure. */
    synchronized void failed(long now) {
        if (isOver(now)) {
            until = now + nextNanos;
            nextNanos = Math.min(2 * nextNanos, LONGEST_NANOS);
        }
    }

    void worked() {
        nextNanos = SHORTEST_NANOS;
    }
}
