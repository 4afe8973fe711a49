package dev.queueworkers.operator.workers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.queueworkers.api.ChildNames;
import dev.queueworkers.api.Labels;
import dev.queueworkers.api.Mode;
import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.api.WorkerSpec;
import dev.queueworkers.operator.model.Digest;
import dev.queueworkers.operator.model.Plan;
import dev.queueworkers.operator.model.PoolPlan;
import dev.queueworkers.operator.model.Problem;
import dev.queueworkers.operator.model.QueuePlan;
import dev.queueworkers.operator.model.QueueUrls;
import dev.queueworkers.operator.model.Reason;
import dev.queueworkers.operator.model.Settings;
import dev.queueworkers.protocol.PodContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDeployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the Deployment of each of a set's pools. */
public final class WorkerDeployments {
    /** A digest of everything but the replicas, which tells whether a cached Deployment is as declared. */
    private static final String DIGEST = "queueworkers.dev/digest";

    /** Time after the longest job for waiting out a long poll and flushing. */
    private static final int DRAIN_MARGIN_SECONDS = 30;

    private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

    private final QueueWorkerSet set;
    private final Plan plan;
    private final Map<String, QueueUrls> urls;
    private final Settings settings;

    /** @param plan with only the queues that have a URL */
    public WorkerDeployments(QueueWorkerSet set, Plan plan, Map<String, QueueUrls> urls, Settings settings) {
        this.set = set;
        this.plan = plan;
        this.urls = urls;
        this.settings = settings;
    }

    public Deployment of(PoolPlan pool, int replicas) {
        Map<String, String> selector = new TreeMap<>(Map.of(Labels.SET, plan.name(), Labels.POOL, pool.name()));
        Deployment deployment = new DeploymentBuilder()
                .withMetadata(Children.metadata(set, ChildNames.deployment(plan.name(), pool.name()))
                        .addToLabels(selector)
                        .build())
                .withNewSpec()
                .withRevisionHistoryLimit(2)
                .withNewSelector()
                .withMatchLabels(selector)
                .endSelector()
                .withNewStrategy()
                .withType("RollingUpdate")
                .withRollingUpdate(rollout())
                .endStrategy()
                .withTemplate(template(pool, selector))
                .endSpec()
                .build();
        deployment.getMetadata().setAnnotations(Map.of(DIGEST, Digest.of(SERIALIZATION.asJson(deployment), 16)));
        deployment.getSpec().setReplicas(replicas);
        return deployment;
    }

    public static @Nullable String digest(Deployment deployment) {
        return deployment.getMetadata().getAnnotations().get(DIGEST);
    }

    /** What is worth caching of a Deployment. */
    public static Deployment trim(Deployment deployment) {
        Deployment trimmed = new Deployment();
        trimmed.setMetadata(deployment.getMetadata().edit().withManagedFields().build());
        trimmed.setSpec(new DeploymentSpecBuilder()
                .withReplicas(deployment.getSpec().getReplicas())
                .build());
        trimmed.setStatus(deployment.getStatus());
        return trimmed;
    }

    /** Why the ReplicaSet cannot create pods, such as a quota or a Pod Security level. */
    public static Optional<Problem> problem(Deployment deployment) {
        return Stream.ofNullable(deployment.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition ->
                        "ReplicaFailure".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .map(condition -> new Problem(Reason.PodsRefused, requireNonNullElse(condition.getMessage(), "")))
                .findFirst();
    }

    /**
     * A pod with a runtime runs nothing until it has a grant, so a whole second crew may warm up beside the first. A
     * Direct pod cannot start until an old one has given up its slots, so waiting for it to be ready would deadlock.
     */
    private RollingUpdateDeployment rollout() {
        return plan.direct()
                ? new RollingUpdateDeployment(new IntOrString(0), new IntOrString("25%"))
                : new RollingUpdateDeployment(new IntOrString("100%"), new IntOrString(0));
    }

    private PodTemplateSpec template(PoolPlan pool, Map<String, String> selector) {
        WorkerSpec worker = set.getSpec().worker();
        List<QueuePlan> queues = plan.queuesInPodsOf(pool.name());
        int longest = queues.stream()
                .mapToInt(queue -> queue.jobs().timeoutSeconds())
                .max()
                .orElse(0);
        PodTemplateSpec template = PoolOverlay.apply(
                        worker.template(), set.getSpec().pool(pool.name()))
                .edit()
                .editMetadata()
                .addToLabels(selector)
                .addToAnnotations(PodContract.GRANT_ANNOTATION, "")
                .addToAnnotations(PodAnnotations.SLOTS, String.valueOf(pool.slotsPerPod()))
                .addToAnnotations(PodAnnotations.QUEUES, joined(queues, QueuePlan::name))
                .endMetadata()
                .build();
        PodSpec pod = template.getSpec();
        long declaredGrace = requireNonNullElse(pod.getTerminationGracePeriodSeconds(), 0L);
        int grace = Math.clamp(declaredGrace, longest + DRAIN_MARGIN_SECONDS, Integer.MAX_VALUE);
        pod.setTerminationGracePeriodSeconds((long) grace);

        Map<String, String> variables = new TreeMap<>(QueuesConfigMap.variables(set, plan, urls, settings));
        variables.put("QUEUE_NAMES", joined(queues, QueuePlan::name));
        variables.put(
                "QUEUE_URLS",
                joined(queues, queue -> requireNonNull(urls.get(queue.name())).queue()));
        variables.put("QUEUE_TIMEOUT", String.valueOf(longest));
        variables.put("QUEUE_SLOTS", String.valueOf(pool.slotsPerPod()));
        Container application = pod.getContainers().getFirst();
        application.setEnv(Variables.overlay(Variables.of(variables), application.getEnv()));

        if (plan.direct()) {
            pod.getSchedulingGates().add(new PodSchedulingGate(WorkerPods.GATE));
            return template;
        }
        RuntimeContainer.addTo(pod, worker.runtime(), RuntimeConfigs.of(worker, plan, pool, urls, grace), settings);
        if (worker.mode() == Mode.Laravel) {
            LaravelBridge.addTo(pod);
        }
        return template;
    }

    private static String joined(List<QueuePlan> queues, Function<QueuePlan, String> part) {
        return queues.stream().map(part).collect(Collectors.joining(","));
    }
}
