package dev.queueworkers.operator.metrics;

import dev.queueworkers.dispatcher.QueueNames;
import dev.queueworkers.operator.model.Depth;
import dev.queueworkers.operator.model.Plan;
import dev.queueworkers.operator.model.PoolPlan;
import dev.queueworkers.operator.model.QueuePlan;
import dev.queueworkers.operator.scaling.Decision;
import dev.queueworkers.operator.status.Outcomes;
import dev.queueworkers.operator.status.Snapshot;
import dev.queueworkers.protocol.Measures;
import dev.queueworkers.protocol.Report;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One set's meters. Gauges read the latest snapshot when scraped, and all go when the set does. */
public final class SetMetrics implements AutoCloseable {
    private static final String PREFIX = "queueworkers.";

    /** A report cannot make the operator count for ever, or invent labels. */
    private static final long MOST_JOBS_A_REPORT = 1_000_000;

    private static final Set<String> RUNTIME_ACTIONS =
            Set.of("ReceiveMessage", "SendMessageBatch", "DeleteMessageBatch", "ChangeMessageVisibilityBatch");

    private final MeterRegistry registry;
    private final Tags tags;
    private final Set<Meter> meters = new HashSet<>();
    private final Map<List<String>, Counter> requests = new HashMap<>();
    private final BooleanSupplier ready;
    private List<String> shape = List.of();
    private Map<String, String> queueBySqsName = Map.of();
    private volatile @Nullable Snapshot latest;
    private boolean closed;

    public SetMetrics(MeterRegistry registry, String namespace, String name, BooleanSupplier ready) {
        this.registry = registry;
        this.tags = Tags.of("namespace", namespace, "set", name);
        this.ready = ready;
    }

    public synchronized void show(Snapshot snapshot) {
        Snapshot before = latest;
        latest = snapshot;
        Plan plan = snapshot.plan();
        if (closed || (before != null && before.plan().equals(plan))) {
            return;
        }
        queueBySqsName = new HashMap<>();
        for (QueuePlan queue : plan.queues()) {
            queueBySqsName.put(queue.source().sqsName(), queue.name());
            queueBySqsName.put(QueueNames.deadLetterName(queue.name(), plan.suffix()), queue.name());
        }
        List<String> names = Stream.concat(
                        plan.queues().stream().map(queue -> "queue " + queue.name()),
                        plan.pools().stream().map(PoolPlan::name))
                .toList();
        if (!names.equals(shape)) {
            shape = names;
            removeAll();
            addGauges(plan);
        }
    }

    /** The operator made a call. */
    public synchronized void requested(String action, String sqsName) {
        countRequests(queueBySqsName.getOrDefault(sqsName, ""), "operator", action, 1);
    }

