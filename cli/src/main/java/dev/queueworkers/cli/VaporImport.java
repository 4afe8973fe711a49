package dev.queueworkers.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queueworkers.api.Defaults;
import dev.queueworkers.api.Limits;
import dev.queueworkers.api.Mode;
import dev.queueworkers.dispatcher.QueueNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Vapor environment's queues as a set in Laravel mode. Its plain timeout and concurrency are the web tier's. */
final class VaporImport {
    private static final int DEFAULT_CONCURRENCY = 1000;
    private static final int LAMBDA_MOST_MB = 10_240;
    private static final Set<String> CARRIED =
            Set.of("queues", "queue-timeout", "queue-concurrency", "queue-memory", "queue-tmp-storage");

    private VaporImport() {}

    static Imported of(JsonNode project, String environment, String image) {
        JsonNode environments = project.path("environments");
        if (!environments.has(environment)) {
            throw new Failure("the file has no environment named %s; it has: %s"
                    .formatted(
                            environment,
                            environments.propertyStream().map(Map.Entry::getKey).collect(Collectors.joining(", "))));
        }
        String name = project.path("name").asText("");
        if (name.isBlank()) {
            throw new Failure("the file has no project name");
        }
        JsonNode settings = environments.path(environment);
        if (!settings.isObject() && !settings.isNull()) {
            throw new Failure("the environment " + environment + " must be a map of settings");
        }
        Imported set = new Imported(name);
        int concurrency = Imported.number(settings, "queue-concurrency", 1, Limits.CONCURRENCY)
                .orElse(DEFAULT_CONCURRENCY);
        Map<String, OptionalInt> queues = queues(settings.path("queues"), name + "-" + environment);
        // Laravel never adds a suffix twice, so both the short and the full names go on working.
        String ending = "-" + environment;
        String suffix = queues.keySet().stream()
                        .allMatch(queue -> queue.matches(".+" + Pattern.quote(ending) + "(\\.fifo)?")
                                && QueueNames.sqsName(queue, ending).equals(queue))
                ? ending
                : "";
        UnaryOperator<String> friendly = queue -> queue.replaceFirst(Pattern.quote(suffix) + "(?=(\\.fifo)?$)", "");
        set.spec
                .put("suffix", suffix)
                .put(
                        "timeout",
                        Imported.number(settings, "queue-timeout", 1, Limits.TIMEOUT_SECONDS)
                                .orElse(Defaults.TIMEOUT_SECONDS))
                .put("concurrency", concurrency)
                .put("defaultQueue", friendly.apply(queues.keySet().iterator().next()));
        queues.forEach((queue, cap) -> {
            ObjectNode declared = set.addQueue(friendly.apply(queue));
            cap.ifPresent(most -> declared.put("maxConcurrency", most));
        });
        worker(set, settings, Math.min(concurrency, Defaults.SLOTS_PER_POD), image);
        set.noteUnused(
                settings,
                key -> key.startsWith("queue") && !CARRIED.contains(key),
                "these queue settings have no counterpart");
        set.noteUnused(settings, key -> !key.startsWith("queue"), "these are not queue settings, and were left out");
        set.notes.add(
                "variables, secrets and the IAM role are not in vapor.yml: add env, envFrom and a serviceAccountName. SQS_TRIES and SQS_DELAY become worker.tries and worker.backoffSeconds");
        set.notes.add(
                "the queues exist already: qws adopt makes them the set's. Vapor may delete them with its environment");
        return set;
    }

    /** The real names in order, each with its own cap. */
    private static Map<String, OptionalInt> queues(JsonNode declared, String standard) {
        Map<String, OptionalInt> queues = new LinkedHashMap<>();
        if (declared.isBoolean() && !declared.asBoolean()) {
            throw new Failure("the environment has queues: false, so there is nothing to import");
        }
        for (JsonNode entry : declared.isArray() ? declared : List.of(declared)) {
            if (entry.isObject()) {
                entry.fieldNames()
                        .forEachRemaining(name -> queues.put(
                                Imported.queueName(name), Imported.number(entry, name, 1, Limits.CONCURRENCY)));
            } else if (entry.isTextual() || entry.isNumber()) {
                queues.put(Imported.queueName(entry.asText()), OptionalInt.empty());
            } else if (declared.isArray()) {
                throw new Failure("each of queues is a name, or a name with its concurrency, and one is " + entry);
            }
        }
        return queues.isEmpty() ? Map.of(Imported.queueName(standard), OptionalInt.empty()) : queues;
    }

    /** Each job has a Lambda to itself, so a pod needs a Lambda's memory and scratch space for each slot. */
    private static void worker(Imported set, JsonNode settings, int slots, String image) {
        ObjectNode worker =
                set.spec.putObject("worker").put("mode", Mode.Laravel.name()).put("slotsPerPod", slots);
        ObjectNode container = worker.withObject("/template/spec")
                .putArray("containers")
                .addObject()
                .put("name", "app")
                .put("image", image);
        BiConsumer<String, Integer> reserve =
                (resource, megabytes) -> Stream.of("/resources/requests", "/resources/limits")
                        .forEach(kind -> container.withObject(kind).put(resource, slots * megabytes + "Mi"));
        Imported.number(settings, "queue-memory", 1, LAMBDA_MOST_MB)
                .ifPresentOrElse(
                        megabytes -> {
                            reserve.accept("memory", megabytes);
                            worker.putObject("laravel").put("memoryLimit", megabytes + "Mi");
                        },
                        () -> set.notes.add(
                                "there is no queue-memory: give the container the memory of " + slots + " jobs"));
        Imported.number(settings, "queue-tmp-storage", 1, LAMBDA_MOST_MB)
                .ifPresent(megabytes -> reserve.accept("ephemeral-storage", megabytes));
    }
}
