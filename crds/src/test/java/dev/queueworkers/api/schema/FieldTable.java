package dev.queueworkers.api.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Markdown table of the fields of a JSON schema. */
final class FieldTable {
    private final StringBuilder text =
            new StringBuilder("| Field | Type | Default | Limits | Meaning |\n|-|-|-|-|-|\n");

    /** The field, its default and its meaning are Markdown. */
    void add(String field, JsonNode schema, String byDefault, String meaning) {
        text.append(row(field, type(schema), byDefault, limits(schema), meaning));
    }

    @Override
    public String toString() {
        return text.toString();
    }

    static String row(String... cells) {
        return Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    static String code(Object text) {
        return "`" + text + "`";
    }

    static String literal(JsonNode value) {
        return code(value.asText().isEmpty() ? value : value.asText());
    }

    static String type(JsonNode schema) {
        JsonNode type = schema.path("type");
        if (type.isArray()) {
            return type.valueStream().map(JsonNode::asText).collect(Collectors.joining(" or "));
        }
        if (schema.path("additionalProperties").has("type")) {
            return "map of " + type(schema.path("additionalProperties")) + "s";
        }
        return switch (type.asText()) {
            case "array" -> "list of " + type(schema.path("items")) + "s";
            case "" -> schema.has("enum") ? "string" : "any";
            default -> type.asText();
        };
    }

    private static String limits(JsonNode schema) {
        if (schema.isMissingNode()) {
            return "";
        }
        String each = limits(schema.path("items")) + limits(schema.path("additionalProperties"));
        return Stream.of(
                        schema.path("enum")
                                .valueStream()
                                .map(FieldTable::literal)
                                .collect(Collectors.joining(", ")),
                        range(schema, "imum", ""),
                        range(schema, "Length", " characters"),
                        range(schema, "Items", " items"),
                        range(schema, "Properties", " keys"),
                        schema.has("pattern") ? literal(schema.path("pattern")) : "",
                        each.isEmpty() ? "" : "each " + each)
                .filter(limit -> !limit.isEmpty())
                .collect(Collectors.joining("; "));
    }

    /** The bounds of a 32-bit integer are no news. */
    private static String range(JsonNode schema, String keyword, String unit) {
        long least = schema.path("min" + keyword).asLong(Integer.MIN_VALUE);
        long most = schema.path("max" + keyword).asLong(Integer.MAX_VALUE);
        if (most < Integer.MAX_VALUE) {
            return (least == Integer.MIN_VALUE ? "up" : least) + " to " + most + unit;
        }
        if (least == Integer.MIN_VALUE) {
            return "";
        }
        return least == 1 && !unit.isEmpty() ? "not empty" : least + " or more" + unit;
    }
}
