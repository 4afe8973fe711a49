package dev.queueworkers.worker.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.queueworkers.protocol.Json;
import dev.queueworkers.protocol.PodContract;
import dev.queueworkers.worker.engine.Engine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The runtime's read-only HTTP face, for the operator, the readiness probe and the application's preStop hook. */
final class ReportServer {
    /** Within the probe's timeout. The pod is then ready the moment its application is, with no Unhealthy event. */
    private static final Duration BOOT_PATIENCE = Duration.ofSeconds(2);

    private final HttpServer server;
    private final Driver driver;

    ReportServer(InetSocketAddress address, Driver driver) throws IOException {
        this.driver = driver;
        server = HttpServer.create(address, 0);
        server.setExecutor(task -> Thread.ofVirtual().start(task));
        server.createContext("/", this::handle);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    /** Gives answers that are under way this long to finish. */
    void stop(int seconds) {
        server.stop(seconds);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!exchange.getRequestMethod().equals("GET")) {
                exchange.sendResponseHeaders(405, -1);
                return;
            }
            switch (exchange.getRequestURI().getPath()) {
                case PodContract.REPORT_PATH -> {
                    byte[] body = Json.write(driver.report()).getBytes(UTF_8);
                    exchange.getResponseHeaders().set("Content-Type", "application/json");
                    exchange.sendResponseHeaders(200, body.length);
                    exchange.getResponseBody().write(body);
                }
                case PodContract.READY_PATH -> answer(exchange, driver.await(Engine::isReady, BOOT_PATIENCE.toNanos()));
                case PodContract.DRAINED_PATH ->
                    answer(exchange, driver.await(Engine::isApplicationReleased, Long.MAX_VALUE));
                default -> exchange.sendResponseHeaders(404, -1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void answer(HttpExchange exchange, boolean yes) throws IOException {
        exchange.sendResponseHeaders(yes ? 200 : 503, -1);
    }
}
