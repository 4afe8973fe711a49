package dev.queueworkers.operator.control;

import static java.util.Objects.requireNonNullElse;

import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.api.SetStatus;
import dev.queueworkers.dispatcher.QueueUrl;
import dev.queueworkers.operator.metrics.SetMetrics;
import dev.queueworkers.operator.model.Plan;
import dev.queueworkers.operator.model.Problem;
import dev.queueworkers.operator.model.Reason;
import dev.queueworkers.operator.model.Tenant;
import dev.queueworkers.operator.monitor.Monitor;
import dev.queueworkers.operator.queues.Provisioner;
import dev.queueworkers.operator.queues.QueueApi;
import dev.queueworkers.operator.status.Notice;
import dev.queueworkers.operator.status.Snapshot;
import dev.queueworkers.operator.status.Statuses;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one set. Its monitor looks and wakes the reconciler when a write is due; the reconciler looks again and writes.
 * The lock covers the looking alone, so a slow API server never holds up the probes.
 */
final class SetController implements AutoCloseable {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    /** A new set is usually provisioned by then, which saves writing a status that says it is not. */
    private static final Duration PROVISIONING_GRACE = Duration.ofSeconds(3);

    /** The same for a set that was created with many others, when the API server has least time for that write. */
    private static final Duration GRACE_IN_A_CROWD = Duration.ofSeconds(90);

    /** A set at rest is still decided now and then: no signal tells it that an older set's budget has changed. */
    private static final Duration LONGEST_REST = Duration.ofSeconds(15);

    private static final int UNPROCESSABLE = 422;

    private final ResourceID id;
    private final Services services;
    private final Cluster cluster;
    private final Monitor monitor;
    private final PodCensus census;
    private final SetObserver observer;
    private final ChildWriter children;
    private final StatusWriter status;
    private final SetMetrics metrics;
    private final Tenant tenant;
    private final Provisioner provisioner;
    private QueueWorkerSet set;
    private Plan plan;
    private Instant specSeenAt;

    private Instant retryAt = Instant.EPOCH;
    private @Nullable Problem failure;
    private @Nullable Problem overCeiling;

    /** The last look, if it left nothing to write and nothing to wait for. */
    private @Nullable Snapshot atRest;

    SetController(QueueWorkerSet set, Services services) {
        this.id = ResourceID.fromResource(set);
        this.services = services;
        this.set = set;
        tenant = services.settings().tenants().of(set.getMetadata().getNamespace());
        plan = Planner.plan(set, tenant);
        specSeenAt = services.clock().instant();
        SetStatus written = requireNonNullElse(set.getStatus(), Statuses.EMPTY);
        cluster = services.cluster();
        monitor = new Monitor(set.getMetadata().getNamespace() + "/" + id.getName(), services.clock(), this::watch);
        census = new PodCensus(id, services);
        status = new StatusWriter(cluster, services.clock(), written, monitor::signal);
        metrics = new SetMetrics(
                services.meters(), plan.namespace(), plan.name(), () -> Statuses.isReady(status.written()));
        QueueApi api = services.queues().apply(tenant).telling(metrics::requested);
        provisioner = new Provisioner(api, services.settings().ownerOf(plan));
        Plan settled = Statuses.wasReadyAt(set.getMetadata().getGeneration(), written) ? plan : null;
        observer = new SetObserver(id, services, census, api, provisioner, written, settled, monitor::signal);
        children = new ChildWriter(services, cluster);
    }

    synchronized boolean runs(QueueWorkerSet other) {
        return set.getMetadata().getUid().equals(other.getMetadata().getUid());
    }

    void childChanged() {
        monitor.signal();
    }

    void reconcile(QueueWorkerSet latest) {
        accept(latest);
        monitor.start();
        Problem problem = null;
        try {
            census.lookUp(unaccountedPods(), services.clock().instant());
            Fanout.runAll(writes());
        } catch (Cluster.NameTaken e) {
            problem = new Problem(Reason.NameTaken, String.valueOf(e.getMessage()));
        } catch (KubernetesClientException e) {
            String message = String.valueOf(
                    e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage());
            problem = new Problem(e.getCode() == UNPROCESSABLE ? Reason.InvalidSpec : Reason.KubernetesError, message);
        }
        report(problem);
        monitor.signal();
    }

