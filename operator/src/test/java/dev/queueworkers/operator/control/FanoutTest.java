package dev.queueworkers.operator.control;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class FanoutTest {

    @Test
    void aConflictDoesNotHideARefusal() {
        var refusal = new IllegalStateException("refused");
        List<Runnable> writes =
                List.of(failing(new Cluster.Outdated()), failing(refusal), failing(new IllegalStateException("later")));

        assertThatThrownBy(() -> Fanout.runAll(writes)).isSameAs(refusal);
    }

    private static Runnable failing(RuntimeException failure) {
        return () -> {
            throw failure;
        };
    }
}
