package dev.queueworkers.dispatcher;

import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.urlconnection.ProxyConfiguration;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;
import software.amazon.awssdk.services.sqs.SqsServiceClientConfiguration;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;
import software.amazon.awssdk.utils.CompletableFutureUtils;

/**
 * Sends batches with the SDK's credentials and signer but without its request pipeline, which is most of a send's
 * cost. The SDK sends the first batch, and so shows where the others go. It also sends any that SQS refuses, and all
 * for a second after a failure: it knows the errors, backs off, and corrects a wrong clock.
 *
 * <p>SQS's MD5 of each body is not compared, since SQS has checked the signature, which covers the body's SHA-256.
 */
final class DirectSender implements SqsClient {
    private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final List<String> HEADERS = List.of("Content-Type", "X-Amz-Target", "x-amzn-query-mode");

    private final SqsClient sdk;
    private final SqsServiceClientConfiguration configuration;
    private volatile @Nullable Route route;
    private volatile long pausedUntil = System.nanoTime();

    private record Route(SdkHttpRequest head, Connections connections) {}

    DirectSender(SqsClientBuilder builder) {
        var watcher = new ExecutionInterceptor() {
            @Override
            public void afterExecution(Context.AfterExecution context, ExecutionAttributes attributes) {
                if (route == null && context.request() instanceof SendMessageBatchRequest) {
                    learn(context.httpRequest());
                }
            }
        };
        sdk = builder.httpClientBuilder(UrlConnectionHttpClient.builder())
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(watcher))
                .build();
        configuration = sdk.serviceClientConfiguration();
    }

    /** For every other call. */
    SqsClient sdk() {
        return sdk;
    }

    @Override
    public SendMessageBatchResponse sendMessageBatch(SendMessageBatchRequest request) {
        Route known = route;
        if (known == null || System.nanoTime() - pausedUntil < 0) {
            return sdk.sendMessageBatch(request);
        }
        try {
            byte[] body = SendJson.write(request);
            Connections.Answer answer = known.connections.post(signed(known.head, body), body);
            if (answer.status() == 200) {
                return SendJson.read(answer.body());
            }
            if (answer.status() >= 500) {
                throw new IOException("HTTP " + answer.status());
            }
        } catch (IOException e) {
            // SQS may have the batch, so this counts as one of its tries.
            pause();
            known.connections.dropIdle();
            throw SdkClientException.create("the call to SQS failed: " + e.getMessage(), e);
        }
        pause();
        return sdk.sendMessageBatch(request);
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {
        sdk.close();
        Route known = route;
        if (known != null) {
            known.connections.close();
        }
    }

    private void pause() {
        pausedUntil = System.nanoTime() + PAUSE_NANOS;
    }

    private synchronized void learn(SdkHttpRequest sent) {
        if (route == null && !isProxied(sent.getUri())) {
            var head = sent.toBuilder()
                    .clearHeaders()
                    .encodedPath(sent.encodedPath().isEmpty() ? "/" : sent.encodedPath());
            HEADERS.forEach(name -> sent.firstMatchingHeader(name).ifPresent(value -> head.putHeader(name, value)));
            route = new Route(head.build(), new Connections());
        }
    }

    /** Only the SDK's client goes through a proxy. */
    private static boolean isProxied(URI endpoint) {
        ProxySelector selector = ProxySelector.getDefault();
        return ProxyConfiguration.builder().build().host() != null
                || ProxyConfiguration.builder().scheme("https").build().host() != null
                || (selector != null && !selector.select(endpoint).equals(List.of(Proxy.NO_PROXY)));
    }

    private SdkHttpRequest signed(SdkHttpRequest head, byte[] body) {
        AwsCredentialsIdentity identity = CompletableFutureUtils.joinLikeSync(
                configuration.credentialsProvider().resolveIdentity());
        return SIGNER.sign(request -> request.identity(identity)
                        .request(head)
                        .payload(ContentStreamProvider.fromByteArrayUnsafe(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, SERVICE_NAME)
                        .putProperty(
                                AwsV4HttpSigner.REGION_NAME,
                                configuration.region().id()))
                .request();
    }
}
