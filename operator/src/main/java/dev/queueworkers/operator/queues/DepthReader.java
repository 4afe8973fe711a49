package dev.queueworkers.operator.queues;

import dev.queueworkers.dispatcher.QueueUrl;
import dev.queueworkers.dispatcher.direct.SignedRead;
import dev.queueworkers.operator.model.Depth;
import dev.queueworkers.operator.model.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads one queue's depth over and over, from one thread at a time. While SQS answers it, one signed request is
 * repeated. Anything else goes to the SDK, so credentials, endpoints, retries and errors are all the SDK's.
 */
public final class DepthReader {
    /** AWS accepts a signature for five minutes. The spread keeps many queues from signing at once. */
    private static final Duration SHORTEST_USE = Duration.ofMinutes(2);

    private static final Duration LONGEST_USE = Duration.ofMinutes(4);

    private final QueueApi api;
    private final String url;
    private final String name;
    private final Semaphore turns;
    private final Duration patience;
    private @Nullable SignedRead signed;
    private Instant signedUntil = Instant.MIN;

    /** @param turns bounds the reads that are under way, and so connections and memory, when SQS is slow */
    DepthReader(QueueApi api, String url, Semaphore turns, Duration patience) {
        this.api = api;
        this.url = url;
        this.name = QueueUrl.parse(url).name();
        this.turns = turns;
        this.patience = patience;
    }

    /** Throws {@link Refusal} if the depth is unknown. */
    public Depth read(Instant now) {
        awaitTurn();
        try {
            return repeat(now).orElseGet(() -> askAfresh(now));
        } finally {
            turns.release();
        }
    }

    private void awaitTurn() {
        try {
            if (turns.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw new Refusal(
                Reason.SqsError,
                "the depth of %s was not read: SQS is too slow for this many queues, or the operator is short of CPU"
                        .formatted(name));
    }

    private Optional<Depth> repeat(Instant now) {
        if (signed == null || !now.isBefore(signedUntil)) {
            return Optional.empty();
        }
        api.tell(QueueApi.GET_ATTRIBUTES, name);
        try {
            return signed.send().map(QueueApi::depth);
        } catch (Refusal _) {
            return Optional.empty();
        }
    }

    private Depth askAfresh(Instant now) {
        signed = null;
        Depth depth = api.readDepth(url);
        signed = api.signDepthRead(url).orElse(null);
        signedUntil =
                now.plusMillis(ThreadLocalRandom.current().nextLong(SHORTEST_USE.toMillis(), LONGEST_USE.toMillis()));
        return depth;
    }
}
