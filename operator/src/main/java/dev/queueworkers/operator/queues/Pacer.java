package dev.queueworkers.operator.queues;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Spaces calls evenly, first come first served. */
public final class Pacer {
    /** AWS allows an account 30 tag calls a second, and other tools need some. */
    private static final Duration BETWEEN_TAG_CALLS = Duration.ofMillis(40);

    /** Enough to use every turn, though most of a set's calls need none. */
    private static final int SETS_AT_ONCE = 8;

    private final Semaphore line = new Semaphore(SETS_AT_ONCE, true);
    private final long gapNanos;
    private long nextAt = System.nanoTime();

    Pacer(Duration gap) {
        gapNanos = gap.toNanos();
    }

    public static Pacer forTagCalls() {
        return new Pacer(BETWEEN_TAG_CALLS);
    }

    /** If all new sets shared the turns, none would be done before the last, and all would then write at once. */
    Semaphore line() {
        return line;
    }

    void awaitTurn() {
        long turn = reserve(System.nanoTime());
        while (turn - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(turn - System.nanoTime());
        }
    }

    /** When a call that is ready now may be made. */
    synchronized long reserve(long nowNanos) {
        long turn = nextAt - nowNanos > 0 ? nextAt : nowNanos;
        nextAt = turn + gapNanos;
        return turn;
    }
}
