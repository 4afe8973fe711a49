package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.api.Defaults;
import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.e2e.bench.Table;
import dev.queueworkers.e2e.harness.AppliedSet;
import dev.queueworkers.e2e.harness.Disruptions;
import dev.queueworkers.e2e.harness.InstalledOperator;
import dev.queueworkers.e2e.harness.Manifest;
import dev.queueworkers.e2e.harness.Queue;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;

/**
 * The installed operator.
 *
 * @param pollSeconds null for the default cadence
 */
record Ours(int slotsPerPod, Integer pollSeconds) implements Contender {

    @Override
    public String name() {
        return Table.OURS;
    }

    @Override
    public ResourceDefinitionContext kind() {
        return ResourceDefinitionContext.fromResourceType(QueueWorkerSet.class);
    }

    @Override
    public Pod operator() {
        return InstalledOperator.leader();
    }

    @Override
    public List<Manifest> prepare(Stage stage, Workload workload, Manifest application) {
        int pods = Math.ceilDiv(workload.budget(), slotsPerPod);
        return List.of(application
                .with("metadata: {name: %s}".formatted(workload.name()))
                .withSpec("{concurrency: %d, queues: %s, scaling: %s, worker: {slotsPerPod: %s, minPods: %d}}"
                        .formatted(
                                workload.budget(),
                                workload.queueNames().stream()
                                        .map(queue -> "{name: " + queue + "}")
                                        .toList(),
                                pollSeconds == null ? null : "{pollIntervalSeconds: " + pollSeconds + "}",
                                Math.min(workload.budget(), slotsPerPod),
                                workload.warm() ? pods : 0)));
    }

    @Override
    public Queue queue(Stage stage, Workload workload, int index) {
        return set(stage, workload).queue(workload.queueNames().get(index));
    }

    @Override
    public String deploymentName(Workload workload) {
        return workload.name() + "-" + Defaults.POOL;
    }

    @Override
    public void rollOut(Stage stage, Workload workload) {
        Disruptions.rollOut(set(stage, workload));
    }

    private static AppliedSet set(Stage stage, Workload workload) {
        return new AppliedSet(stage.namespace().name(), workload.name());
    }
}
