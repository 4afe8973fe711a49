package dev.queueworkers.e2e.bench.dispatch;

import dev.queueworkers.dispatcher.Batcher;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/**
 * Threads that each make their own full batches and send them with the SDK's blocking client: no queue, no lock and no
 * result for each message. On a FIFO queue each thread has its own groups, and a batch has one message of each.
 */
final class ThreadsProducer implements Producer {
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final SqsClient sqs;
    private final Load load;
    private final List<String> urls;
    private final int batchSize;
    private final int threads;

    ThreadsProducer(String prefix, Load load) {
        this.load = load;
        urls = load.queueNames().stream().map(name -> prefix + name).toList();
        batchSize = Math.min(Batcher.MAX_BYTES / load.bytes(), load.fifo() ? Math.min(10, load.groups()) : 10);
        int calls = Math.min(load.peerCalls(), (32 << 20) / (batchSize * load.bytes()));
        threads = load.fifo() ? Math.min(calls, load.groups() / batchSize * load.queues()) : calls;
        sqs = SqsClient.builder()
                .httpClientBuilder(Apache5HttpClient.builder().maxConnections(threads))
                .checksumValidationEnabled(false)
                .build();
    }

    @Override
    public void sendWhile(long first, LongPredicate more) throws InterruptedException, ExecutionException {
        AtomicLong next = new AtomicLong(first);
        List<Callable<Void>> senders = IntStream.range(0, threads)
                .<Callable<Void>>mapToObj(thread -> () -> send(thread, next, more))
                .toList();
        for (Future<Void> sender : pool.invokeAll(senders)) {
            sender.get();
        }
    }

    @Override
    public void sendOne(String body) {
        sqs.sendMessage(request -> request.queueUrl(urls.getFirst()).messageBody(body));
    }

    @Override
    public void close() {
        pool.close();
        sqs.close();
    }

    private Void send(int thread, AtomicLong next, LongPredicate more) {
        for (int turn = thread; ; turn++) {
            List<SendMessageBatchRequestEntry> entries = new ArrayList<>();
            for (long number = next.getAndAdd(batchSize); entries.size() < batchSize && more.test(number); number++) {
                var entry = SendMessageBatchRequestEntry.builder()
                        .id(Integer.toString(entries.size()))
                        .messageBody(load.body(number));
                if (load.fifo()) {
                    entry.messageGroupId("g" + thread + "-" + entries.size())
                            .messageDeduplicationId(UUID.randomUUID().toString());
                }
                entries.add(entry.build());
            }
            if (entries.isEmpty()) {
                return null;
            }
            String url = urls.get((load.fifo() ? thread : turn) % urls.size());
            sqs.sendMessageBatch(request -> request.queueUrl(url).entries(entries));
        }
    }
}
