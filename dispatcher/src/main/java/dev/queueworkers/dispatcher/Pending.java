package dev.queueworkers.dispatcher;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An entry of a {@link Batcher}, from when it is added until it has its result. */
final class Pending<T, R> {
    final T value;
    final int bytes;
    final @Nullable String group;
    final long addedAt;
    final CompletableFuture<R> result = new CompletableFuture<>();

    /** Its place among all that its {@link Backlog} was given. */
    long number;

    Pending(T value, int bytes, @Nullable String group, long addedAt) {
        this.value = value;
        this.bytes = bytes;
        this.group = group;
        this.addedAt = addedAt;
    }
}
