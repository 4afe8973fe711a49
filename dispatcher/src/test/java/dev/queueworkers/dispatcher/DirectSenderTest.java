package dev.queueworkers.dispatcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;

@Timeout(value = 25, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DirectSenderTest {
    private static final JsonMapper JSON = new JsonMapper();
    private static final String TAKEN = """
            200 {"New":{"a":[1]},"Failed":null,"Successful":[{"More":[{}],"Id":"0","MessageId":"m"}]}""";
    private static final String NO_QUEUE = "400 {\"__type\":\"com.amazonaws.sqs#QueueDoesNotExist\"}";
    private static final String HANG_UP = "";
    private static final Message MESSAGE = Message.of("x");

    private record Seen(Headers headers, String body) {
        boolean bySdk() {
            return headers.containsKey("amz-sdk-invocation-id");
        }
    }

    private final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final Queue<String> answers = new ConcurrentLinkedQueue<>();
    private volatile AwsCredentials credentials = AwsSessionCredentials.create("first", "secret", "token");
    private HttpServer server;
    private URI endpoint;
    private RegionalSqs sqs;
    private Dispatcher dispatcher;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        sqs = RegionalSqs.direct(() -> SqsClient.builder()
                .endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .checksumValidationEnabled(false)
                .credentialsProvider(() -> credentials));
        dispatcher = Dispatcher.builder("https://sqs.eu-west-1.amazonaws.com/1", "")
                .sqs(sqs)
                .build();
    }

    @AfterEach
    void stop() {
        dispatcher.close();
        sqs.close();
        server.stop(0);
    }

    @Test
    void writesWhatTheSdkWrites() throws IOException {
        var binary = MessageAttributeValue.builder()
                .dataType("Binary.x")
                .binaryValue(SdkBytes.fromUtf8String("\0é?>".repeat(50)))
                .build();
        Message rich = Message.of("\"é\\\n\t😀").withAttribute("a", "\"b").withAttribute("c", binary);
        for (Message message : List.of(
                MESSAGE,
                rich.withDelay(Duration.ofSeconds(7)),
                rich.onQueue("q.fifo").withGroupId("g").withDeduplicationId("d"))) {
            seen.clear();
            String url = "https://sqs.eu-west-1.amazonaws.com/1/" + requireNonNullElse(message.queue(), "default");
            try (Dispatcher plain = Dispatcher.builder("https://sqs.eu-west-1.amazonaws.com/1", "")
                    .sqs(sqs.forUrl(url))
                    .build()) {
                plain.sendNow(List.of(message));
            }
            assertThat(send(message)).isEqualTo("m");
            assertThat(seen).extracting(Seen::bySdk).containsExactly(true, false);
            assertThat(JSON.readTree(seen.get(1).body()))
                    .isEqualTo(JSON.readTree(seen.get(0).body()));
            for (String header : List.of("Host", "Content-Type", "X-Amz-Target", "x-amzn-query-mode")) {
                assertThat(seen.get(1).headers().get(header))
                        .isNotNull()
                        .isEqualTo(seen.get(0).headers().get(header));
            }
        }
    }

    @Test
    void signsWhatArrivesForTheQueuesRegionWithTheLatestCredentials() {
        send(MESSAGE);
        credentials = AwsSessionCredentials.create("second", "other secret", "other token");
        send(MESSAGE);
        Headers headers = seen.get(1).headers();
        var arrived = SdkHttpRequest.builder().method(SdkHttpMethod.POST).uri(endpoint);
        List.of("Content-Type", "X-Amz-Target", "x-amzn-query-mode")
                .forEach(name -> arrived.putHeader(name, headers.get(name)));
        Instant time =
                DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmssX").parse(headers.getFirst("X-Amz-Date"), Instant::from);
        SdkHttpRequest expected = AwsV4HttpSigner.create()
                .sign(request -> request.identity(credentials)
                        .request(arrived.build())
                        .payload(
                                ContentStreamProvider.fromUtf8String(seen.get(1).body()))
                        .putProperty(AwsV4HttpSigner.SIGNING_CLOCK, Clock.fixed(time, ZoneOffset.UTC))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "sqs")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "eu-west-1"))
                .request();
        assertThat(expected.headers()).containsKeys("Authorization", "X-Amz-Security-Token");
        expected.forEachHeader((name, values) -> assertThat(headers.get(name)).isEqualTo(values));
    }

    @Test
    void aRefusalFailsWithTheSdksOwnException() {
        answers.addAll(List.of(TAKEN, NO_QUEUE, NO_QUEUE));
        send(MESSAGE);
        assertThatThrownBy(() -> send(MESSAGE)).hasCauseInstanceOf(QueueDoesNotExistException.class);
        assertThat(seen).extracting(Seen::bySdk).containsExactly(true, false, true);
    }

    @Test
    void aFailedEntryFailsAlone() {
        answers.addAll(List.of(TAKEN, """
                200 {"Failed":[{"Id":"0","Code":"Bad","Message":"why","SenderFault":true}],
                     "Successful":[{"Id":"1","MessageId":"second"}]}"""));
        send(MESSAGE);
        try (Dispatcher patient = Dispatcher.builder("https://sqs.eu-west-1.amazonaws.com/1", "")
                .sqs(sqs)
                .linger(Duration.ofHours(1))
                .build()) {
            var results = patient.sendNow(List.of(MESSAGE, MESSAGE));
            assertThatThrownBy(results.get(0)::join).hasMessageContaining("Bad: why");
            assertThat(results.get(1).join()).isEqualTo("second");
        }
        assertThat(seen).extracting(Seen::bySdk).containsExactly(true, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {HANG_UP, "503 {}", "200 <html>", "200 {\"Successful\":[{\"Id\":", "200 {}"})
    void aLostAnswerIsRetriedWithTheSameDeduplicationId(String fault) throws IOException {
        answers.addAll(List.of(TAKEN, fault));
        send(MESSAGE);
        assertThat(send(MESSAGE.onQueue("q.fifo").withGroupId("g"))).isEqualTo("m");
        assertThat(seen).hasSize(3);
        assertThat(seen.get(1).bySdk()).isFalse();
        assertThat(JSON.readTree(seen.get(2).body()))
                .isEqualTo(JSON.readTree(seen.get(1).body()));
    }

    @Test
    void leavesEverySendToTheSdkWhereAProxyIsSet() {
        // Even one that this endpoint is exempt from, as loopback is.
        System.setProperty("https.proxyHost", "127.0.0.1");
        System.setProperty("http.nonProxyHosts", "127.0.0.1");
        try {
            send(MESSAGE);
            send(MESSAGE);
        } finally {
            System.clearProperty("https.proxyHost");
            System.clearProperty("http.nonProxyHosts");
        }
        assertThat(seen).extracting(Seen::bySdk).containsExactly(true, true);
    }

    private String send(Message message) {
        return dispatcher.sendNow(List.of(message)).get(0).join();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            seen.add(new Seen(
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            String answer = requireNonNullElse(answers.poll(), TAKEN);
            if (!answer.equals(HANG_UP)) {
                byte[] body = answer.substring(4).getBytes(UTF_8);
                exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
