package dev.queueworkers.e2e.bench.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.bench.SqsStub;
import dev.queueworkers.e2e.bench.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "throughput",
        description = "HTTP mode beside sqs-consumer and Spring Cloud AWS, on a backlog. Needs no cluster.")
public final class Throughput implements Callable<Integer> {
    private static final Figure JOBS = Figure.higher("Jobs a second");
    private static final Figure MOST = Figure.lower("Most jobs at once");
    private static final Figure SLOT_TIME = Figure.higher("Slot time used, %");
    private static final Figure REQUESTS = Figure.lower("SQS requests a job");
    private static final Figure CPU = Figure.lower("CPU a job, microseconds");
    private static final Figure RUNTIME_CPU = Figure.lower("of which the runtime's");
    private static final Figure MEMORY = Figure.lower("Peak resident, MiB");
    private static final Figure RUNTIME_MEMORY = Figure.lower("of which the runtime's, MiB");

    @Mixin
    private Load load = new Load();

    @Mixin
    private LocalRuntime ours = new LocalRuntime();

    @Option(
            names = "--peers",
            split = ",",
            arity = "0..1",
            description = "Of ${COMPLETION-CANDIDATES}; none if left empty")
    private List<Peer> peers = List.of(Peer.values());

    @Option(
            names = "--peers-hold",
            split = ",",
            description = "Messages that a peer may have in hand; a column for each")
    private List<Integer> peersHold = List.of(320);

    @Option(names = "--warm-up-seconds")
    private double warmUpSeconds = 20;

    @Option(names = "--seconds", description = "The length of a run")
    private double seconds = 5;

    @Option(names = "--runs", description = "One after another, in the same processes")
    private int runs = 3;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var table = new Table("Throughput: " + load);
        try (SqsStub sqs = load.startSqs();
                Worker worker = ours.start(load, sqs)) {
            measure(table, Table.OURS, worker, sqs);
        }
        for (Peer peer : peers) {
            for (int held : peersHold) {
                try (SqsStub sqs = load.startSqs();
                        Worker worker = peer.start(load, sqs, held)) {
                    measure(table, peer.title + ", holding " + held, worker, sqs);
                }
            }
        }
        table.print();
        return 0;
    }

    private void measure(Table table, String name, Worker worker, SqsStub sqs) throws InterruptedException {
        load.fill(sqs);
        await(name + "'s first job")
                .atMost(Duration.ofMinutes(1))
                .until(() -> worker.record().most() > 0);
        Thread.sleep((long) (1000 * warmUpSeconds));
        for (int run = 0; run < runs; run++) {
            Reading before = new Reading(worker, sqs);
            Thread.sleep((long) (1000 * seconds));
            Reading after = new Reading(worker, sqs);
            assertThat(after.jobs.most()).as("%s's jobs at once", name).isLessThanOrEqualTo(load.slots);
            assertThat(after.jobs.done())
                    .as("jobs, of a backlog that must outlast the runs")
                    .isLessThan(load.backlog * (load.queues - load.idleQueues));
            double millis = after.jobs.atMillis() - before.jobs.atMillis();
            long jobs = after.jobs.done() - before.jobs.done();
            table.add(JOBS, name, 1000 * jobs / millis);
            if (load.jobMillis.stream().anyMatch(length -> length > 0)) {
                table.add(
                        SLOT_TIME,
                        name,
                        100 * (after.jobs.busyMillis() - before.jobs.busyMillis()) / (millis * load.slots));
            }
            if (jobs > 0) {
                table.add(REQUESTS, name, (double) (after.requests - before.requests) / jobs);
                table.add(CPU, name, (after.cpu - before.cpu) / jobs);
                if (name.equals(Table.OURS)) {
                    table.add(RUNTIME_CPU, name, (after.consumerCpu - before.consumerCpu) / jobs);
                }
            }
        }
        table.add(MOST, name, worker.record().most());
        table.add(
                MEMORY,
                name,
                worker.processes().mapToDouble(Worker::peakMebibytes).sum());
        if (name.equals(Table.OURS)) {
            table.add(RUNTIME_MEMORY, name, Worker.peakMebibytes(worker.consumer()));
        }
    }

    private record Reading(Worker.JobRecord jobs, long requests, double cpu, double consumerCpu) {
        Reading(Worker worker, SqsStub sqs) {
            this(
                    worker.record(),
                    sqs.counts().allRequests(),
                    worker.processes().mapToDouble(Worker::cpuMicros).sum(),
                    Worker.cpuMicros(worker.consumer()));
        }
    }
}
