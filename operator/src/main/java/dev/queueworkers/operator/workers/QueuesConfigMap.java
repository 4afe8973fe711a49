package dev.queueworkers.operator.workers;

import static java.util.Objects.requireNonNull;

import dev.queueworkers.api.ChildNames;
import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.dispatcher.QueueDirectory;
import dev.queueworkers.operator.model.Plan;
import dev.queueworkers.operator.model.QueuePlan;
import dev.queueworkers.operator.model.QueueUrls;
import dev.queueworkers.operator.model.Settings;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code <name>-queues} ConfigMap, which producers load with {@code envFrom}. */
public final class QueuesConfigMap {
    private QueuesConfigMap() {}

    public static ConfigMap of(QueueWorkerSet set, Map<String, String> variables) {
        return new ConfigMapBuilder()
                .withMetadata(Children.metadata(
                                set, ChildNames.queues(set.getMetadata().getName()))
                        .build())
                .withData(variables)
                .build();
    }

    /** The {@link #variables}, and what the dispatcher needs besides for long delays and for queues given by URL. */
    public static Map<String, String> data(
            QueueWorkerSet set, Plan plan, Map<String, QueueUrls> urls, Settings settings) {
        Map<String, String> data = new TreeMap<>(variables(set, plan, urls, settings));
        if (!data.isEmpty()) {
            data.put(QueueDirectory.COUNTED_VARIABLE, String.join(",", counted(plan)));
            data.put(
                    QueueDirectory.URLS_VARIABLE,
                    byUrl(plan, urls).entrySet().stream()
                            .map(queue -> queue.getKey() + "=" + queue.getValue())
                            .sorted()
                            .collect(Collectors.joining(",")));
        }
        return data;
    }

    static List<String> counted(Plan plan) {
        return plan.queues().stream()
                .filter(queue -> !plan.direct() && !queue.source().strict())
                .map(QueuePlan::name)
                .sorted()
                .toList();
    }

    /** What producers and workers both need to find a queue by its friendly name. Empty until a queue exists. */
    static Map<String, String> variables(
            QueueWorkerSet set, Plan plan, Map<String, QueueUrls> urls, Settings settings) {
        return prefix(plan, urls)
                .map(prefix -> Map.of(
                        "QUEUE_CONNECTION",
                                RuntimeConfigs.connection(set.getSpec().worker()),
                        "SQS_PREFIX", prefix,
                        "SQS_QUEUE", byUrl(plan, urls).getOrDefault(plan.defaultQueue(), plan.defaultQueue()),
                        "SQS_SUFFIX", plan.suffix(),
                        "AWS_REGION", settings.region(),
                        "AWS_DEFAULT_REGION", settings.region()))
                .orElse(Map.of());
    }

    /** That of the operator's own account, unless every queue is given by URL. */
    static Optional<String> prefix(Plan plan, Map<String, QueueUrls> urls) {
        return plan.queues().stream()
                .sorted(Comparator.comparing(QueuesConfigMap::isGivenByUrl).thenComparing(QueuePlan::name))
                .flatMap(queue -> Stream.ofNullable(urls.get(queue.name())))
                .map(QueueUrls::prefix)
                .findFirst();
    }

    /** The URLs that the prefix and suffix do not give, by friendly name. */
    static Map<String, String> byUrl(Plan plan, Map<String, QueueUrls> urls) {
        return plan.queues().stream()
                .filter(queue -> isGivenByUrl(queue) && urls.containsKey(queue.name()))
                .collect(Collectors.toMap(
                        QueuePlan::name,
                        queue -> requireNonNull(urls.get(queue.name())).queue()));
    }

    private static boolean isGivenByUrl(QueuePlan queue) {
        return queue.source() instanceof QueuePlan.External external && external.account() != null;
    }
}
