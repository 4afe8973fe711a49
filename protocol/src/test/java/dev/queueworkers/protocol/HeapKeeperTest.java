package dev.queueworkers.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapKeeperTest {
    private final HeapKeeper keeper = new HeapKeeper(100);

    @Test
    void aSmallHeapIsLeftAlone() {
        assertThat(collections(keeper, 100, 200)).isEmpty();
    }

    @Test
    void aHeapThatStaysLargeIsCollectedRarelyUntilItGrowsAgain() {
        assertThat(collections(keeper, 200, 100)).containsExactly(0, 5, 18, 48, 96);
        assertThat(keeper.shouldCollect(220)).isFalse();
        assertThat(keeper.shouldCollect(221)).isTrue();
    }

    @Test
    void aHeapThatWasSmallAgainIsCollectedAsSoonAsItIsNot() {
        keeper.collected(99);
        assertThat(keeper.shouldCollect(101)).isTrue();
    }

    @Test
    void withNoSmallSizeASettledHeapIsNotCollectedAgain() {
        assertThat(collections(new HeapKeeper(0), 200, 100)).containsExactly(0, 5, 18);
    }

    /** The checks at which a heap that never shrinks is collected. */
    private static List<Integer> collections(HeapKeeper keeper, long heapBytes, int checks) {
        List<Integer> collections = new ArrayList<>();
        for (int check = 0; check < checks; check++) {
            if (keeper.shouldCollect(heapBytes)) {
                keeper.collected(heapBytes);
                collections.add(check);
            }
        }
        return collections;
    }
}
