package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.bench.Samples;
import dev.queueworkers.e2e.harness.Job;
import dev.queueworkers.e2e.harness.Queue;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "trickle", description = "One warm slot on three queues: a job every 1 to 4 s, and then none")
public final class Trickle extends Scenario {
    private static final Figure PICKUP = Figure.lower("Pickup p95, ms");
    private static final Figure IDLE = Figure.lower("Requests in the first idle minute");
    private static final Figure LONG_IDLE = Figure.lower("Requests a minute, once long idle");
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Option(names = "--jobs")
    int count = 40;

    @Option(
            names = "--long-idle",
            description = "Seconds without work before the last count, for ours alone; 0 to skip it")
    int longIdle = 630;

    @Override
    String title() {
        return "Trickle: %d jobs, one warm slot".formatted(count);
    }

    @Override
    List<Peer> peers() {
        return List.of(
                new Peer(Keda.TUNED, Map.of(PICKUP, 137.0, IDLE, 1506.0, LONG_IDLE, 1506.0)),
                new Peer(Keda.NO_SLEEP, Map.of(PICKUP, 47.0, IDLE, 5020.0, LONG_IDLE, 5020.0)));
    }

    @Override
    List<Consumer<Stage>> acts() {
        return List.of(this::measure);
    }

    private void measure(Stage stage) {
        var workload = new Workload("trickle", 3, 1, true);
        stage.start(workload);
        report(stage, PICKUP, Samples.p95(pickups(stage, workload)));
        int requests = requestsInAMinute(stage);
        report(stage, IDLE, requests);
        if (longIdle > 0) {
            // The peer's polling never changes.
            if (stage.contender() instanceof Ours) {
                Pause.of(Duration.ofSeconds(longIdle).minus(MINUTE));
                requests = requestsInAMinute(stage);
            }
            report(stage, LONG_IDLE, requests);
        }
    }

    /** From just before the send to the job's start, so this machine's clock and the node's must agree. */
    private List<Double> pickups(Stage stage, Workload workload) {
        List<Queue> queues = IntStream.range(0, workload.queues())
                .mapToObj(index -> stage.queue(workload, index))
                .toList();
        var random = new Random(1);
        List<Job> jobs = Job.many("trickle", count, Duration.ZERO);
        Map<String, Instant> sent = new HashMap<>();
        for (Job job : jobs) {
            String body = job.forLaravel();
            sent.put(job.id(), Instant.now());
            queues.get(random.nextInt(queues.size())).send(body);
            Pause.of(Duration.ofMillis(random.nextInt(1000, 4000)));
        }
        return stage.awaitRuns(queues.getFirst(), jobs).stream()
                .map(run -> 1000 * seconds(sent.get(run.id()), run.start()))
                .toList();
    }

    private static int requestsInAMinute(Stage stage) {
        int before = stage.requests();
        Pause.of(MINUTE);
        return stage.requests() - before;
    }
}