    /** Takes the next step in deleting the queues of a set that is going, and returns whether they are gone. */
    boolean tearDown(QueueWorkerSet latest) {
        close();
        Caches caches = services.caches();
        Optional<Problem> waitingFor = Teardown.advance(
                cluster,
                caches.deploymentsOf(id).values(),
                caches.podsOf(id),
                () -> provisioner.deleteAll(Planner.plan(latest, tenant)));
        waitingFor.ifPresent(problem -> status.writeIfDue(
                latest,
                Statuses.halted(
                        problem,
                        latest.getMetadata().getGeneration(),
                        status.written(),
                        services.clock().instant())));
        return waitingFor.isEmpty();
    }

    /** The set is gone, or going. Kubernetes removes its children, and its queues stay. */
    void retainQueues() {
        close();
        synchronized (this) {
            List<String> queues = status.written().queues().stream()
                    .flatMap(queue -> Stream.ofNullable(queue.url()))
                    .map(url -> QueueUrl.parse(url).name())
                    .toList();
            if (!queues.isEmpty()) {
                cluster.record(set, Notice.retained(queues), services.clock().instant());
            }
        }
    }

    @Override
    public void close() {
        monitor.close();
        metrics.close();
    }

    private SetObserver.Look look() {
        Ceiling.Limited limited =
                Ceiling.apply(plan, set, tenant, () -> services.setsIn().apply(plan.namespace()));
        overCeiling = limited.problem();
        return observer.look(limited.plan(), metrics);
    }

    private synchronized Instant watch(boolean signalled) {
        Instant now = services.clock().instant();
        if (!signalled && atRest != null && now.isBefore(atRest.now().plus(LONGEST_REST))) {
            return observer.probe(atRest, now);
        }
        atRest = null;
        SetObserver.Look look = look();
        Snapshot snapshot = look.snapshot();
        Optional<SetStatus> next = statusOf(snapshot);
        boolean due = failure != null
                || !children.writes(set, look).isEmpty()
                || next.filter(status::isDue).isPresent()
                || !census.unaccounted(snapshot.seen().ledger(), snapshot.now()).isEmpty();
        if (due && !snapshot.now().isBefore(retryAt)) {
            services.wake().accept(id);
        }
        if (!due && snapshot.isAtRest() && next.equals(Optional.of(status.written()))) {
            atRest = snapshot;
        }
        return observer.probe(snapshot, snapshot.now());
    }

    private synchronized void accept(QueueWorkerSet latest) {
        Plan next = Planner.plan(latest, tenant);
        if (!next.equals(plan)
                || !latest.getMetadata()
                        .getGeneration()
                        .equals(set.getMetadata().getGeneration())) {
            plan = next;
            atRest = null;
            specSeenAt = services.clock().instant();
            observer.specChanged();
        }
        set = latest;
    }

    private synchronized Map<String, String> unaccountedPods() {
        return census.unaccounted(observer.ledger(), services.clock().instant());
    }

    private synchronized List<Runnable> writes() {
        return children.writes(set, look());
    }

    private synchronized void report(@Nullable Problem problem) {
        failure = problem;
        retryAt = problem == null ? Instant.EPOCH : services.clock().instant().plus(RETRY_AFTER);
        statusOf(look().snapshot()).ifPresent(next -> status.writeIfDue(set, next));
    }

    private Optional<SetStatus> statusOf(Snapshot snapshot) {
        boolean newInACrowd = observer.stoodInLine()
                && failure == null
                && status.written().conditions().isEmpty();
        Instant patientUntil = specSeenAt.plus(newInACrowd ? GRACE_IN_A_CROWD : PROVISIONING_GRACE);
        if (snapshot.now().isBefore(patientUntil) && !(snapshot.isComplete() && observer.allDepthsAnswered())) {
            return Optional.empty();
        }
        List<Problem> ofSet = Stream.concat(Stream.ofNullable(failure), Stream.ofNullable(overCeiling))
                .toList();
        return Optional.of(Statuses.of(
                snapshot,
                services.settings(),
                observer.outcomes(),
                ofSet,
                set.getMetadata().getGeneration(),
                status.written()));
    }
}
