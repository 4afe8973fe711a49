package dev.queueworkers.api.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the committed CRD, and the files that are made from it. */
class CrdFilesTest {
    private static final int ANNOTATION_LIMIT_BYTES = 256 * 1024;
    private static final Path CRD = Path.of("queueworkersets.yaml");
    private static final List<Path> COPIES =
            List.of(CRD, Path.of("../charts/queue-worker-operator/files").resolve(CRD));

    private static final Path EDITOR_SCHEMA = Path.of("schema/queueworkerset.json");

    private static String generated;

    @BeforeAll
    static void generate(@TempDir Path scratch) throws IOException {
        generated = Crd.generate(scratch);
    }

    @Test
    void committedCopiesMatchTheTypes() throws IOException {
        for (Path copy : COPIES) {
            GeneratedFile.assertFresh(copy, generated);
        }
    }

    @Test
    void theEditorsSchemaMatchesTheCrd() throws IOException {
        GeneratedFile.assertFresh(EDITOR_SCHEMA, EditorSchema.of(generated));
    }

    @Test
    void theReferenceMatchesTheCrd() throws IOException {
        GeneratedFile.assertFresh(Path.of("../docs/resource.md"), ResourceReference.of(generated));
    }

    @Test
    void fitsTheAnnotationThatKubectlApplyStoresItIn() {
        var serialization = new KubernetesSerialization();
        String json = serialization.asJson(serialization.unmarshal(generated, Map.class));

        assertThat(json.getBytes(UTF_8).length).isLessThan(ANNOTATION_LIMIT_BYTES * 3 / 4);
    }

    @Test
    void isTheOnlyManifestInItsFolder() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(""))) {
            assertThat(files.filter(file -> file.toString().matches(".*\\.(ya?ml|json)")))
                    .containsExactly(CRD);
        }
    }
}
