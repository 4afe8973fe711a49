package dev.queueworkers.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.queueworkers.e2e.harness.Cluster;
import dev.queueworkers.e2e.harness.Manifest;
import dev.queueworkers.e2e.harness.TestNamespace;
import io.fabric8.kubernetes.api.Pluralize;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has the API server judge every manifest in examples/ and in the manual, by a dry run that refuses unknown fields.
 * Argo CD's and Flux's kinds get stand-in CRDs with no schema, so their paths and chart values are checked instead.
 */
class ExamplesTest {
    private static final Path ROOT = Path.of("..");
    private static final YAMLMapper YAML = new YAMLMapper();
    private static final Pattern YAML_BLOCK = Pattern.compile("(?s)```yaml\\R(.*?)```");
    private static final List<String> FOREIGN_GROUPS = List.of("argoproj.io", "fluxcd.io");

    @RegisterExtension
    static final TestNamespace NAMESPACE = TestNamespace.of("examples");

    private static final List<CustomResourceDefinition> STAND_INS = new ArrayList<>();

    @AfterAll
    static void removeStandIns() {
        STAND_INS.forEach(crd -> Cluster.CLIENT.resource(crd).delete());
    }

    @TestFactory
    Stream<DynamicTest> everyExampleIsAccepted(@TempDir Path scratch) throws IOException {
        return files(ROOT.resolve("examples"), ".*\\.ya?ml").stream()
                .map(file -> dynamicTest(
                        file.toString(),
                        () -> assertAccepted(
                                file.endsWith("kustomization.yaml") ? build(file, scratch) : Files.readString(file))));
    }

    @TestFactory
    Stream<DynamicTest> everyManifestInTheManualIsAccepted() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        List<Path> pages = new ArrayList<>(files(ROOT.resolve("docs"), ".*\\.md"));
        pages.add(ROOT.resolve("README.md"));
        for (Path page : pages) {
            YAML_BLOCK
                    .matcher(Files.readString(page))
                    .results()
                    .flatMap(block -> completed(block.group(1)).stream())
                    .forEach(manifest -> tests.add(dynamicTest(page.toString(), () -> assertAccepted(manifest))));
        }
        assertThat(tests).isNotEmpty();
        return tests.stream();
    }

    @Test
    void aMisspeltFieldIsRefused() {
        assertThatThrownBy(
                        () -> assertAccepted(completed("spec: {concurency: 1}").orElseThrow()))
                .hasMessageContaining("concurency");
    }

    /** Lays a part of a set over an example. Empty for YAML of another sort, such as chart values. */
    private static Optional<String> completed(String block) {
        if (block.contains("apiVersion:")) {
            return Optional.of(block);
        }
        if (block.startsWith("spec:")) {
            return Optional.of(Manifest.example("http/shop.yaml").with(block).json());
        }
        return block.startsWith("queues:")
                ? Optional.of(
                        Manifest.example("laravel/shop.yaml").withSpec(block).json())
                : Optional.empty();
    }

    private static String build(Path kustomization, Path scratch) throws IOException {
        Path folder = kustomization.getParent().toRealPath();
        if (!Files.readString(kustomization).contains("kind: Component")) {
            return Cluster.kubectl("", "kustomize", folder.toString());
        }
        // Stands in for Argo CD's installation, which the component adds to.
        Files.writeString(scratch.resolve("kustomization.yaml"), """
                configMapGenerator: [{name: argocd-cm}]
                components: ["%s"]
                """.formatted(
                        scratch.toRealPath().relativize(folder)));
        return Cluster.kubectl("", "kustomize", scratch.toString());
    }

    private static void assertAccepted(String manifests) throws IOException {
        List<ObjectNode> objects = YAML.readerFor(ObjectNode.class)
                .<ObjectNode>readValues(manifests)
                .readAll();
        assertThat(objects).isNotEmpty();
        for (ObjectNode object : objects) {
            object.withObjectProperty("metadata").put("namespace", NAMESPACE.name());
            String apiVersion = object.path("apiVersion").asText();
            String kind = object.path("kind").asText();
            if (FOREIGN_GROUPS.stream().anyMatch(apiVersion::contains)) {
                standIn(apiVersion, kind);
                assertPathsAndValuesExist(object.path("spec"));
            }
            String answer = Cluster.CLIENT.raw(
                    collection(apiVersion, kind) + "?dryRun=All&fieldValidation=Strict", "POST", object);
            assertThat(answer).as("the answer for a %s of %s", kind, apiVersion).contains("\"uid\"");
        }
    }

    private static void assertPathsAndValuesExist(JsonNode spec) {
        Stream.concat(spec.findValues("path").stream(), spec.at("/chart/spec").findValues("chart").stream())
                .forEach(path -> assertThat(ROOT.resolve(path.asText())).isDirectory());
        Stream.concat(spec.findValues("values").stream(), spec.findValues("valuesObject").stream())
                .forEach(values -> Cluster.run(
                        values.toString(),
                        "helm",
                        "template",
                        "../charts/queue-worker-operator",
                        "--kube-version=1.30.0",
                        "--values=-"));
    }

    /** A cluster that has the real CRD keeps it. */
    private static void standIn(String apiVersion, String kind) throws IOException {
        String[] groupAndVersion = apiVersion.split("/", 2);
        var crd = Cluster.CLIENT.resource(YAML.readValue(
                """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %1$s.%2$s}
                spec:
                  group: %2$s
                  scope: Namespaced
                  names: {plural: %1$s, kind: %4$s}
                  versions:
                    - name: %3$s
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """.formatted(plural(kind), groupAndVersion[0], groupAndVersion[1], kind),
                CustomResourceDefinition.class));
        if (crd.get() == null) {
            STAND_INS.add(crd.create());
            Cluster.eventually(kind + " is served")
                    .ignoreExceptions()
                    .until(() -> Cluster.CLIENT.raw(collection(apiVersion, kind)) != null);
        }
    }

    private static String collection(String apiVersion, String kind) {
        return "/%s/%s/namespaces/%s/%s"
                .formatted(apiVersion.contains("/") ? "apis" : "api", apiVersion, NAMESPACE.name(), plural(kind));
    }

    private static String plural(String kind) {
        return Pluralize.toPlural(kind.toLowerCase(Locale.ROOT));
    }

    private static List<Path> files(Path folder, String name) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            List<Path> found = files.filter(
                            file -> file.getFileName().toString().matches(name))
                    .filter(file -> !file.toString().contains("node_modules"))
                    .sorted()
                    .toList();
            assertThat(found).isNotEmpty();
            return found;
        }
    }
}
