package dev.queueworkers.e2e.harness;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** The proxy in e2e/sqs-proxy, as it treats the queues whose SQS name contains some text. Closing it restores them. */
public record SqsProxy(String match) implements AutoCloseable {
    public enum Fault {
        ERROR,
        THROTTLE,
        HANG,
        OUTAGE,
        LOST_ANSWER
    }

    /** @param share the part of the requests that fail, from 0 to 1 */
    public void inject(Fault kind, double share, Duration lasting) {
        call("POST", "faults", Map.of("kind", kind, "share", share, "millis", lasting.toMillis()));
    }

    public void addRoundTrip(Duration roundTrip) {
        call("POST", "delay", Map.of("millis", roundTrip.toMillis()));
    }

    /** Keeps requests and answers waiting while the action runs. */
    public void holdDuring(Runnable action) {
        call("POST", "hold", null);
        try {
            action.run();
        } finally {
            call("DELETE", "hold", null);
        }
    }

    /** As pods reach it. */
    public static String endpoint() {
        return "http://%s:9324"
                .formatted(Cluster.CLIENT
                        .services()
                        .inNamespace(Settings.operatorNamespace())
                        .withName("sqs-proxy")
                        .require()
                        .getSpec()
                        .getClusterIP());
    }

    /** Requests by action, and those that were made to fail by {@link Fault}. */
    public Map<String, Integer> counts() {
        Map<String, Integer> counts = new TreeMap<>();
        Manifest.parse(call("GET", "counts", null)).forEachEntry((key, count) -> counts.put(key, count.asInt()));
        return counts;
    }

    @Override
    public void close() {
        call("DELETE", "all", null);
    }

    /** Goes through the API server, which reaches Services on any cluster. */
    private String call(String method, String noun, Object body) {
        return Cluster.CLIENT.raw(
                "/api/v1/namespaces/%s/services/sqs-proxy:9324/proxy/%s/%s"
                        .formatted(Settings.operatorNamespace(), noun, match),
                method,
                body);
    }
}
