package dev.queueworkers.e2e.bench.dispatch;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a producer sends, and how far away SQS is. Written {@code BYTES/QUEUES/MILLIS[/GROUPS]}.
 *
 * @param groups of each queue, if the queues are FIFO; otherwise 0
 */
record Load(int bytes, int queues, int roundTripMillis, int groups) {
    static final int NUMBER_DIGITS = 12;

    static Load parse(String text) {
        int[] parts = Arrays.stream(text.split("/")).mapToInt(Integer::parseInt).toArray();
        if (parts.length < 3 || parts.length > 4 || parts[0] < NUMBER_DIGITS + 2) {
            throw new IllegalArgumentException("not BYTES/QUEUES/MILLIS[/GROUPS], of at least 14 bytes: " + text);
        }
        return new Load(parts[0], parts[1], parts[2], parts.length > 3 ? parts[3] : 0);
    }

    boolean fifo() {
        return groups > 0;
    }

    /** A JSON string that no other message has. */
    String body(long number) {
        return "\"" + (100_000_000_000L + number) + "x".repeat(bytes - NUMBER_DIGITS - 2) + "\"";
    }

    List<String> queueNames() {
        return IntStream.range(0, queues)
                .mapToObj(i -> "q" + i + (fifo() ? ".fifo" : ""))
                .toList();
    }

    /** Enough calls in flight that a peer waits for the CPU and not for SQS, and few enough to cost little. */
    int peerCalls() {
        return 16 + 6 * roundTripMillis;
    }

    /** A group takes one message a round trip. A producer that buffered more would make its run last minutes. */
    double mostIn(double seconds) {
        return fifo() ? groups * queues * seconds * 1000 / roundTripMillis : Double.POSITIVE_INFINITY;
    }

    String title() {
        return "%,d B, %s%s, %d ms"
                .formatted(
                        bytes,
                        queues == 1 ? "1 queue" : queues + " queues",
                        fifo() ? ", FIFO in " + groups : "",
                        roundTripMillis);
    }
}
