package dev.queueworkers.dispatcher.direct;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PauseTest {
    private static final long SECOND = 1_000_000_000L;

    @Test
    void doublesUpToAMinuteUntilADirectCallWorks() {
        var pause = new Pause(0);
        long now = 0;
        for (int seconds : new int[] {1, 2, 4, 8, 16, 32, 60, 60}) {
            pause.failed(now);
            pause.failed(now + 1);
            now += seconds * SECOND;
            assertThat(pause.isOver(now - 1)).isFalse();
            assertThat(pause.isOver(now)).isTrue();
        }

        pause.worked();
        pause.failed(now);

        assertThat(pause.isOver(now + SECOND)).isTrue();
    }
}
