package dev.queueworkers.operator.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queueworkers.operator.model.Problem;
import dev.queueworkers.operator.model.Reason;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DueWritesTest {
    private static final Instant NOW = Instant.EPOCH;
    private static final List<Runnable> ONE = List.of(() -> {});
    private static final Problem REFUSED = new Problem(Reason.InvalidSpec, "refused");

    private final DueWrites writes = new DueWrites();

    @BeforeEach
    void beginAWrite() {
        assertThat(writes.offer(() -> ONE, NOW)).isEqualTo(DueWrites.Progress.PENDING);
        assertThat(writes.take()).isEqualTo(ONE);
    }

    @Test
    void whatWasDecidedDuringAWriteIsNeverMade() {
        writes.offer(() -> ONE, NOW);
        writes.succeeded();

        assertThat(writes.take()).isEmpty();
        assertThat(writes.offer(() -> ONE, NOW)).isEqualTo(DueWrites.Progress.TRIED);
    }

    @Test
    void aFailureIsReportedUntilNothingIsLeftToWriteAndIsRetriedLater() {
        writes.failed(REFUSED, NOW);

        writes.offer(() -> ONE, NOW.plusSeconds(1));
        assertThat(writes.areWaiting()).isFalse();
        assertThat(writes.nextLook(Instant.MAX, NOW)).isEqualTo(NOW.plusSeconds(2));
        writes.offer(() -> ONE, NOW.plusSeconds(2));
        assertThat(writes.areWaiting()).isTrue();
        assertThat(writes.failure()).contains(REFUSED);
        writes.offer(List::of, NOW.plusSeconds(3));
        assertThat(writes.failure()).isEmpty();
    }

    @Test
    void aNewSpecIsTriedAtOnceAndHasNoStatusUntilThen() {
        writes.failed(REFUSED, NOW);
        writes.specChanged();

        assertThat(writes.offer(() -> ONE, NOW)).isEqualTo(DueWrites.Progress.PENDING);
        assertThat(writes.areWaiting()).isTrue();
    }
}
