package dev.queueworkers.worker.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.queueworkers.dispatcher.QueueDirectory;
import dev.queueworkers.dispatcher.RegionalSqs;
import dev.queueworkers.protocol.Json;
import dev.queueworkers.protocol.RuntimeConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;

/** The relay's HTTP face. It sends with the pod's credentials for whoever asks, so it listens on loopback alone. */
public final class Relay implements AutoCloseable {
    /** Holds a full batch, even if JSON spells each byte as six. */
    private static final int MAX_REQUEST_BYTES = 8 << 20;

    private static final int STOP_SECONDS = 20;

    private record Refusal(String error) {}

    private final Requests requests;
    private final HttpServer server;

    private Relay(QueueDirectory queues, RegionalSqs sqs, int port) throws IOException {
        requests = new Requests(queues, sqs);
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), 1024);
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", this::handle);
        server.start();
    }

    /** @param sqs stays the caller's to close */
    public static Relay start(QueueDirectory queues, RegionalSqs sqs, int port) {
        try {
            return new Relay(queues, sqs, port);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot start the relay on port " + port + ": " + e, e);
        }
    }

    /** A worker pod's queues. */
    public static QueueDirectory queues(RuntimeConfig.Routes routes) {
        return new QueueDirectory(
                routes.prefix(), routes.suffix(), routes.defaultQueue(), routes.urls(), Set.copyOf(routes.counted()));
    }

    public InetSocketAddress address() {
        return server.getAddress();
    }

    /** Lets the requests under way finish. Nothing else is held: each answer waits for SQS. */
    @Override
    public void close() {
        server.stop(STOP_SECONDS);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            // An application that fetches URLs for its users must not be led into sending jobs.
            if (!exchange.getRequestMethod().equals("POST")
                    || !exchange.getRequestHeaders().containsKey("X-Queue-Relay")) {
                answer(exchange, 400, new Refusal("the relay takes only POSTs with the header X-Queue-Relay"));
                return;
            }
            byte[] body = exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES + 1);
            if (body.length > MAX_REQUEST_BYTES) {
                answer(exchange, 413, new Refusal("a request is at most " + MAX_REQUEST_BYTES + " bytes"));
                return;
            }
            try {
                answer(exchange, 200, serve(exchange.getRequestURI().getPath(), body));
            } catch (RuntimeException e) {
                answer(exchange, e instanceof IllegalArgumentException ? 400 : 502, new Refusal(Requests.reason(e)));
            }
        }
    }

    private Object serve(String path, byte[] body) throws IOException {
        return switch (path) {
            case "/send" -> requests.send(RequestJson.read(body, Requests.Send.class));
            case "/size" -> requests.size(RequestJson.read(body, Requests.Named.class));
            case "/default" -> requests.defaultQueue();
            default -> throw new IllegalArgumentException("the relay has no such path");
        };
    }

    private static void answer(HttpExchange exchange, int status, Object value) throws IOException {
        byte[] body = Json.write(value).getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
