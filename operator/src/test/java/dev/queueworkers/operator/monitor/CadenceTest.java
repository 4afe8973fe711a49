package dev.queueworkers.operator.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class CadenceTest {
    @Test
    void aSetKeepsItsPhaseHoweverLateItLooks() {
        Instant second = Instant.parse("2030-01-01T00:00:00Z");
        Instant tick = second.plusMillis(5 * 1000 / Cadence.PHASES);

        assertThat(Cadence.tick(tick, 5)).isEqualTo(tick);
        assertThat(Cadence.tick(tick.plusMillis(999), 5)).isEqualTo(tick);
        assertThat(Cadence.tick(tick.plusMillis(7_321), 5)).isEqualTo(tick.plusSeconds(7));
        assertThat(Cadence.tick(second, 5)).isEqualTo(tick.minusSeconds(1));
    }
}
