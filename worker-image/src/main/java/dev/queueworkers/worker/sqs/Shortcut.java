package dev.queueworkers.worker.sqs;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsServiceClientConfiguration;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequest;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchResponse;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;
import software.amazon.awssdk.utils.CompletableFutureUtils;

/**
 * One queue's receives and deletes, with the SDK's credentials, signer and HTTP client. The SDK repeats any that does
 * not plainly succeed, and makes all calls for a while after: it knows the errors, backs off, and corrects a wrong clock.
 */
final class Shortcut implements SqsClient {
    private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();
    private static final long PAUSE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final List<String> HEADERS = List.of("Content-Type", "User-Agent", "x-amzn-query-mode");

    private final SqsClient sdk;
    private final SqsServiceClientConfiguration configuration;
    private final SdkHttpClient http;
    private final SdkHttpRequest head;
    private volatile long pausedUntil = System.nanoTime();

    private interface Reader<T> {
        T read(InputStream answer) throws IOException;
    }

    /** @param sent a request that the SDK made for this queue */
    Shortcut(SqsClient sdk, SdkHttpClient http, SdkHttpRequest sent) {
        this.sdk = sdk;
        this.configuration = sdk.serviceClientConfiguration();
        this.http = http;
        var bare = sent.toBuilder().clearHeaders();
        HEADERS.forEach(name -> sent.firstMatchingHeader(name).ifPresent(value -> bare.putHeader(name, value)));
        this.head = bare.build();
    }

    @Override
    public ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
        var response = call("AmazonSQS.ReceiveMessage", SqsJson.write(request), SqsJson::readMessages);
        return response != null ? response : sdk.receiveMessage(request);
    }

    @Override
    public DeleteMessageBatchResponse deleteMessageBatch(DeleteMessageBatchRequest request) {
        var response = call("AmazonSQS.DeleteMessageBatch", SqsJson.write(request), SqsJson::readDeletes);
        return response != null ? response : sdk.deleteMessageBatch(request);
    }

    @Override
    public SendMessageBatchResponse sendMessageBatch(SendMessageBatchRequest request) {
        return sdk.sendMessageBatch(request);
    }

    @Override
    public ChangeMessageVisibilityBatchResponse changeMessageVisibilityBatch(
            ChangeMessageVisibilityBatchRequest request) {
        return sdk.changeMessageVisibilityBatch(request);
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    /** The SDK's client stays its maker's to close. */
    @Override
    public void close() {}

    /** Returns null if the call is the SDK's to make. */
    private <T> @Nullable T call(String target, byte[] body, Reader<T> reader) {
        if (System.nanoTime() - pausedUntil < 0) {
            return null;
        }
        try {
            HttpExecuteResponse response =
                    http.prepareRequest(signed(target, body)).call();
            try (InputStream answer = response.responseBody().orElse(null)) {
                if (answer != null && response.httpResponse().statusCode() == 200) {
                    return reader.read(answer);
                }
            }
        } catch (IOException | UncheckedIOException | SdkException _) {
            // If it lasts, the SDK meets the same failure, and names it.
        }
        pausedUntil = System.nanoTime() + PAUSE_NANOS;
        return null;
    }

    private HttpExecuteRequest signed(String target, byte[] body) {
        AwsCredentialsIdentity identity = CompletableFutureUtils.joinLikeSync(
                configuration.credentialsProvider().resolveIdentity());
        var payload = ContentStreamProvider.fromByteArrayUnsafe(body);
        SdkHttpRequest unsigned = head.toBuilder()
                .putHeader("X-Amz-Target", target)
                .putHeader("Content-Length", Integer.toString(body.length))
                .build();
        SdkHttpRequest signed = SIGNER.sign(request -> request.identity(identity)
                        .request(unsigned)
                        .payload(payload)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, SERVICE_NAME)
                        .putProperty(
                                AwsV4HttpSigner.REGION_NAME,
                                configuration.region().id()))
                .request();
        return HttpExecuteRequest.builder()
                .request(signed)
                .contentStreamProvider(payload)
                .build();
    }
}
