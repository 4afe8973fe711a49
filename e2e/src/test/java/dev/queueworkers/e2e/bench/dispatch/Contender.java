package dev.queueworkers.e2e.bench.dispatch;

import dev.queueworkers.e2e.bench.Table;
import java.util.function.BiFunction;

/** Who sends. */
enum Contender {
    OURS(Table.OURS, OurProducer::new),
    MANAGER("SqsAsyncBatchManager", BatchManagerProducer::new),
    THREADS("SendMessageBatch from threads", ThreadsProducer::new);

    final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    private final BiFunction<String, Load, Producer> start;

    Contender(String title, BiFunction<String, Load, Producer> start) {
        this.title = title;
        this.start = start;
    }

    /** The SDK's manager has a group's batches in flight together, and so keeps no order. */
    boolean canSend(Load load) {
        return this != MANAGER || !load.fifo();
    }

    /** @param prefix a queue's URL without its name */
    Producer start(String prefix, Load load) {
        return start.apply(prefix, load);
    }
}
