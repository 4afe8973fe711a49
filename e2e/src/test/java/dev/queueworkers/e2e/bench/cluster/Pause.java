package dev.queueworkers.e2e.bench.cluster;

import java.time.Duration;

/** A wait that is part of a scenario. */
final class Pause {
    private Pause() {}

    static void of(Duration duration) {
        try {
            Thread.sleep(duration);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
