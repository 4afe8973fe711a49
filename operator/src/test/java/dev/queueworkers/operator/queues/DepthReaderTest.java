package dev.queueworkers.operator.queues;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.queueworkers.dispatcher.RegionalSqs;
import dev.queueworkers.operator.model.Depth;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;

class DepthReaderTest {
    private static final String URL = "https://sqs.eu-west-1.amazonaws.com/111122223333/mail";
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final String HANG_UP = "hang up";

    private final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final Deque<String> faults = new ConcurrentLinkedDeque<>();
    private final AtomicInteger signings = new AtomicInteger();
    private final AtomicInteger counted = new AtomicInteger();
    private HttpServer server;
    private QueueApi api;
    private DepthReader reader;

    private record Seen(String line, Map<String, List<String>> headers, String body) {}

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::answer);
        server.start();
        RegionalSqs sqs = RegionalSqs.direct(() -> SqsClient.builder()
                .endpointOverride(
                        URI.create("http://127.0.0.1:" + server.getAddress().getPort()))
                .region(Region.EU_WEST_1)
                .credentialsProvider(
                        () -> AwsSessionCredentials.create("key" + signings.incrementAndGet(), "fake", "token")));
        api = new QueueApi(sqs, new Pacer(Duration.ZERO)).telling((_, _) -> counted.incrementAndGet());
        reader = api.depthReader(URL);
        reader.read(NOW);
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void laterReadsRepeatOneSignedRequestAndGiveTheNewDepth() {
        assertThat(reader.read(NOW)).isEqualTo(new Depth(2, 7, 9));
        assertThat(reader.read(NOW.plusSeconds(119))).isEqualTo(new Depth(3, 7, 9));

        assertThat(signings).hasValue(2);
        assertThat(counted).hasValue(3);
        assertThat(seen.getLast()).isEqualTo(seen.get(1));
        assertThat(seen.getLast().body()).isEqualTo(seen.getFirst().body());
        assertThat(seen.getLast().headers().get("X-amz-target")).containsExactly("AmazonSQS.GetQueueAttributes");
    }

    @Test
    void aSignatureIsReplacedBeforeAwsWouldRefuseIt() {
        reader.read(NOW.plusSeconds(240));

        assertThat(seen).hasSize(2);
        assertThat(seen.getLast().headers().get("Authorization"))
                .singleElement()
                .asString()
                .contains("key3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "403 {}",
                "500 {}",
                "200 {}",
                "200 {\"Attributes\":{}}",
                "200 {\"Attributes\":{\"ApproximateNumberOfMessages\":\"many\"}}",
                "200 <html>",
                "200 ",
                "204 ",
                HANG_UP
            })
    void anyOtherAnswerIsAskedForAgainThroughTheSdk(String fault) {
        faults.add(fault);

        assertThat(reader.read(NOW)).isEqualTo(new Depth(3, 7, 9));
        assertThat(reader.read(NOW)).isEqualTo(new Depth(4, 7, 9));

        assertThat(signings).hasValue(4);
    }

    @Test
    void aDeletedQueueHasNoDepthAndCostsOneRequestARead() {
        faults.addAll(Collections.nCopies(3, "400 {\"__type\":\"com.amazonaws.sqs#QueueDoesNotExist\"}"));

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> reader.read(NOW))
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            refusal -> assertThat(refusal.queueIsMissing()).isTrue());
        }
        assertThat(seen).hasSize(4);
    }

    @Test
    void aReadThatGetsNoTurnIsUnknownAndSendsNothing() {
        var crowdedOut = new DepthReader(api, URL, new Semaphore(0), Duration.ZERO);

        assertThatThrownBy(() -> crowdedOut.read(NOW))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("mail was not read");
        assertThat(seen).hasSize(1);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            seen.add(new Seen(
                    exchange.getRequestMethod() + " " + exchange.getRequestURI(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            String answer = requireNonNullElse(faults.poll(), """
                200 {"Attributes": {"ApproximateNumberOfMessages": "%d", "ApproximateNumberOfMessagesNotVisible": "7",
                "ApproximateNumberOfMessagesDelayed": "9"}}""".formatted(seen.size()));
            if (!answer.equals(HANG_UP)) {
                byte[] body = answer.substring(4).getBytes(UTF_8);
                exchange.sendResponseHeaders(
                        Integer.parseInt(answer.substring(0, 3)), body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
