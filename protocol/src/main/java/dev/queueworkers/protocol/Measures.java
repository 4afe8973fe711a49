package dev.queueworkers.protocol;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * What a runtime has measured of one queue since it started. Only metrics rest on it.
 *
 * @param waits from a job's sending to the start of its first attempt
 * @param requests to SQS, by action
 */
public record Measures(Histogram waits, Histogram runs, Map<String, Long> requests) {
    public static final Measures NONE = new Measures(Histogram.EMPTY, Histogram.EMPTY, Map.of());

    public Measures {
        requireNonNull(waits, "waits is missing");
        requireNonNull(runs, "runs is missing");
        requests = Map.copyOf(requireNonNull(requests, "requests is missing"));
    }

    /** For each bucket, how many times fell in it and their sum in seconds. The last bucket has no upper bound. */
    public record Histogram(List<Long> counts, List<Double> sums) {
        public static final List<Duration> BOUNDS = LongStream.of(
                        10, 50, 250, 1000, 5000, 15_000, 60_000, 300_000, 1_800_000)
                .mapToObj(Duration::ofMillis)
                .toList();

        public static final int BUCKETS = BOUNDS.size() + 1;

        static final Histogram EMPTY =
                new Histogram(Collections.nCopies(BUCKETS, 0L), Collections.nCopies(BUCKETS, 0.0));

        public Histogram {
            counts = List.copyOf(requireNonNull(counts, "counts is missing"));
            sums = List.copyOf(requireNonNull(sums, "sums is missing"));
            if (counts.size() != BUCKETS || sums.size() != BUCKETS) {
                throw new IllegalArgumentException("a histogram has " + BUCKETS + " buckets");
            }
        }
    }
}
