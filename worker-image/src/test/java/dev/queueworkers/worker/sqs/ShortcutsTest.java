package dev.queueworkers.worker.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.queueworkers.protocol.RuntimeConfig;
import dev.queueworkers.worker.engine.Command;
import dev.queueworkers.worker.engine.Event;
import dev.queueworkers.worker.job.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/** The SDK's own requests and results are the standard. */
class ShortcutsTest {
    private static final SQSRestServer SERVER =
            SQSRestServerBuilder.withInterface("127.0.0.1").withDynamicPort().start();

    private final Wire wire = new Wire();
    private final Shortcuts shortcuts = new Shortcuts(
            () -> SqsClient.builder()
                    .region(Region.EU_WEST_1)
                    .credentialsProvider(() -> AwsSessionCredentials.create("key", "secret", "token"))
                    .endpointOverride(URI.create("http://127.0.0.1:"
                            + SERVER.waitUntilStarted().localAddress().getPort())),
            wire);
    private final SqsClient sdk = shortcuts.regions().inRegion(null);
    private final Queues queues =
            new Queues(new CountedSqs(shortcuts::forUrl, (_, _) -> {}), Thread::startVirtualThread);
    private final String url = sdk.createQueue(
                    create -> create.queueName(UUID.randomUUID().toString()))
            .queueUrl();

    /** Keeps the last request, and can answer the next in the server's place. */
    private static final class Wire implements SdkHttpClient {
        final SdkHttpClient http = UrlConnectionHttpClient.create();
        HttpExecuteRequest last;
        HttpExecuteResponse next;

        void answerNext(int status, String body) {
            next = HttpExecuteResponse.builder()
                    .response(SdkHttpResponse.builder().statusCode(status).build())
                    .responseBody(AbortableInputStream.create(new ByteArrayInputStream(body.getBytes(UTF_8))))
                    .build();
        }

        boolean lastWasTheSdks() {
            return last.httpRequest().firstMatchingHeader("amz-sdk-request").isPresent();
        }

        /** All that does not change with the moment. */
        List<Object> lastRequest() throws IOException {
            var head = last.httpRequest();
            return List.of(
                    head.method(),
                    head.getUri(),
                    Stream.of(
                                    "Host",
                                    "Content-Type",
                                    "Content-Length",
                                    "X-Amz-Target",
                                    "X-Amz-Security-Token",
                                    "x-amzn-query-mode")
                            .map(head::firstMatchingHeader)
                            .toList(),
                    head.firstMatchingHeader("Authorization")
                            .orElseThrow()
                            .replaceAll("/\\d{8}/", "/")
                            .split(",", -1)[0],
                    new JsonMapper()
                            .readTree(last.contentStreamProvider().orElseThrow().newStream()));
        }

        @Override
        public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            last = request;
            HttpExecuteResponse instead = next;
            next = null;
            return instead == null
                    ? http.prepareRequest(request)
                    : new ExecutableHttpRequest() {
                        @Override
                        public HttpExecuteResponse call() {
                            return instead;
                        }

                        @Override
                        public void abort() {}
                    };
        }

        @Override
        public void close() {}
    }

    @Test
    void receivesAsTheSdkDoes() throws IOException {
        var text = MessageAttributeValue.builder()
                .dataType("String.x")
                .stringValue("é\"")
                .build();
        var binary = MessageAttributeValue.builder()
                .dataType("Binary")
                .binaryValue(SdkBytes.fromByteArray(new byte[] {0, -1, -2}))
                .build();
        sdk.sendMessage(
                send -> send.queueUrl(url).messageBody("\"😀\r\n\\").messageAttributes(Map.of("t", text, "b", binary)));
        Message first = receive().getFirst();
        assertThat(wire.lastWasTheSdks()).isTrue();
        List<Object> bySdk = wire.lastRequest();

        Message second = receive().getFirst();

        assertThat(wire.lastWasTheSdks()).isFalse();
        assertThat(wire.lastRequest()).isEqualTo(bySdk);
        assertThat(second)
                .usingRecursiveComparison()
                .ignoringFields("receipt", "receiveCount")
                .isEqualTo(first);
        assertThat(second.receiveCount()).isEqualTo(2);
    }

    @Test
    void deletesAsTheSdkDoes() throws IOException {
        sdk.sendMessage(send -> send.queueUrl(url).messageBody("job"));
        receive();
        String receipt = receive().getFirst().receipt();

        DeleteMessageBatchResponse ours = delete(shortcuts.forUrl(url), receipt, "bad");

        assertThat(wire.lastWasTheSdks()).isFalse();
        List<Object> request = wire.lastRequest();
        assertThat(ours.successful()).extracting(entry -> entry.id()).containsExactly("0");
        assertThat(receive()).isEmpty();
        assertThat(ours.failed())
                .singleElement()
                .isIn(delete(sdk, receipt, "bad").failed());
        assertThat(request).isEqualTo(wire.lastRequest());
    }

    @Test
    void aFifoReceiveKeepsItsAttemptId() {
        byte[] body = SqsJson.write(software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest.builder()
                .receiveRequestAttemptId("again")
                .build());
        assertThat(new String(body, UTF_8)).contains("\"ReceiveRequestAttemptId\":\"again\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            403 | {"__type": "InvalidSignatureException"}
            500 | {}
            200 | {"Messages": [{"Body": "cut sh
            200 | {"Messages": [{"Body": "altered", "MD5OfBody": "99914b932bd37a50b983c5e7c90ae93b"}]}
            """)
    void theSdkTakesOverAfterAnythingButASoundAnswer(int status, String body) {
        sdk.sendMessage(send -> send.queueUrl(url).messageBody("job"));
        receive();
        wire.answerNext(status, body);

        assertThat(receive()).extracting(Message::body).containsExactly("job");
        receive();
        assertThat(wire.lastWasTheSdks()).isTrue();
    }

    /** Leaves the messages visible. */
    private List<Message> receive() {
        var queue = new RuntimeConfig.Queue("q", url, RuntimeConfig.Policy.COUNTED, 0, 60, 3, List.of(), null);
        return ((Event.Received) queues.receive(new Command.Receive(1, queue, 1, 0))).messages();
    }

    private DeleteMessageBatchResponse delete(SqsClient sqs, String... receipts) {
        var entries = IntStream.range(0, receipts.length)
                .mapToObj(i -> DeleteMessageBatchRequestEntry.builder()
                        .id("" + i)
                        .receiptHandle(receipts[i])
                        .build())
                .toList();
        return sqs.deleteMessageBatch(delete -> delete.queueUrl(url).entries(entries));
    }
}
