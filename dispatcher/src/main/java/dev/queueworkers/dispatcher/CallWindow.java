package dev.queueworkers.dispatcher;

import java.util.concurrent.Semaphore;

/**
 * How many calls a {@link Batcher} may have in flight. Some are its own. Each call that goes well earns it one more,
 * borrowed from those that a dispatcher's queues share, and trouble takes them all away: so a cold or throttled queue
 * is not flooded, and a stuck one starves no other. Its batcher's lock guards it.
 */
final class CallWindow {
    private final int own;
    private final int most;
    private final Semaphore shared;
    private int limit;
    private int open;

    CallWindow(int own, int most, Semaphore shared) {
        this.own = own;
        this.most = most;
        this.shared = shared;
        limit = own;
    }

    static CallWindow fixed(int calls) {
        return new CallWindow(calls, calls, new Semaphore(0));
    }

    boolean tryOpen() {
        if (open >= limit || (open >= own && !shared.tryAcquire())) {
            return false;
        }
        open++;
        return true;
    }

    void close(boolean wentWell) {
        if (wentWell && open >= limit) {
            limit = Math.min(limit + 1, most);
        }
        if (--open >= own) {
            shared.release();
        }
    }

    void shrink() {
        limit = own;
    }

    boolean isIdle() {
        return open == 0;
    }
}
