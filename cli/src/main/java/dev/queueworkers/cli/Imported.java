package dev.queueworkers.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queueworkers.api.Limits;
import dev.queueworkers.api.QueueWorkerSet;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** A manifest being built from another tool's settings, and what it could not carry over. */
final class Imported {
    final ObjectNode manifest = JsonNodeFactory.instance.objectNode();
    final ObjectNode spec;
    final List<String> notes = new ArrayList<>();

    Imported(String name) {
        String label = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        label = label.substring(0, Math.min(label.length(), Limits.SET_NAME_LENGTH))
                .replaceAll("^-|-$", "");
        if (label.isEmpty()) {
            throw new Failure("the name \"" + name + "\" has no letter or digit that a Kubernetes name may have");
        }
        manifest.put("apiVersion", HasMetadata.getApiVersion(QueueWorkerSet.class))
                .put("kind", HasMetadata.getKind(QueueWorkerSet.class));
        manifest.putObject("metadata").put("name", label);
        spec = manifest.putObject("spec");
    }

    /** The whole number under the key, quoted or not. */
    static OptionalInt number(JsonNode settings, String key, int least, int most) {
        JsonNode value = settings.path(key);
        if (value.isMissingNode() || value.isNull()) {
            return OptionalInt.empty();
        }
        String text = value.asText().strip();
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
            throw new Failure("%s must be a whole number from %d to %d, and is %s".formatted(key, least, most, value));
        }
        return OptionalInt.of(Integer.parseInt(text));
    }

    static String queueName(String name) {
        if (!name.matches("[\\w-]{1,80}(\\.fifo)?")) {
            throw new Failure("\"" + name + "\" is not the name of an SQS queue");
        }
        return name;
    }

    ObjectNode addQueue(String name) {
        ArrayNode queues = spec.withArray("queues");
        if (queues.valueStream().anyMatch(queue -> queue.path("name").asText().equals(name))) {
            throw new Failure("the queue " + name + " is there twice");
        }
        if (queues.size() == Limits.QUEUES) {
            throw new Failure("a set has at most " + Limits.QUEUES + " queues, and the file has more");
        }
        return queues.addObject().put("name", name);
    }

    void noteUnused(JsonNode settings, Predicate<String> unused, String what) {
        List<String> keys =
                settings.propertyStream().map(Map.Entry::getKey).filter(unused).toList();
        if (!keys.isEmpty()) {
            notes.add(what + ": " + String.join(", ", keys));
        }
    }
}
