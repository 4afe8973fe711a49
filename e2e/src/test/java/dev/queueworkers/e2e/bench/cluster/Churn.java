package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.harness.Disruptions;
import dev.queueworkers.e2e.harness.Job;
import dev.queueworkers.e2e.harness.Occupancy;
import dev.queueworkers.e2e.harness.Queue;
import dev.queueworkers.e2e.harness.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "churn", description = "A rollout and two evictions, under a backlog")
public final class Churn extends Scenario {
    private static final Figure PEAK = Figure.lower("Most jobs at once");
    private static final Figure USED = Figure.higher("Slot time used, %");

    @Option(names = "--job-millis")
    int millis = 15_000;

    @Option(names = "--budget")
    int budget = 8;

    @Override
    String title() {
        return "Churn: jobs of %d ms, budget %d".formatted(millis, budget);
    }

    @Override
    List<Peer> peers() {
        return List.of(new Peer(Keda.TUNED, Map.of(PEAK, 12.0, USED, 99.9)));
    }

    @Override
    List<Consumer<Stage>> acts() {
        return List.of(this::measure);
    }

    private void measure(Stage stage) {
        var workload = new Workload("churn", 1, budget, true);
        stage.start(workload);
        Queue queue = stage.queue(workload, 0);
        List<Job> jobs = Job.many("churn", Disruptions.CHURN_ROUNDS * budget, Duration.ofMillis(millis));

        queue.send(jobs, Job::forLaravel);
        Disruptions.churn(
                stage.log(), budget, stage::workers, () -> stage.contender().rollOut(stage, workload));
        List<Run> done = stage.awaitRuns(queue, jobs);

        var occupancy = new Occupancy(done);
        report(stage, PEAK, occupancy.peak());
        report(
                stage,
                USED,
                100
                        * occupancy.used(
                                budget,
                                done.get(budget - 1).start(),
                                done.getLast().start()));
    }
}
