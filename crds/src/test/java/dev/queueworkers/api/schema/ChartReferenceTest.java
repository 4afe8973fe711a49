package dev.queueworkers.api.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ChartReferenceTest {
    private static final Path CHART = Path.of("../charts/queue-worker-operator");
    private static final String SCHEMA = "{\"properties\": {\"replicas\": {\"type\": \"integer\", \"minimum\": 0}}}";

    @Test
    void theReferenceMatchesTheChart() throws IOException {
        GeneratedFile.assertFresh(
                Path.of("../docs/chart.md"),
                ChartReference.of(
                        Files.readString(CHART.resolve("values.yaml")),
                        Files.readString(CHART.resolve("values.schema.json"))));
    }

    @Test
    void aValueNeedsBothACommentAndASchema() throws IOException {
        assertThat(ChartReference.of("# How many.\nreplicas: 2", SCHEMA))
                .contains("| `replicas` | integer | `2` | 0 or more | How many. |");
        assertThatThrownBy(() -> ChartReference.of("replicas: 2", SCHEMA))
                .hasMessageContaining("the comment above replicas");
        assertThatThrownBy(() -> ChartReference.of("# How many.\npods: 2", SCHEMA))
                .hasMessageContaining("the schema's keys");
    }
}
