package dev.queueworkers.dispatcher.direct;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.core.RequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequest;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchResponse;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;

/**
 * Sends, receives and deletes with the SDK's credentials and signer but without its request pipeline, which is most of a
 * call's cost. The SDK makes the first call, and so shows where the others go. It also makes any that SQS refuses, and
 * all for a while after a failure: it knows the errors, backs off, and corrects a wrong clock.
 *
 * <p>A direct call that SQS may have acted on is never repeated here. It throws, and its caller decides.
 */
public final class DirectSqs implements SqsClient {
    private static final int SEND_SECONDS = 20;

    /** Outlasts the longest poll, since SQS may still give a message to one that was given up. */
    private static final int RECEIVE_SECONDS = 25;

    /** Leaves time for another try before the message reappears. */
    private static final int DELETE_SECONDS = 5;

    private static final Call<Map<String, String>> READ =
            new Call<>("GetQueueAttributes", Answers::attributes, 3, null);

    private final SqsClient sdk;
    private final Pause pause = new Pause(System.nanoTime());
    private volatile @Nullable Route route;
    private boolean proxied;

    /** Takes a builder that has no override configuration. */
    public DirectSqs(SqsClientBuilder builder) {
        var watcher = new ExecutionInterceptor() {
            @Override
            public void beforeTransmission(Context.BeforeTransmission call, ExecutionAttributes attributes) {
                learn(call.httpRequest());
            }
        };
        sdk = builder.overrideConfiguration(settings -> settings.addExecutionInterceptor(watcher))
                .build();
    }

    /** For every other call. */
    public SqsClient sdk() {
        return sdk;
    }

    @Override
    public SendMessageBatchResponse sendMessageBatch(SendMessageBatchRequest request) {
        var call = new Call<>("SendMessageBatch", Answers::sent, SEND_SECONDS, deadline(request));
        return call(call, () -> Requests.json(request), () -> sdk.sendMessageBatch(request));
    }

    @Override
    public ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
        var call = new Call<>("ReceiveMessage", Answers::received, RECEIVE_SECONDS, deadline(request));
        return call(call, () -> Requests.json(request), () -> sdk.receiveMessage(request));
    }

    @Override
    public DeleteMessageBatchResponse deleteMessageBatch(DeleteMessageBatchRequest request) {
        var call = new Call<>("DeleteMessageBatch", Answers::deleted, DELETE_SECONDS, deadline(request));
        return call(call, () -> Requests.json(request), () -> sdk.deleteMessageBatch(request));
    }

    @Override
    public ChangeMessageVisibilityBatchResponse changeMessageVisibilityBatch(
            ChangeMessageVisibilityBatchRequest request) {
        return sdk.changeMessageVisibilityBatch(request);
    }

    /** Nothing before the SDK's first call, behind a proxy, or without credentials. Its failures pause no other call. */
    public Optional<SignedRead> sign(GetQueueAttributesRequest request) {
        Route known = route;
        if (known == null) {
            return Optional.empty();
        }
        try {
            ClassicHttpRequest signed = known.sign(READ.action(), Requests.json(request));
            return Optional.of(() -> read(known, signed));
        } catch (SdkException e) {
            return Optional.empty();
        }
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

    private <T> T call(Call<T> call, Supplier<byte[]> body, Supplier<T> bySdk) {
        Route known = route;
        if (known == null || !pause.isOver(System.nanoTime())) {
            return bySdk.get();
        }
        T result;
        try {
            result = known.connections.exchange(known.sign(call.action(), body.get()), call);
        } catch (IOException e) {
            pause.failed(System.nanoTime());
            known.connections.dropIdle();
            throw SdkClientException.create("no sound answer came from SQS: " + e.getMessage(), e);
        }
        if (result == null) {
            pause.failed(System.nanoTime());
            return bySdk.get();
        }
        pause.worked();
        return result;
    }

    private static Optional<Map<String, String>> read(Route route, ClassicHttpRequest signed) {
        try {
            return Optional.ofNullable(route.connections.exchange(signed, READ));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private synchronized void learn(SdkHttpRequest sent) {
        Route known = route;
        if (known != null) {
            known.followClock(sent);
        } else if (!proxied) {
            proxied = Route.isProxied(sent.getUri());
            route = proxied ? null : new Route(sdk.serviceClientConfiguration(), sent);
        }
    }

    private static @Nullable Duration deadline(AwsRequest request) {
        return request.overrideConfiguration()
                .flatMap(RequestOverrideConfiguration::apiCallTimeout)
                .orElse(null);
    }
}
