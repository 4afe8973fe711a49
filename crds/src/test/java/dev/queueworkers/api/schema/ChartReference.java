package dev.queueworkers.api.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Writes the manual's page on the chart: defaults and meanings from values.yaml, types and limits from its schema. */
final class ChartReference {
    private static final int LONGEST_DEFAULT = 80;
    private static final String VALUES = "[values.yaml](../charts/queue-worker-operator/values.yaml)";

    private final JsonNode schema;
    private final FieldTable table = new FieldTable();

    private ChartReference(JsonNode schema) {
        this.schema = schema;
    }

    static String of(String valuesYaml, String schemaJson) throws IOException {
        var reference = new ChartReference(new ObjectMapper().readTree(schemaJson));
        var commented = new Yaml(new LoaderOptions().setProcessComments(true)).compose(new StringReader(valuesYaml));
        reference.addAll("", (MappingNode) commented, new YAMLMapper().readTree(valuesYaml), reference.schema);
        return """
                <!-- Written by `make generate`: edit the chart's values.yaml and values.schema.json instead. -->

                # The chart's values

                Helm refuses a key that is not listed here. [Installing](installing.md) shows them in use, and has
                [the keys of `tenants`](installing.md#many-teams).

                """ + reference.table;
    }

    private void addAll(String prefix, MappingNode commented, JsonNode values, JsonNode object) {
        assertThat(object.path("properties").fieldNames())
                .toIterable()
                .filteredOn(name -> !name.equals("global"))
                .as("the schema's keys under '%s'", prefix)
                .containsExactlyInAnyOrderElementsOf(values::fieldNames);
        for (NodeTuple entry : commented.getValue()) {
            ScalarNode key = (ScalarNode) entry.getKeyNode();
            String name = key.getValue();
            JsonNode field = resolved(object.path("properties").path(name));
            if (field.has("properties")) {
                addAll(prefix + name + ".", (MappingNode) entry.getValueNode(), values.path(name), field);
            } else {
                assertThat(comment(key))
                        .as("the comment above %s", prefix + name)
                        .isNotBlank();
                String byDefault = FieldTable.literal(values.path(name));
                table.add(
                        FieldTable.code(prefix + name),
                        field,
                        byDefault.length() > LONGEST_DEFAULT ? "In " + VALUES : byDefault,
                        comment(key));
            }
        }
    }

    private JsonNode resolved(JsonNode field) {
        return field.has("$ref") ? schema.at(field.path("$ref").asText().substring(1)) : field;
    }

    private static String comment(ScalarNode key) {
        return Stream.ofNullable(key.getBlockComments())
                .flatMap(List::stream)
                .map(line -> line.getValue().strip())
                .collect(Collectors.joining(" "))
                .strip();
    }
}
