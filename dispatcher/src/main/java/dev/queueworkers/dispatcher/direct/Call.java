package dev.queueworkers.dispatcher.direct;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One kind of call to SQS, and how long it may take.
 *
 * @param silenceSeconds the longest wait for more of the answer
 * @param deadline for the whole exchange
 */
record Call<T>(
        String action,
        Reader<T> reader,
        int silenceSeconds,
        @Nullable Duration deadline) {
    interface Reader<T> {
        T read(InputStream answer) throws IOException;
    }
}
