package dev.queueworkers.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.queueworkers.api.Mode;
import dev.queueworkers.api.QueueSpec;
import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.api.SetSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
    private static final Path VAPOR = Path.of("src/test/resources/vapor.yml");

    private static final Path KEDA = Path.of("src/test/resources/keda.yaml");

    private static Outcome vapor(Path file, String environment) {
        return Outcome.of(
                null, "", "import", "vapor", file.toString(), "--environment", environment, "--image", "shop:1");
    }

    private static SetSpec spec(Outcome outcome) {
        return new KubernetesSerialization()
                .unmarshal(outcome.succeeded(), QueueWorkerSet.class)
                .getSpec();
    }

    @Test
    void aVaporEnvironmentKeepsItsQueuesLimitsAndSizes() {
        Outcome outcome = vapor(VAPOR, "production");
        SetSpec spec = spec(outcome);
        assertThat(List.of(spec.suffix(), spec.timeout(), spec.concurrency(), spec.defaultQueue()))
                .containsExactly("-production", 300, 40, "orders");
        assertThat(spec.queues())
                .extracting(queue -> queue.name() + " " + queue.maxConcurrency())
                .containsExactly("orders null", "emails 10", "default null");
        assertThat(spec.worker()
                        .template()
                        .getSpec()
                        .getContainers()
                        .getFirst()
                        .getResources()
                        .getLimits())
                .isEqualTo(Map.of("memory", new Quantity("2Gi"), "ephemeral-storage", new Quantity("4Gi")));
        assertThat(outcome.err()).contains("no counterpart: queue-database-session-persist", "timeout, concurrency");
    }

    @Test
    void theWebTiersLimitsAreNotTheQueues() {
        SetSpec spec = spec(vapor(VAPOR, "staging"));
        assertThat(List.of(spec.timeout(), spec.concurrency(), spec.defaultQueue() + spec.suffix()))
                .containsExactly(60, 1000, "shop-staging");
    }

    @Test
    void namesWithNoCommonEndingStayExact() {
        SetSpec spec = spec(vapor(VAPOR, "legacy"));
        assertThat(spec.suffix()).isEmpty();
        assertThat(spec.queues()).extracting(QueueSpec::name).containsExactly("jobs", "emails-legacy");
    }

    @Test
    void aFileSavedOnWindowsGivesTheSame(@TempDir Path folder) throws IOException {
        Path saved = Files.writeString(
                folder.resolve("vapor.yml"),
                "\uFEFF\r\n" + Files.readString(VAPOR).replace("\n", "\r\n"));
        assertThat(vapor(saved, "production")).isEqualTo(vapor(VAPOR, "production"));
    }

    @Test
    void whatCannotBeImportedIsNamed() {
        assertThat(vapor(VAPOR, "prod").failed()).contains("it has: staging, production");
        assertThat(vapor(VAPOR, "web").failed()).contains("queues: false");
        assertThat(vapor(Path.of("absent.yml"), "web").failed()).contains("no such file: absent.yml");
        assertThat(Outcome.of(null, "", "import", "keda", VAPOR.toString()).failed())
                .contains("exactly one ScaledObject");
    }

    @Test
    void aScaledObjectBecomesADirectSetOnTheSameQueues() {
        Outcome outcome = Outcome.of(null, "", "import", "keda", KEDA.toString());
        SetSpec spec = spec(outcome);
        assertThat(List.of(
                        spec.concurrency(),
                        spec.worker().mode(),
                        spec.worker().minPods(),
                        spec.scaling().scaleDownDelaySeconds()))
                .containsExactly(8, Mode.Direct, 1, 60);
        assertThat(spec.queues())
                .extracting(queue -> queue.name() + " " + queue.pool() + " " + queue.managed())
                .containsExactly("mail default null", "urgent default false");
        assertThat(spec.queues().getFirst().url()).endsWith("/111122223333/mail");
        assertThat(outcome.err()).contains("cron trigger", "queueLength", "pollingInterval");
    }

    @Test
    void whatWouldExhaustMemoryOrBeMisreadIsRefusedWithItsCause(@TempDir Path folder) throws IOException {
        String doubling = IntStream.range(0, 24)
                .mapToObj(level -> "k%d: &a%1$d [*a%d, *a%2$d]\n".formatted(level + 1, level))
                .collect(Collectors.joining("", "k0: &a0 [x]\n", ""));
        String environment = "name: shop\nenvironments:\n  production:\n    ";
        Map<String, String> causes = Map.of(
                doubling,
                "with its aliases written out",
                "a: &a [*a]",
                "with its aliases written out",
                "a: &a " + "x".repeat(10_000) + "\nb: [" + "*a,".repeat(10_000) + "]",
                "with its aliases written out",
                "[".repeat(100_000),
                "Depth",
                "#".repeat(600_000),
                "larger than 512 KiB",
                "name: a\0",
                "special characters",
                environment + "queue-timeout: 900\n    queue-timeout: 9",
                "line 5: found duplicate key queue-timeout",
                environment + "queues: [a, [b]]",
                "and one is [\"b\"]",
                environment + "queues: " + IntStream.range(0, 51).boxed().toList(),
                "at most 50 queues",
                environment + "oops",
                "must be a map");

        for (var cause : causes.entrySet()) {
            Path file = Files.writeString(folder.resolve("vapor.yml"), cause.getKey());
            assertThat(vapor(file, "production").failed())
                    .contains(cause.getValue())
                    .hasLineCount(1);
        }
    }

    @Test
    void aDamagedFileGivesASetOrARefusalInOurOwnWords(@TempDir Path folder) throws IOException {
        Map<Path, Function<List<JsonNode>, Imported>> importers = Map.of(
                KEDA,
                KedaImport::of,
                VAPOR,
                documents -> VaporImport.of(
                        documents.isEmpty() ? NullNode.instance : documents.getFirst(), "production", "shop:1"));
        for (var importer : importers.entrySet()) {
            int imported = 0;
            for (byte[] damaged : Damage.of(Files.readString(importer.getKey()), 300)) {
                Path file = Files.write(folder.resolve("damaged.yaml"), damaged);
                try {
                    assertThat(importer.getValue()
                                    .apply(YamlFile.read(file))
                                    .spec
                                    .path("queues"))
                            .isNotEmpty();
                    imported++;
                } catch (Failure refusal) {
                    assertThat(refusal.getMessage()).hasSizeBetween(10, 2100);
                }
            }
            assertThat(imported).isBetween(10, 290);
        }
    }

    @Test
    void aPausedScaledObjectStaysPausedAndADateStaysText(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("keda.yaml"),
                Files.readString(KEDA)
                        .replace(
                                "metadata: {name: mailer}",
                                "metadata: {annotations: {autoscaling.keda.sh/paused: 'true'}}")
                        .replace("{app: mailer}", "{built: 2026-01-02}"));

        SetSpec spec = spec(Outcome.of(null, "", "import", "keda", file.toString()));

        assertThat(spec.paused()).isTrue();
        assertThat(spec.worker().template().getMetadata().getLabels()).containsEntry("built", "2026-01-02");
    }
}
