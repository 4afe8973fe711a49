package dev.queueworkers.e2e.bench.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queueworkers.e2e.bench.SqsStub;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The queues, their backlog, and the slots that work on it. */
final class Load {
    @Option(names = "--slots", description = "Jobs that may run at once")
    int slots = 8;

    @Option(names = "--queues", description = "Queues that are polled")
    int queues = 1;

    @Option(names = "--idle-queues", description = "How many of them, from the first, stay empty")
    int idleQueues = 0;

    @Option(names = "--fifo-groups", description = "Makes the queues FIFO, with this many groups each")
    int fifoGroups = 0;

    @Option(names = "--job-millis", split = ",", description = "How long jobs take, in turn")
    List<Integer> jobMillis = List.of(0);

    @Option(names = "--body-bytes", description = "The size of a message")
    int bodyBytes = 100;

    @Option(names = "--wide-text", description = "Puts a euro sign in each body, which doubles its size in a JVM")
    boolean wideText;

    @Option(names = "--backlog", description = "Messages on each queue that is not idle")
    long backlog = 1_000_000;

    @Option(names = "--round-trip-millis", description = "Added to each SQS request")
    int roundTripMillis = 10;

    List<String> queueNames() {
        return IntStream.range(0, queues)
                .mapToObj(i -> "q" + i + (isFifo() ? ".fifo" : ""))
                .toList();
    }

    boolean isFifo() {
        return fifoGroups > 0;
    }

    SqsStub startSqs() {
        return new SqsStub(roundTripMillis);
    }

    void fill(SqsStub sqs) {
        fill(sqs, backlog, jobMillis.stream().map(millis -> body(millis, false)).toList());
    }

    void fill(SqsStub sqs, long count, List<String> bodies) {
        queueNames().stream().skip(idleQueues).forEach(name -> sqs.fill(name, count, bodies, Math.max(1, fifoGroups)));
    }

    String body(int millis, boolean failsOnce) {
        String start = "{\"millis\":%d,\"fail\":%b,\"pad\":\"%s".formatted(millis, failsOnce, wideText ? "€" : "");
        return start + "x".repeat(Math.max(0, bodyBytes - start.getBytes(UTF_8).length - 2)) + "\"}";
    }

    @Override
    public String toString() {
        return "%d slots, %d queues (%d idle)%s, jobs of %s ms and %d bytes, a round trip of %d ms"
                .formatted(
                        slots,
                        queues,
                        idleQueues,
                        isFifo() ? " of " + fifoGroups + " FIFO groups" : "",
                        jobMillis,
                        bodyBytes,
                        roundTripMillis);
    }
}
