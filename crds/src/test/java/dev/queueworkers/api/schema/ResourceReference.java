package dev.queueworkers.api.schema;

import static dev.queueworkers.api.schema.FieldTable.code;
import static dev.queueworkers.api.schema.FieldTable.row;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the manual's page on the resource from the CRD. */
final class ResourceReference {
    private static final Pattern DEFAULT = Pattern.compile(" ?Defaults to (.*?)\\.(?= |$)");
    private static final Pattern CODE = Pattern.compile("[\\w<>-]*<\\w+>[\\w<>-]*|\\bspec(\\.\\w+)+");

    private ResourceReference() {}

    static String of(String crdYaml) {
        JsonNode root = new KubernetesSerialization()
                .unmarshal(crdYaml, JsonNode.class)
                .at("/spec/versions/0/schema/openAPIV3Schema");
        return """
                <!-- Written by `make generate`: edit the types in crds/src/main instead. -->

                # The QueueWorkerSet resource

                Every field of `queueworkers.dev/v1alpha1`, as `kubectl explain qws` also gives them. An object with no table here is
                Kubernetes' own type. See also [the rules across fields](#rules-across-fields) and [the status](#status).
                %s
                ## Rules across fields

                The API server refuses a set that breaks one, with this message.

                | Field | Message |
                |-|-|
                %s%s""".formatted(
                        sections("spec", root.at("/properties/spec"), ResourceReference::specTable),
                        rules("", root),
                        sections("status", root.at("/properties/status"), ResourceReference::statusTable));
    }

    private static String sections(String path, JsonNode object, Function<JsonNode, String> table) {
        var text = new StringBuilder("\n## " + code(path) + "\n\n" + table.apply(object));
        object.path("properties").forEachEntry((name, field) -> {
            if (hasTable(field)) {
                text.append(sections(step(path, name, field), element(field), table));
            }
        });
        return text.toString();
    }

    private static String specTable(JsonNode object) {
        List<String> required =
                object.path("required").valueStream().map(JsonNode::asText).toList();
        var table = new FieldTable();
        object.path("properties")
                .propertyStream()
                .sorted(Comparator.comparing(field -> !required.contains(field.getKey())))
                .forEach(field -> add(table, field.getKey(), field.getValue(), required.contains(field.getKey())));
        return table.toString();
    }

    /** A default that the operator applies, and not the API server, is stated only in the description. */
    private static void add(FieldTable table, String name, JsonNode field, boolean required) {
        Matcher stated = DEFAULT.matcher(markdown(field.path("description").asText()));
        String byDefault = stated.find() ? stated.group(1) : "";
        if (required) {
            byDefault = "**required**";
        } else if (field.has("default")) {
            byDefault = FieldTable.literal(field.path("default"));
        }
        String meaning = stated.replaceFirst("").strip();
        table.add(code(name), field, byDefault, meaning.isEmpty() ? "Takes that field's place." : meaning);
    }

    private static String statusTable(JsonNode object) {
        var table = new StringBuilder("| Field | Type | Meaning |\n|-|-|-|\n");
        object.path("properties")
                .forEachEntry((name, field) -> table.append(row(
                        code(name),
                        FieldTable.type(field),
                        markdown(field.path("description").asText()))));
        return table.toString();
    }

    private static String rules(String path, JsonNode object) {
        var rows = new StringBuilder();
        for (JsonNode rule : object.path("x-kubernetes-validations")) {
            String computed = rule.path("messageExpression").asText().replaceFirst("^'(.*?)'\\.format.*", "$1");
            String message = rule.path("message").asText(computed).replace("%s", "NAME");
            rows.append(row(code((path + rule.path("fieldPath").asText()).substring(1)), markdown(message)));
        }
        object.path("properties")
                .forEachEntry((name, field) -> rows.append(rules(step(path, name, field), element(field))));
        return rows.toString();
    }

    /** Only this API's own types describe their fields. */
    private static boolean hasTable(JsonNode field) {
        return element(field).path("properties").valueStream().anyMatch(child -> child.has("description"));
    }

    private static JsonNode element(JsonNode field) {
        return field.has("items") ? field.path("items") : field;
    }

    private static String step(String path, String name, JsonNode field) {
        return path + "." + name + (field.has("items") ? "[]" : "");
    }

    /** Markdown would take a placeholder for a tag. */
    private static String markdown(String plain) {
        return CODE.matcher(plain).replaceAll("`$0`");
    }
}
