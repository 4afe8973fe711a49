package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.harness.Job;
import dev.queueworkers.e2e.harness.Occupancy;
import dev.queueworkers.e2e.harness.Queue;
import dev.queueworkers.e2e.harness.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "burst", description = "A backlog arrives on one of three queues, with no pods running")
public final class Burst extends Scenario {
    private static final Figure LOST = Figure.lower("Seconds lost beyond the ideal");
    private static final Figure FIRST = Figure.lower("Seconds to the first job");
    private static final Figure PEAK = Figure.lower("Most jobs at once");

    @Option(names = "--jobs")
    int count = 720;

    @Option(names = "--job-millis")
    int millis = 1000;

    @Option(names = "--budget")
    int budget = 24;

    public Burst() {
        runs = 3;
    }

    @Override
    String title() {
        return "Burst: %d jobs of %d ms, budget %d".formatted(count, millis, budget);
    }

    @Override
    List<Peer> peers() {
        return List.of(new Peer(Keda.TUNED, Map.of(LOST, 13.0)), new Peer(Keda.ALL_AT_ONCE, Map.of(LOST, 6.7)));
    }

    @Override
    List<Consumer<Stage>> acts() {
        return List.of(this::measure);
    }

    private void measure(Stage stage) {
        var workload = new Workload("burst", 3, budget, false);
        stage.start(workload);
        Queue queue = stage.queue(workload, 0);
        List<Job> jobs = Job.many("burst", count, Duration.ofMillis(millis));
        // So that a run does not always meet the depth poll at the same point.
        Pause.of(Duration.ofMillis(new Random().nextInt(1000)));

        Instant sent = Instant.now();
        queue.send(jobs, Job::forLaravel);
        List<Run> done = stage.awaitRuns(queue, jobs);

        report(stage, LOST, seconds(sent, lastEnd(done)) - Math.ceilDiv(count, budget) * millis / 1000.0);
        report(stage, FIRST, seconds(sent, done.getFirst().start()));
        report(stage, PEAK, new Occupancy(done).peak());
    }
}
