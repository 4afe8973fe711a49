package dev.queueworkers.e2e.bench.dispatch;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.LongPredicate;
import software.amazon.awssdk.core.client.config.SdkAdvancedAsyncClientOption;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.batchmanager.SqsAsyncBatchManager;

/** The SDK's own batching on Netty, fed by one thread. It has no back pressure, so a semaphore gives it some. */
final class BatchManagerProducer implements Producer {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final SqsAsyncClient sqs;
    private final SqsAsyncBatchManager manager;
    private final Load load;
    private final List<String> urls;
    private final int window;

    BatchManagerProducer(String prefix, Load load) {
        this.load = load;
        urls = load.queueNames().stream().map(name -> prefix + name).toList();
        window = Math.min(10 * (load.peerCalls() + load.queues()), (32 << 20) / load.bytes());
        sqs = SqsAsyncClient.builder()
                .httpClientBuilder(NettyNioAsyncHttpClient.builder().maxConcurrency(load.peerCalls() + load.queues()))
                .asyncConfiguration(async ->
                        async.advancedOption(SdkAdvancedAsyncClientOption.FUTURE_COMPLETION_EXECUTOR, Runnable::run))
                .checksumValidationEnabled(false)
                .build();
        manager = SqsAsyncBatchManager.builder()
                .client(sqs)
                .scheduledExecutor(timer)
                .overrideConfiguration(batches -> batches.sendRequestFrequency(Duration.ofMillis(20)))
                .build();
    }

    @Override
    public void sendWhile(long first, LongPredicate more) throws InterruptedException {
        Semaphore room = new Semaphore(window);
        for (long number = first; more.test(number); number++) {
            String url = urls.get((int) (number % urls.size()));
            String body = load.body(number);
            room.acquire();
            var _ = manager.sendMessage(request -> request.queueUrl(url).messageBody(body))
                    .whenComplete((_, _) -> room.release());
        }
        room.acquire(window);
    }

    /** The manager cannot be told to send at once, so a lone message goes past it. */
    @Override
    public void sendOne(String body) {
        sqs.sendMessage(request -> request.queueUrl(urls.getFirst()).messageBody(body))
                .join();
    }

    @Override
    public void close() {
        manager.close();
        timer.shutdownNow();
        sqs.close();
    }
}
