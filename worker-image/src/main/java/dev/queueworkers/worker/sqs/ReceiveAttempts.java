package dev.queueworkers.worker.sqs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The ids of FIFO receives whose answers were lost. Asked again with the same id, SQS gives the same message and counts
 * no receive. Otherwise that message would hold up its group until it reappeared, an attempt poorer.
 */
final class ReceiveAttempts {
    /** SQS remembers an id for five minutes. */
    private static final int LONGEST_USE_SECONDS = 240;

    /** For the way to SQS. */
    private static final int MARGIN_SECONDS = 5;

    /** @param usableUntil before its message can reappear, and be another pod's */
    record Attempt(String id, long usableUntil) {}

    private final Map<String, Deque<Attempt>> lostByUrl = new HashMap<>();

    synchronized Attempt next(String url, int visibilitySeconds, long nowNanos) {
        Deque<Attempt> lost = lost(url);
        lost.removeIf(attempt -> nowNanos - attempt.usableUntil >= 0);
        if (!lost.isEmpty()) {
            return lost.removeFirst();
        }
        int seconds = Math.min(visibilitySeconds - MARGIN_SECONDS, LONGEST_USE_SECONDS);
        return new Attempt(UUID.randomUUID().toString(), nowNanos + TimeUnit.SECONDS.toNanos(seconds));
    }

    synchronized void lost(String url, Attempt attempt) {
        lost(url).add(attempt);
    }

    private Deque<Attempt> lost(String url) {
        return lostByUrl.computeIfAbsent(url, _ -> new ArrayDeque<>());
    }
}
