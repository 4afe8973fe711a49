package dev.queueworkers.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sandbox's pods have no logs, so these have an API server of their own. It ends every stream at once. */
class LogsTest {
    private final List<String> pods = new CopyOnWriteArrayList<>(List.of("first"));
    private final List<String> lines = new CopyOnWriteArrayList<>(
            List.of("2027-01-01T00:00:01.000000001Z one", "2027-01-01T00:00:01.000000002Z two\033[2J"));
    private final List<String> logRequests = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aPodThatHasGoneHidesNoOthersLog() {
        pods.addFirst("gone");

        Outcome outcome = Outcome.of(this::connect, "", "logs", "shop");

        assertThat(outcome.failed()).contains("gone/app");
        assertThat(outcome.out().lines()).containsExactly("first/app one", "first/app two [2J");
    }

    @Test
    void followingResumesACutStreamTakesInNewPodsWholeAndEndsWithItsReader() {
        try (var logs = new Piped(this::connect, "logs", "shop", "-f", "--tail", "7")) {
            await().atMost(Duration.ofMinutes(1)).until(() -> logs.text().contains("two"));
            lines.add("2027-01-01T00:00:01.000000003Z three");
            pods.add("second");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> logs.text()
                                    .lines()
                                    .filter(line -> line.endsWith("three"))
                                    .count()
                            >= 2);

            assertThat(logs.text().lines()).hasSize(6).doesNotHaveDuplicates();
            assertThat(logRequests.getFirst()).contains("follow=true", "tailLines=7", "timestamps=true");
            assertThat(logRequests.stream().skip(1))
                    .noneMatch(request -> request.contains("tailLines"))
                    .anyMatch(request -> request.contains("sinceTime=2027-01-01T00:00:01Z"));
            logs.hangUp();
            lines.add("2027-01-01T00:00:02Z four");
            assertThat(logs.exit).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(0);
        }
    }

    private Session connect(Qws options) {
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
                .withHttp2Disable()
                .build();
        return new Session(
                new KubernetesClientBuilder()
                        .withConfig(config)
                        .withHttpClientFactory(new JdkHttpClientFactory())
                        .build(),
                "default",
                null);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String body = "{\"metadata\": {\"name\": \"shop\"}}";
            if (path.endsWith("/log")) {
                logRequests.add(exchange.getRequestURI().getQuery());
                body = String.join("\n", lines) + "\n";
            } else if (path.endsWith("/pods")) {
                body = "{\"items\": " + pods.stream().map("""
                        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "%s", "namespace": "default"}, "status": {
                          "containerStatuses": [{"name": "app", "containerID": "%1$s", "state": {"running": {}}}]}}"""::formatted).toList() + "}";
            }
            boolean gone = path.contains("/gone");
            exchange.sendResponseHeaders(gone ? 404 : 200, 0);
            exchange.getResponseBody()
                    .write((gone ? "{\"code\": 404, \"message\": \"not found\"}" : body).getBytes(UTF_8));
        }
    }
}
