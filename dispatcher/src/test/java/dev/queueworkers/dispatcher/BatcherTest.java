package dev.queueworkers.dispatcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BatcherTest {
    private static final BatchSettings PATIENT =
            new BatchSettings(10, Duration.ofHours(1), 4, 1000, 16L << 20, 3, Duration.ZERO);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<List<String>> batches = new CopyOnWriteArrayList<>();
    private Function<String, BatchCall.Result<String>> answer = BatchCall.Success::new;

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void sendsFullBatchesAtOnceAndTheRestOnClose() throws Exception {
        Batcher<String, String> batcher = batcher(PATIENT.withSize(2));
        var results = add(batcher, "a", "b", "c");
        assertThat(results.get(1).get()).isEqualTo("b");
        assertThat(results.get(2)).isNotDone();
        batcher.close();
        assertThat(batches).containsExactly(List.of("a", "b"), List.of("c"));
        assertThatThrownBy(() -> add(batcher, "d")).hasMessageContaining("closed");
    }

    @Test
    void sendsAPartBatchAfterTheLinger() throws Exception {
        assertThat(batcher(PATIENT.withLinger(Duration.ofMillis(5))).add("a").get())
                .isEqualTo("a");
    }

    @Test
    void keepsEachBatchWithinAMebibyteAndRefusesALargerEntry() throws Exception {
        Batcher<String, String> batcher = batcher(PATIENT);
        String half = "x".repeat(Batcher.MAX_BYTES / 2);
        var results = add(batcher, half, half, "y", half + half + "z");
        batcher.flush();
        assertThat(batches.stream().map(List::size)).containsExactlyInAnyOrder(2, 1);
        assertThatThrownBy(results.get(3)::get).hasMessageContaining("more than the limit");
    }

    @Test
    void retriesOnlyWhatSqsFailedOnItsSideAndReportsTheRest() throws Exception {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        answer = entry -> entry.equals("ok") || (entry.equals("once") && !seen.add(entry))
                ? new BatchCall.Success<>(entry)
                : failure(!entry.equals("bad"));
        Batcher<String, String> batcher = batcher(PATIENT);
        var results = add(batcher, "ok", "once", "bad", "always");
        batcher.flush();
        assertThat(batches)
                .containsExactly(List.of("ok", "once", "bad", "always"), List.of("once", "always"), List.of("always"));
        assertThat(results)
                .extracting(CompletableFuture::isCompletedExceptionally)
                .containsExactly(false, false, true, true);
    }

    @Test
    void keepsEachGroupsOrderThroughRetries() throws Exception {
        List<String> stored = new CopyOnWriteArrayList<>();
        Set<String> seen = ConcurrentHashMap.newKeySet();
        answer = entry -> {
            if (entry.hashCode() % 3 == 0 && seen.add(entry)) {
                return failure(true);
            }
            stored.add(entry);
            return new BatchCall.Success<>(entry);
        };
        List<String> entries =
                IntStream.range(100, 400).mapToObj(i -> i % 7 + ":" + i).toList();
        try (Batcher<String, String> batcher = batcher(PATIENT)) {
            add(batcher, entries.toArray(String[]::new));
        }
        assertThat(stored).containsExactlyInAnyOrderElementsOf(entries);
        stored.stream()
                .collect(Collectors.groupingBy(entry -> entry.charAt(0)))
                .values()
                .forEach(group -> assertThat(group).isSorted());
    }

    @Test
    void discardCancelsWhatHasNotLeft() throws Exception {
        Batcher<String, String> batcher = batcher(PATIENT);
        var results = add(batcher, "a", "g:1", "g:2");
        assertThat(batcher.discard()).isEqualTo(3);
        add(batcher, "g:3");
        batcher.flush();
        assertThat(results).allMatch(CompletableFuture::isCancelled);
        assertThat(batches).containsExactly(List.of("g:3"));
    }

    @Test
    void addingWaitsWhileTooManyAreUnfinished() throws Exception {
        CompletableFuture<BatchCall.Result<String>> gate = new CompletableFuture<>();
        answer = entry -> gate.join();
        Batcher<String, String> batcher =
                batcher(new BatchSettings(10, Duration.ofHours(1), 1, 2, 1 << 20, 1, Duration.ZERO));
        add(batcher, "a", "b");
        Future<?> third = threads.submit(() -> add(batcher, "c"));
        assertThatThrownBy(() -> third.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        gate.complete(new BatchCall.Success<>(""));
        third.get();
        batcher.flush();
        assertThat(batches).containsExactly(List.of("a", "b"), List.of("c"));
    }

    @Test
    void anErrorInACallReachesThoseWhoWait() throws Exception {
        answer = entry -> {
            throw new OutOfMemoryError("staged");
        };
        Batcher<String, String> batcher = batcher(PATIENT);
        var results = add(batcher, "g:1", "g:2");
        batcher.flush();
        assertThat(results).allMatch(CompletableFuture::isCompletedExceptionally);
    }

    private static BatchCall.Result<String> failure(boolean retryable) {
        return new BatchCall.Failure<>(new EntryFailedException("Code", null, !retryable), retryable);
    }

    private static List<CompletableFuture<String>> add(Batcher<String, String> batcher, String... entries)
            throws InterruptedException {
        List<CompletableFuture<String>> results = new ArrayList<>();
        for (String entry : entries) {
            results.add(batcher.add(entry));
        }
        return results;
    }

    private Batcher<String, String> batcher(BatchSettings settings) {
        var call = new BatchCall<String, String>() {
            @Override
            public List<Result<String>> send(List<String> entries) {
                batches.add(entries);
                return entries.stream().map(answer).toList();
            }

            @Override
            public int bytes(String entry) {
                return entry.length();
            }

            @Override
            public String orderedGroup(String entry) {
                return entry.contains(":") ? entry.substring(0, 1) : null;
            }
        };
        return new Batcher<>(call, settings, threads);
    }
}
