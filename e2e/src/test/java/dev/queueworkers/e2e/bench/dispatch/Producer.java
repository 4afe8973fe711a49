package dev.queueworkers.e2e.bench.dispatch;

import java.util.function.LongPredicate;

/** One way to send. Each takes its endpoint and credentials from the SDK's usual settings. */
interface Producer extends AutoCloseable {
    /** Sends messages numbered from {@code first} while {@code more} holds, and returns once SQS has them all. */
    void sendWhile(long first, LongPredicate more) throws Exception;

    /** Sends one message as quickly as this way can. */
    void sendOne(String body) throws Exception;

    @Override
    void close();
}
