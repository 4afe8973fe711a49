package dev.queueworkers.e2e.bench.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.queueworkers.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** An SQS whose queues hold no messages, and an STS. ElasticMQ would take both cores at a fleet's request rate. */
final class IdleAws implements AutoCloseable {
    private static final String ACCOUNT = "000000000000";
    private static final String WAITING = "ApproximateNumberOfMessages";
    private static final Map<String, String> EMPTY =
            Map.of(WAITING, "0", WAITING + "NotVisible", "0", WAITING + "Delayed", "0");

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", "10000");
    }

    private final Map<String, Queue> queues = new ConcurrentHashMap<>();
    private final AtomicLong requests = new AtomicLong();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger mostOpen = new AtomicInteger();
    private final Duration roundTrip;
    private final HttpServer server;

    private record Queue(ObjectNode attributes, JsonNode tags) {}

    IdleAws(Duration roundTrip) throws IOException {
        this.roundTrip = roundTrip;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4096, "/", this::serve);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    long requests() {
        return requests.get();
    }

    /** The most requests that were open at once since this was last asked. */
    int takeMostOpen() {
        return mostOpen.getAndSet(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        try (exchange) {
            String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String target = exchange.getRequestHeaders().getFirst("X-Amz-Target");
            LockSupport.parkNanos(roundTrip.toNanos());
            Optional<String> answer = target == null
                    ? Optional.of(credentials())
                    : sqs(target, Json.read(request, JsonNode.class)).map(Json::write);
            byte[] body = answer.orElse("{\"__type\":\"com.amazonaws.sqs#QueueDoesNotExist\"}")
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(answer.isPresent() ? 200 : 400, body.length);
            exchange.getResponseBody().write(body);
        } finally {
            open.decrementAndGet();
        }
    }

    private Optional<Object> sqs(String target, JsonNode request) {
        requests.incrementAndGet();
        String url = request.has("QueueName")
                ? String.join("/", url(), ACCOUNT, request.get("QueueName").asText())
                : request.get("QueueUrl").asText();
        if (target.equals("AmazonSQS.CreateQueue")) {
            ObjectNode attributes = request.withObjectProperty("Attributes");
            EMPTY.forEach(attributes::put);
            attributes.put(
                    "QueueArn",
                    "arn:aws:sqs:us-east-1:" + ACCOUNT + ":"
                            + request.get("QueueName").asText());
            queues.putIfAbsent(url, new Queue(attributes, request.get("tags")));
        }
        return Optional.ofNullable(queues.get(url)).map(queue -> switch (target) {
            case "AmazonSQS.CreateQueue", "AmazonSQS.GetQueueUrl" -> Map.of("QueueUrl", url);
            case "AmazonSQS.ListQueueTags" -> Map.of("Tags", queue.tags());
            case "AmazonSQS.GetQueueAttributes" ->
                Map.of(
                        "Attributes",
                        request.at("/AttributeNames/0").asText().equals("All") ? queue.attributes() : EMPTY);
            default -> throw new UnsupportedOperationException(target);
        });
    }

    private static String credentials() {
        return """
            <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>test</AccessKeyId>
            <SecretAccessKey>test</SecretAccessKey><SessionToken>test</SessionToken><Expiration>%s</Expiration>
            </Credentials></AssumeRoleResult></AssumeRoleResponse>""".formatted(Instant.now().plusSeconds(3600));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
