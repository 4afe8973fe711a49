package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.e2e.harness.Manifest;
import dev.queueworkers.e2e.harness.Queue;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;

/** A way to run and scale workers. */
interface Contender {
    String name();

    /** The kind of resource that has a Ready condition once a workload is looked after. */
    ResourceDefinitionContext kind();

    /** The pod that does the scaling. */
    Pod operator();

    /** Makes whatever must exist first, and returns the resources that a user would then apply. */
    List<Manifest> prepare(Stage stage, Workload workload, Manifest application);

    Queue queue(Stage stage, Workload workload, int index);

    String deploymentName(Workload workload);

    void rollOut(Stage stage, Workload workload);
}
