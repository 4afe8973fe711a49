package dev.queueworkers.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void comparesOurMedianWithTheBestPeerWhicheverWayIsBetter() {
        var table = new Table("title");
        for (Figure figure : List.of(Figure.higher("speed"), Figure.lower("delay"))) {
            List.of(90.0, 10.0, 20.0).forEach(value -> table.add(figure, Table.OURS, value));
            table.add(figure, "A", 5);
            table.add(figure, "B", 8);
        }

        assertThat(table.toString().lines().skip(2))
                .containsExactly(
                        "| speed | 20 (10 to 90) | 5 | 8 | 2.5x |", "| delay | 20 (10 to 90) | 5 | 8 | 0.25x |");
    }
}
