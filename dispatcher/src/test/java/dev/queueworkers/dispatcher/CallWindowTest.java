package dev.queueworkers.dispatcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class CallWindowTest {
    private final Semaphore shared = new Semaphore(5);
    private final CallWindow window = new CallWindow(2, 6, shared);
    private int open;

    @Test
    void doublesWithEachFullRoundUpToItsMostAndStartsOverAfterTrouble() {
        assertThat(List.of(round(true), round(true), round(true), round(true))).containsExactly(2, 4, 6, 6);
        window.shrink();
        assertThat(List.of(round(false), round(false))).containsExactly(2, 2);
        assertThat(shared.availablePermits()).isEqualTo(5);
    }

    @Test
    void keepsItsOwnCallsWhenOthersHoldAllThatIsShared() {
        shared.drainPermits();
        assertThat(List.of(round(true), round(true))).containsExactly(2, 2);
        assertThat(shared.availablePermits()).isZero();
    }

    /** Fills the window, then ends those calls one by one, refilling after each. Returns how many they were. */
    private int round(boolean wentWell) {
        int calls = fill();
        for (int i = 0; i < calls; i++) {
            window.close(wentWell);
            open--;
            fill();
        }
        for (; open > 0; open--) {
            window.close(false);
        }
        return calls;
    }

    private int fill() {
        while (window.tryOpen()) {
            open++;
        }
        return open;
    }
}
