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
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;

@Timeout(value = 25, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DirectSqsTest {
    private static final JsonMapper JSON = new JsonMapper();
    private static final String TAKEN = """
            200 {"New":{"a":[1]},"Failed":null,"Successful":[{"More":[{}],"Id":"0","MessageId":"m"}]}""";
    private static final String NO_QUEUE = "400 {\"__type\":\"com.amazonaws.sqs#QueueDoesNotExist\"}";
    private static final String HANG_UP = "";
    private static final String URL = "https://sqs.eu-west-1.amazonaws.com/1/default";
    private static final ReceiveMessageRequest RECEIVE = ReceiveMessageRequest.builder()
            .queueUrl(URL)
            .maxNumberOfMessages(10)
            .waitTimeSeconds(0)
            .visibilityTimeout(70)
            .receiveRequestAttemptId("again")
            .messageSystemAttributeNames(MessageSystemAttributeName.ALL)
            .messageAttributeNames("All")
            .build();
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
        sqs = RegionalSqs.direct(this::builder);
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
            assertBothAskedTheSame();
        }
    }

    @Test
    void sendsATraceHeaderAsTheSdkDoes() throws IOException {
        var trace = MessageSystemAttributeValue.builder()
                .dataType("String")
                .stringValue("Root=1")
                .build();
        var request = SendMessageBatchRequest.builder()
                .queueUrl(URL)
                .entries(entry -> entry.id("0")
                        .messageBody("x")
                        .delaySeconds(0)
                        .messageAttributes(Map.of())
                        .messageSystemAttributesWithStrings(Map.of("AWSTraceHeader", trace)))
                .build();

        assertSameAsTheSdk(TAKEN, client -> client.sendMessageBatch(request).successful());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "{\"Messages\":null}", """
            {"Messages":[{"MessageId":"1","ReceiptHandle":"r+/=","Body":"{}","MD5OfBody":"99914b932bd37a50b983c5e7c90ae93b",
              "Attributes":{"SenderId":"s","New":"n"},"MD5OfMessageAttributes":null,"New":[{}],"MessageAttributes":{
                "b":{"DataType":"Binary.x","BinaryValue":"AP/+","StringValue":null},
                "s":{"DataType":"String","StringValue":"\\ud83d\\ude00\\t","BinaryValue":null}}}]}"""})
    void receivesAsTheSdkDoes(String answer) throws IOException {
        assertSameAsTheSdk(
                "200 " + answer,
                client -> List.copyOf(client.receiveMessage(RECEIVE).messages()));
    }

    @Test
    void deletesAsTheSdkDoes() throws IOException {
        var request = DeleteMessageBatchRequest.builder()
                .queueUrl(URL)
                .entries(
                        entry -> entry.id("0").receiptHandle("r+/="),
                        entry -> entry.id("1").receiptHandle("bad"))
                .build();

        assertSameAsTheSdk("""
                200 {"Successful":[{"Id":"0"}],"Failed":[{"Id":"1","Code":"Bad","SenderFault":true}]}""", client -> {
            var response = client.deleteMessageBatch(request);
            return List.of(response.successful(), response.failed());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {HANG_UP, "500 {}", "200 {\"Messages\":[{\"Body\":\"cut sh", """
            200 {"Messages":[{"MessageId":"1","ReceiptHandle":"r","Body":"altered",
              "MD5OfBody":"99914b932bd37a50b983c5e7c90ae93b"}]}"""})
    void aReceiveThatSqsMayHaveActedOnFailsAndIsNotRepeated(String fault) {
        answers.addAll(List.of("200 {}", fault));
        sqs.forMessages(URL).receiveMessage(RECEIVE);

        assertThatThrownBy(() -> sqs.forMessages(URL).receiveMessage(RECEIVE)).isInstanceOf(SdkClientException.class);

        assertThat(seen).extracting(Seen::bySdk).containsExactly(true, false);
    }

    @Test
    void signsByTheClockThatTheSdkHasCorrected() {
        SdkHttpClient http = UrlConnectionHttpClient.create();
        String later = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                Instant.now().plusSeconds(3600).atZone(ZoneOffset.UTC));
        var refusal = SdkHttpResponse.builder()
                .statusCode(403)
                .putHeader("Date", later)
                .putHeader("x-amzn-ErrorType", "InvalidSignatureException");
        var refusals = new ArrayDeque<>(
                List.of(HttpExecuteResponse.builder().response(refusal.build()).build()));
        RegionalSqs skewed = RegionalSqs.direct(this::builder, new SdkHttpClient() {
            @Override
            public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
                return new ExecutableHttpRequest() {
                    @Override
                    public HttpExecuteResponse call() throws IOException {
                        return refusals.isEmpty() ? http.prepareRequest(request).call() : refusals.remove();
                    }

                    @Override
                    public void abort() {}
                };
            }

            @Override
            public void close() {}
        });

        skewed.forMessages(URL).receiveMessage(RECEIVE);
        skewed.forMessages(URL).receiveMessage(RECEIVE);
        skewed.close();

        assertThat(seen).extracting(Seen::bySdk).containsExactly(true, false);
        assertThat(signedAt(seen.get(1))).isAfter(Instant.now().plusSeconds(3500));
    }

    @Test
    void signsWhatArrivesForTheQueuesRegionWithTheLatestCredentials() {
        send(MESSAGE);
        credentials = AwsSessionCredentials.create("second", "other secret", "other token");
        send(MESSAGE);
        Headers headers = seen.get(1).headers();
        var arrived = SdkHttpRequest.builder().method(SdkHttpMethod.POST).uri(endpoint);
        List.of("Content-Type", "Content-Length", "X-Amz-Target", "x-amzn-query-mode")
                .forEach(name -> arrived.putHeader(name, headers.get(name)));
        Instant time = signedAt(seen.get(1));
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

    private void assertSameAsTheSdk(String answer, Function<SqsClient, Object> call) throws IOException {
        answers.addAll(List.of(answer, answer));
        Object bySdk = call.apply(sqs.forUrl(URL));

        assertThat(call.apply(sqs.forMessages(URL))).isEqualTo(bySdk);
        assertBothAskedTheSame();
    }

    private void assertBothAskedTheSame() throws IOException {
        assertThat(seen).extracting(Seen::bySdk).containsExactly(true, false);
        assertThat(JSON.readTree(seen.get(1).body()))
                .isEqualTo(JSON.readTree(seen.get(0).body()));
        for (String header :
                List.of("Host", "Content-Type", "X-Amz-Target", "X-Amz-Security-Token", "x-amzn-query-mode")) {
            assertThat(seen.get(1).headers().get(header))
                    .isNotNull()
                    .isEqualTo(seen.get(0).headers().get(header));
        }
        assertThat(signing(seen.get(1))).isEqualTo(signing(seen.get(0)).replaceAll("amz-sdk-[\\w-]+;", ""));
    }

    /** The key, the scope and the headers that are signed. */
    private static String signing(Seen request) {
        return request.headers().getFirst("Authorization").replaceAll("/\\d{8}/|Signature=.*", "");
    }

    private static Instant signedAt(Seen request) {
        return DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmssX")
                .parse(request.headers().getFirst("X-Amz-Date"), Instant::from);
    }

    private SqsClientBuilder builder() {
        return SqsClient.builder()
                .endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .checksumValidationEnabled(false)
                .credentialsProvider(() -> credentials);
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
                if (answer.equals(NO_QUEUE)) {
                    exchange.getResponseHeaders()
                            .set("x-amzn-query-error", "AWS.SimpleQueueService.NonExistentQueue;Sender");
                }
                exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
