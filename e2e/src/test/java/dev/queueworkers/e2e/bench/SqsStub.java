package dev.queueworkers.e2e.bench;

import java.net.URI;
import java.util.List;
import java.util.Map;

/** Runs {@code sqs-stub/stub.js}, which leaves the cores to what is measured. Every queue exists in it. */
public final class SqsStub implements AutoCloseable {
    /**
     * Totals since the start.
     *
     * @param requests by action
     * @param deleted each message once
     * @param distinctSent by body
     */
    public record Counts(Map<String, Long> requests, long received, long deleted, long sent, long distinctSent) {
        public long allRequests() {
            return requests.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    private final LoopbackServer server;

    public SqsStub(int roundTripMillis) {
        server = new LoopbackServer(List.of("node", "sqs-stub/stub.js", String.valueOf(roundTripMillis)), Map.of());
    }

    public URI endpoint() {
        return server.endpoint();
    }

    public String url(String queue) {
        return endpoint() + "/000000000000/" + queue;
    }

    /** What points a child process's SDK at the stub, and nowhere else. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "test",
                "AWS_SECRET_ACCESS_KEY", "test",
                "AWS_EC2_METADATA_DISABLED", "true",
                "AWS_ENDPOINT_URL_SQS", endpoint().toString());
    }

    /** Adds a backlog, of the bodies in turn. Only a queue that was filled, if only with none, keeps what is sent. */
    public void fill(String queue, long count, List<String> bodies) {
        fill(queue, count, bodies, 1);
    }

    /** @param groups among which a FIFO queue's messages are divided */
    public void fill(String queue, long count, List<String> bodies, int groups) {
        server.post("/fill/" + queue, Map.of("count", count, "bodies", bodies, "groups", groups));
    }

    public Counts counts() {
        return server.get("/counts", Counts.class);
    }

    @Override
    public void close() {
        server.close();
    }
}
