package dev.queueworkers.worker.sqs;

import dev.queueworkers.dispatcher.RegionalSqs;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;

/**
 * Takes receives and deletes past the SDK's request pipeline, which is a fifth of the runtime's cost for a
 * job. The SDK makes a queue's first receive, and so shows where its requests go.
 */
public final class Shortcuts {
    private final SdkHttpClient http;
    private final RegionalSqs regions;
    private final Map<String, SqsClient> byUrl = new ConcurrentHashMap<>();

    /** @param builders that set no more than a region, credentials and an endpoint */
    public Shortcuts(Supplier<SqsClientBuilder> builders, SdkHttpClient http) {
        this.http = http;
        var watcher = new ExecutionInterceptor() {
            @Override
            public void beforeTransmission(Context.BeforeTransmission call, ExecutionAttributes attributes) {
                if (call.request() instanceof ReceiveMessageRequest receive) {
                    learn(receive.queueUrl(), call.httpRequest());
                }
            }
        };
        regions = RegionalSqs.of(() -> builders.get()
                .httpClient(http)
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(watcher)));
    }

    /** The SDK's own clients. */
    public RegionalSqs regions() {
        return regions;
    }

    /** Good for the four calls of {@link CountedSqs}. */
    public SqsClient forUrl(String url) {
        SqsClient shortcut = byUrl.get(url);
        return shortcut != null ? shortcut : regions.forUrl(url);
    }

    private void learn(String url, SdkHttpRequest sent) {
        SqsClient sdk = regions.forUrl(url);
        byUrl.computeIfAbsent(url, _ -> new Shortcut(sdk, http, sent));
    }
}
