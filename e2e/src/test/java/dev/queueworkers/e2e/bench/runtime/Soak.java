package dev.queueworkers.e2e.bench.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.queueworkers.e2e.bench.SqsStub;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "soak", description = "The runtime's memory over time, at a steady rate of jobs. Needs no cluster.")
public final class Soak implements Callable<Integer> {
    private static final int LINES = 10;

    @Mixin
    private Load load = new Load();

    @Mixin
    private LocalRuntime ours = new LocalRuntime();

    @Option(names = "--minutes")
    private double minutes = 30;

    @Option(names = "--rate", description = "Jobs a second on each queue that is not idle")
    private int rate = 200;

    @Option(names = "--fail-one-in", description = "These jobs fail once, and are retried")
    private int failOneIn = 50;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> bodies = IntStream.range(0, failOneIn * load.jobMillis.size())
                .mapToObj(i -> load.body(load.jobMillis.get(i % load.jobMillis.size()), i % failOneIn == 0))
                .toList();
        long seconds = Math.max(LINES, Math.round(60 * minutes));
        try (SqsStub sqs = load.startSqs();
                Worker worker = ours.start(load, sqs)) {
            System.out.printf("Soak: %s%n%n| Minute | Jobs done | Resident, MiB | Peak, MiB |%n|-|-|-|-|%n", load);
            Instant start = Instant.now();
            for (long second = 1; second <= seconds; second++) {
                load.fill(sqs, rate, bodies);
                Thread.sleep(Duration.between(Instant.now(), start.plusSeconds(second)));
                if (second % (seconds / LINES) == 0) {
                    System.out.printf(
                            "| %.1f | %,d | %.1f | %.1f |%n",
                            second / 60.0,
                            worker.record().done(),
                            Worker.residentMebibytes(worker.consumer()),
                            Worker.peakMebibytes(worker.consumer()));
                }
            }
            long sent = seconds * rate * (load.queues - load.idleQueues);
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() ->
                            assertThat(worker.record().done()).as("jobs done").isEqualTo(sent));
            System.out.printf(
                    "%nAll %,d jobs succeeded once, after %,d retries.%n",
                    sent, sqs.counts().sent());
        }
        return 0;
    }
}
