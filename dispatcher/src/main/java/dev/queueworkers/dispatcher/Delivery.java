package dev.queueworkers.dispatcher;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Sends a batch, and again what may yet succeed, until each entry has its result.
 *
 * @param fail ends an entry that has failed for good
 * @param beforeRetry told that SQS is in trouble
 */
record Delivery<T, R>(
        BatchCall<T, R> call, BatchSettings settings, BiConsumer<Pending<T, R>, Throwable> fail, Runnable beforeRetry) {

    /** Returns whether SQS took the first entry, as a sign that the queue works. */
    boolean deliver(List<Pending<T, R>> batch) {
        List<Pending<T, R>> left = batch;
        try {
            for (int attempt = 1; !left.isEmpty(); attempt++) {
                if (attempt > 1) {
                    beforeRetry.run();
                    Thread.sleep(settings.backoff().toMillis() << Math.min(attempt - 2, 6));
                }
                left = callOnce(left, attempt < settings.tries());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            left.forEach(entry -> fail.accept(entry, e));
        } catch (RuntimeException | Error e) {
            // An error too, as for lack of memory: whoever waits for these results must hear of it.
            left.forEach(entry -> fail.accept(entry, e));
        }
        return !batch.get(0).result.isCompletedExceptionally();
    }

    /** Returns the entries to try again. */
    private List<Pending<T, R>> callOnce(List<Pending<T, R>> entries, boolean mayRetry) {
        List<T> values = new ArrayList<>(entries.size());
        entries.forEach(entry -> values.add(entry.value));
        List<BatchCall.Result<R>> results = call.send(values);
        List<Pending<T, R>> again = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            Pending<T, R> entry = entries.get(i);
            if (results.get(i) instanceof BatchCall.Success<R> success) {
                entry.result.complete(success.value());
            } else if (results.get(i) instanceof BatchCall.Failure<R> failure) {
                if (failure.retryable() && mayRetry) {
                    again.add(entry);
                } else {
                    fail.accept(entry, failure.cause());
                }
            }
        }
        return again;
    }
}