    /** Adds what a runtime has done between two of its reports. */
    public synchronized void reported(@Nullable Report before, Report now) {
        for (Report.Queue queue : now.queues()) {
            if (closed || !queueBySqsName.containsValue(queue.name())) {
                continue;
            }
            Optional<Report.Queue> earlier = Optional.ofNullable(before).flatMap(report -> report.queue(queue.name()));
            Map<String, ToLongFunction<Report.Queue>> outcomes = Map.of(
                    "succeeded",
                    Report.Queue::succeeded,
                    "retried",
                    Report.Queue::retried,
                    "failed",
                    Report.Queue::failed);
            outcomes.forEach((outcome, total) -> counter("jobs", Tags.of("queue", queue.name(), "outcome", outcome))
                    .increment((double) Outcomes.increase(total, queue, earlier)));
            Measures was = before == null ? Measures.NONE : before.measures().getOrDefault(queue.name(), Measures.NONE);
            Measures is = now.measures().getOrDefault(queue.name(), Measures.NONE);
            addTimes("job.wait", queue.name(), was.waits(), is.waits());
            addTimes("job.run", queue.name(), was.runs(), is.runs());
            for (String action : RUNTIME_ACTIONS) {
                countRequests(
                        queue.name(),
                        "runtime",
                        action,
                        Outcomes.increase(
                                measures -> measures.requests().getOrDefault(action, 0L), is, Optional.of(was)));
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        removeAll();
    }

    private void addGauges(Plan plan) {
        gauge("budget.slots", Tags.empty(), set -> set.plan().concurrency());
        gauge("set.ready", Tags.empty(), _ -> ready.getAsBoolean() ? 1 : 0);
        for (QueuePlan queue : plan.queues()) {
            String name = queue.name();
            Tags of = Tags.of("queue", name);
            gauge(
                    "queue.messages",
                    of.and("state", "waiting"),
                    set -> known(set.seen().depths().get(name), Depth::waiting));
            gauge(
                    "queue.messages",
                    of.and("state", "delayed"),
                    set -> known(set.seen().depths().get(name), Depth::delayed));
            gauge(
                    "queue.messages",
                    of.and("state", "dead_lettered"),
                    set -> known(set.deadLetters().get(name), Depth::total));
            gauge(
                    "queue.running",
                    of,
                    set -> known(
                            set.decision().demands().get(name),
                            demand -> demand.load().running()));
            gauge(
                    "queue.paused",
                    of,
                    set -> set.plan().queues().stream()
                                    .anyMatch(each -> each.name().equals(name)
                                            && each.share().paused())
                            ? 1
                            : 0);
            // From zero, so that a rate sees the first failure.
            counter("jobs", of.and("outcome", "failed"));
        }
        for (PoolPlan pool : plan.pools()) {
            Tags of = Tags.of("pool", pool.name());
            gauge(
                    "pool.slots",
                    of.and("state", "wanted"),
                    set -> known(set.decision().pools().get(pool.name()), Decision.Pool::wanted));
            gauge(
                    "pool.slots",
                    of.and("state", "granted"),
                    set -> known(set.decision().pools().get(pool.name()), Decision.Pool::granted));
            gauge("pool.pods", of, set -> set.seen().liveWorkersOf(pool.name()).size());
        }
    }

    /** An unknown depth is never zero. */
    private static <T> double known(@Nullable T value, ToDoubleFunction<T> part) {
        return value == null ? Double.NaN : part.applyAsDouble(value);
    }

    private void gauge(String name, Tags more, ToDoubleFunction<Snapshot> read) {
        meters.add(Gauge.builder(PREFIX + name, () -> known(latest, read))
                .tags(tags.and(more))
                .register(registry));
    }

    private Counter counter(String name, Tags more) {
        Counter counter = registry.counter(PREFIX + name, tags.and(more));
        meters.add(counter);
        return counter;
    }

    private void countRequests(String queue, String caller, String action, long count) {
        if (!closed && count > 0) {
            requests.computeIfAbsent(
                            List.of(queue, caller, action),
                            _ -> counter("sqs.requests", Tags.of("queue", queue, "caller", caller, "action", action)))
                    .increment((double) count);
        }
    }

    /** Each time is recorded as its bucket's mean, which keeps both the buckets and the sum exact. */
    private void addTimes(String name, String queue, Measures.Histogram was, Measures.Histogram is) {
        if (is.equals(was)) {
            return;
        }
        Timer timer = Timer.builder(PREFIX + name)
                .tags(tags.and("queue", queue))
                .serviceLevelObjectives(Measures.Histogram.BOUNDS.toArray(Duration[]::new))
                .register(registry);
        meters.add(timer);
        boolean restarted = IntStream.range(0, Measures.Histogram.BUCKETS)
                .anyMatch(bucket -> is.counts().get(bucket) < was.counts().get(bucket));
        Measures.Histogram base = restarted ? Measures.NONE.runs() : was;
        for (int bucket = 0; bucket < Measures.Histogram.BUCKETS; bucket++) {
            long count = is.counts().get(bucket) - base.counts().get(bucket);
            double seconds = is.sums().get(bucket) - base.sums().get(bucket);
            for (long i = 0; i < Math.min(count, MOST_JOBS_A_REPORT); i++) {
                timer.record((long) (1e9 * seconds / (double) count), TimeUnit.NANOSECONDS);
            }
        }
    }

    private void removeAll() {
        meters.forEach(registry::remove);
        meters.clear();
        requests.clear();
    }
}
