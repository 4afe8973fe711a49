package dev.queueworkers.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queueworkers.api.Defaults;
import dev.queueworkers.api.Limits;
import dev.queueworkers.api.Mode;
import dev.queueworkers.dispatcher.QueueUrl;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A ScaledObject and its Deployment as a set in Direct mode, which consumes the same queues and never changes them. */
final class KedaImport {
    private static final int DEFAULT_MAX_REPLICAS = 100;
    private static final Set<String> CARRIED =
            Set.of("scaleTargetRef", "triggers", "minReplicaCount", "maxReplicaCount", "cooldownPeriod");

    private KedaImport() {}

    static Imported of(List<JsonNode> documents) {
        List<JsonNode> objects = documents.stream()
                .flatMap(document ->
                        document.has("items") ? document.path("items").valueStream() : Stream.of(document))
                .toList();
        List<JsonNode> scalers = objects.stream()
                .filter(object -> object.path("kind").asText().equals("ScaledObject"))
                .toList();
        if (scalers.size() != 1) {
            throw new Failure("the file needs exactly one ScaledObject, and has " + scalers.size());
        }
        JsonNode scaler = scalers.getFirst().path("spec");
        String target = scaler.at("/scaleTargetRef/name").asText();
        JsonNode deployment = objects.stream()
                .filter(object -> object.path("kind").asText().equals("Deployment")
                        && object.at("/metadata/name").asText().equals(target))
                .findFirst()
                .orElseThrow(() ->
                        new Failure("the file lacks the Deployment \"" + target + "\" that the ScaledObject scales"));
        JsonNode template = deployment.at("/spec/template");
        if (!template.at("/spec/containers/0").isObject()) {
            throw new Failure("the Deployment has no containers");
        }

        Imported set = new Imported(target);
        Optional.ofNullable(deployment.at("/metadata/namespace").textValue())
                .ifPresent(namespace -> set.manifest.withObject("metadata").put("namespace", namespace));
        set.spec
                .put("suffix", "")
                .put(
                        "concurrency",
                        Imported.number(scaler, "maxReplicaCount", 1, Limits.CONCURRENCY)
                                .orElse(DEFAULT_MAX_REPLICAS));
        if (isPaused(scalers.getFirst().at("/metadata/annotations"))) {
            set.spec.put("paused", true);
            set.notes.add("the ScaledObject is paused, so the set is too, and runs no jobs until paused is removed");
        }
        scaler.path("triggers").forEach(trigger -> addQueue(set, trigger, template));
        if (!set.spec.has("queues")) {
            throw new Failure("the ScaledObject has no aws-sqs-queue trigger");
        }
        Imported.number(scaler, "cooldownPeriod", 0, 86_400)
                .ifPresent(seconds -> set.spec.putObject("scaling").put("scaleDownDelaySeconds", seconds));
        ObjectNode worker =
                set.spec.putObject("worker").put("mode", Mode.Direct.name()).put("slotsPerPod", 1);
        Imported.number(scaler, "minReplicaCount", 0, Limits.MIN_PODS).ifPresent(pods -> worker.put("minPods", pods));
        ObjectNode pod = template.deepCopy();
        if (pod.get("metadata") instanceof ObjectNode metadata) {
            metadata.retain("labels", "annotations");
        }
        worker.set("template", pod);
        set.noteUnused(scaler, key -> !CARRIED.contains(key), "these settings of the ScaledObject were left out");
        set.notes.add(
                "a pod is taken to run one job at once: if it runs more, multiply slotsPerPod and concurrency by that");
        set.notes.add("set timeout to the longest job, which a stopping pod is then given time for");
        set.notes.add("the operator reads depths with its own AWS rights, so no TriggerAuthentication is carried over");
        return set;
    }

    private static String nameIn(String url) {
        try {
            return QueueUrl.parse(url).name();
        } catch (IllegalArgumentException e) {
            throw new Failure("a trigger's queueURL is " + e.getMessage());
        }
    }

    private static boolean isPaused(JsonNode annotations) {
        return annotations.path("autoscaling.keda.sh/paused").asBoolean()
                || annotations.has("autoscaling.keda.sh/paused-replicas");
    }

    private static void addQueue(Imported set, JsonNode trigger, JsonNode template) {
        if (!trigger.path("type").asText().equals("aws-sqs-queue")) {
            set.notes.add("the " + trigger.path("type").asText() + " trigger was left out");
            return;
        }
        JsonNode settings = trigger.path("metadata");
        String variable = settings.path("queueURLFromEnv").asText();
        String address = settings.has("queueURL")
                ? settings.path("queueURL").asText()
                : template.at("/spec/containers")
                        .valueStream()
                        .flatMap(container -> container.path("env").valueStream())
                        .filter(each -> each.path("name").asText().equals(variable) && each.has("value"))
                        .map(each -> each.path("value").asText())
                        .findFirst()
                        .orElseThrow(
                                () -> new Failure("a trigger's queue URL is not in the file; give it as queueURL"));
        boolean byUrl = address.contains("/");
        String name = Imported.queueName(byUrl ? nameIn(address) : address);
        // One container polls them all.
        ObjectNode queue = set.addQueue(name).put("pool", Defaults.POOL);
        if (byUrl) {
            queue.put("url", address);
        } else {
            queue.put("managed", false);
        }
        set.noteUnused(
                settings,
                key -> !key.startsWith("queueURL") && !(byUrl && key.equals("awsRegion")),
                "these settings of the trigger for " + name + " were left out");
    }
}
