package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.harness.Job;
import dev.queueworkers.e2e.harness.Queue;
import dev.queueworkers.e2e.harness.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "small-jobs",
        description = "A backlog of empty jobs on warm workers: on one queue, then on the last of three")
public final class SmallJobs extends Scenario {
    private static final Figure RATE = Figure.higher("Jobs a second, one queue");
    private static final Figure REQUESTS = Figure.lower("SQS requests a job");
    private static final Figure MEMORY = Figure.lower("Workers' memory, PSS MiB");
    private static final Figure RATE_OF_THREE = Figure.higher("Jobs a second, last of three queues");

    @Option(names = "--jobs")
    int count = 4000;

    @Option(names = "--slots")
    int slots = 8;

    @Option(names = "--backlogs", description = "Sent one after another to the same workers")
    int backlogs = 3;

    @Override
    String title() {
        return "Small jobs: %d empty jobs, %d warm slots".formatted(count, slots);
    }

    @Override
    List<Peer> peers() {
        return List.of(new Peer(Keda.TUNED, Map.of(RATE, 270.0, REQUESTS, 2.0, MEMORY, 327.0, RATE_OF_THREE, 137.0)));
    }

    @Override
    List<Consumer<Stage>> acts() {
        return List.of(this::oneQueue, this::threeQueues);
    }

    private void oneQueue(Stage stage) {
        var one = new Workload("one", 1, slots, true);
        stage.start(one);
        for (int backlog = 0; backlog < backlogs; backlog++) {
            int before = stage.requests();
            report(stage, RATE, jobsASecond(stage, one, backlog));
            report(stage, REQUESTS, (stage.requests() - before) / (double) count);
        }
        report(stage, MEMORY, Usage.of(stage, stage.workers()).pssMiB());
    }

    private void threeQueues(Stage stage) {
        var three = new Workload("three", 3, slots, true);
        stage.start(three);
        for (int backlog = 0; backlog < backlogs; backlog++) {
            report(stage, RATE_OF_THREE, jobsASecond(stage, three, backlog));
        }
    }

    /** The proxy keeps the workers waiting until the whole backlog is there, or the sender would set the pace. */
    private double jobsASecond(Stage stage, Workload workload, int backlog) {
        Queue queue = stage.queue(workload, workload.queues() - 1);
        List<Job> jobs = Job.many("small" + backlog, count, Duration.ZERO);
        stage.proxy().holdDuring(() -> queue.send(jobs, Job::forLaravel));
        List<Run> done = stage.awaitRuns(queue, jobs);
        return count / seconds(done.getFirst().start(), lastEnd(done));
    }
}
