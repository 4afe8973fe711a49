package dev.queueworkers.operator.control;

import static java.util.Objects.requireNonNull;

import dev.queueworkers.api.ChildNames;
import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.operator.model.Plan;
import dev.queueworkers.operator.model.PoolPlan;
import dev.queueworkers.operator.model.Worker;
import dev.queueworkers.operator.scaling.Decision;
import dev.queueworkers.operator.status.Notice;
import dev.queueworkers.operator.status.Snapshot;
import dev.queueworkers.operator.workers.LedgerConfigMap;
import dev.queueworkers.operator.workers.QueuesConfigMap;
import dev.queueworkers.operator.workers.WorkerDeployments;
import dev.queueworkers.operator.workers.WorkerPods;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Turns a decision into the writes that carry it out, and into none when the cluster already agrees. */
final class ChildWriter {
    private final Services services;
    private final Cluster cluster;

    /** By pool. A generation that we did not write is someone's edit, which applying again undoes. */
    private final Map<String, Long> appliedGenerations = new ConcurrentHashMap<>();

    private final Map<String, String> digests = new HashMap<>();
    private List<Object> digested = List.of();

    ChildWriter(Services services, Cluster cluster) {
        this.services = services;
        this.cluster = cluster;
    }

    /** Each may fail without making the others unsafe. */
    List<Runnable> writes(QueueWorkerSet set, SetObserver.Look look) {
        Snapshot snapshot = look.snapshot();
        Decision decision = snapshot.decision();
        List<Runnable> writes = new ArrayList<>();
        // Until a new queue has been tried, applying would roll the pods without it, and then again with it.
        if (snapshot.provisioned().covers(snapshot.plan())) {
            addDeployments(writes, set, look);
            addQueuesConfigMap(writes, set, snapshot);
        }
        if (!decision.ledger().equals(snapshot.seen().ledger())
                || !decision.updates().isEmpty()
                || !decision.replace().isEmpty()) {
            writes.addFirst(() -> chargeThenGrant(set, look));
        }
        return writes;
    }

    private void chargeThenGrant(QueueWorkerSet set, SetObserver.Look look) {
        Decision decision = look.snapshot().decision();
        if (!decision.ledger().equals(look.snapshot().seen().ledger())) {
            // It throws unless the charges are stored, and then no grant is written.
            cluster.storeLedger(LedgerConfigMap.of(set, decision.ledger(), look.storedLedger()));
        }
        Map<String, Pod> pods = look.pods().stream()
                .collect(Collectors.toMap(pod -> pod.getMetadata().getUid(), pod -> pod));
        List<Runnable> podWrites = new ArrayList<>();
        for (Decision.PodUpdate update : decision.updates()) {
            Pod pod = requireNonNull(pods.get(update.worker().uid()));
            podWrites.add(() -> cluster.patchPod(pod, WorkerPods.patch(pod, update.grant(), update.shielded())));
        }
        for (Worker worker : decision.replace()) {
            podWrites.add(() -> {
                cluster.delete(requireNonNull(pods.get(worker.uid())));
                cluster.record(set, Notice.replaced(worker), look.snapshot().now());
            });
        }
        Fanout.runAll(podWrites);
    }

    private void addDeployments(List<Runnable> writes, QueueWorkerSet set, SetObserver.Look look) {
        Snapshot snapshot = look.snapshot();
        Plan usable = snapshot.seen().plan();
        var deployments =
                new WorkerDeployments(set, usable, snapshot.provisioned().urls(), services.settings());
        List<Object> inputs = List.of(
                set.getMetadata().getGeneration(),
                usable,
                snapshot.provisioned().urls());
        if (!inputs.equals(digested)) {
            digests.clear();
            usable.pools().forEach(pool -> digests.put(pool.name(), WorkerDeployments.digest(deployments.of(pool, 0))));
            digested = inputs;
        }
        for (PoolPlan pool : usable.pools()) {
            int replicas =
                    requireNonNull(snapshot.decision().pools().get(pool.name())).replicas();
            int before = snapshot.seen().replicas().getOrDefault(pool.name(), 0);
            Deployment cached = look.deployments().get(pool.name());
            if (cached == null || replicas != before || isStale(pool.name(), cached)) {
                writes.add(() -> {
                    Deployment applied = cluster.apply(deployments.of(pool, replicas), cached);
                    appliedGenerations.put(pool.name(), applied.getMetadata().getGeneration());
                    if (replicas != before) {
                        cluster.record(set, Notice.scaled(pool.name(), before, replicas), snapshot.now());
                    }
                });
            }
        }
        look.deployments().forEach((pool, deployment) -> {
            if (usable.pool(pool).isEmpty() && !deployment.isMarkedForDeletion()) {
                writes.add(() -> cluster.delete(deployment));
            }
        });
    }

    private boolean isStale(String pool, Deployment cached) {
        Long generation = cached.getMetadata().getGeneration();
        return !Objects.equals(digests.get(pool), WorkerDeployments.digest(cached))
                || !generation.equals(appliedGenerations.computeIfAbsent(pool, _ -> generation));
    }

    private void addQueuesConfigMap(List<Runnable> writes, QueueWorkerSet set, Snapshot snapshot) {
        Map<String, String> variables = QueuesConfigMap.data(
                set, snapshot.seen().plan(), snapshot.provisioned().urls(), services.settings());
        ConfigMap cached = services.caches()
                .configMap(
                        ResourceID.fromResource(set),
                        ChildNames.queues(snapshot.plan().name()));
        boolean current = cached != null
                && cached.hasOwnerReferenceFor(set)
                && cached.getData().entrySet().containsAll(variables.entrySet());
        if (!variables.isEmpty() && !current) {
            writes.add(() -> cluster.apply(QueuesConfigMap.of(set, variables), cached != null));
        }
    }
}
