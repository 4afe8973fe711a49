package dev.queueworkers.e2e.bench.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** {@code qws} laid out as {@code make dist} does, with an API server that holds one set and nothing else. */
final class InstalledQws implements AutoCloseable {
    static final String SET = "bench";

    final Path home = Files.createTempDirectory("qws-bench");
    private final HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    InstalledQws(String prefix, String queue) throws IOException {
        Files.copy(
                Path.of("../cli/bin/qws"),
                Files.createDirectory(home.resolve("bin")).resolve("qws"),
                StandardCopyOption.COPY_ATTRIBUTES);
        Files.createSymbolicLink(home.resolve("qws"), Path.of("../cli/target").toRealPath());
        serve("/apis/queueworkers.dev/v1alpha1/namespaces/default/queueworkersets/" + SET, """
                {"apiVersion": "queueworkers.dev/v1alpha1", "kind": "QueueWorkerSet", "metadata": {"name": "%s"},
                 "status": {"region": "us-east-1", "queues": [{"name": "%s"}]}}""".formatted(SET, queue));
        serve("/api/v1/namespaces/default/configmaps/" + SET + "-queues", """
                {"apiVersion": "v1", "kind": "ConfigMap", "data": {"SQS_PREFIX": "%s", "SQS_QUEUE": "%s"}}""".formatted(prefix, queue));
        api.start();
        Files.writeString(
                home.resolve("kubeconfig"), """
                current-context: bench
                contexts: [{name: bench, context: {cluster: bench, user: bench, namespace: default}}]
                clusters: [{name: bench, cluster: {server: "http://127.0.0.1:%d"}}]
                users: [{name: bench, user: {token: none}}]
                """.formatted(api.getAddress().getPort()));
    }

    ProcessBuilder command(String... arguments) {
        var process = new ProcessBuilder(home.resolve("bin/qws").toString());
        process.command().addAll(List.of(arguments));
        process.environment().put("JAVA_HOME", System.getProperty("java.home"));
        process.environment().put("KUBECONFIG", home.resolve("kubeconfig").toString());
        return process;
    }

    @Override
    public void close() throws IOException {
        api.stop(0);
        try (Stream<Path> files = Files.walk(home)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void serve(String path, String json) {
        api.createContext(path, exchange -> {
            byte[] body = json.getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            try (exchange) {
                exchange.getResponseBody().write(body);
            }
        });
    }
}
