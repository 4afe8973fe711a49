package dev.queueworkers.e2e.bench.fleet;

import static org.awaitility.Awaitility.await;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.bench.Samples;
import dev.queueworkers.e2e.bench.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What the operator costs as the number of idle sets grows. */
@Command(name = "sets", description = "The operator's cost with many idle sets of three queues. Needs Linux.")
public final class SetsBench implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    @Option(names = "--counts", split = ",", description = "Numbers of sets")
    List<Integer> counts = List.of(100, 1000, 3000);

    @Option(names = "--poll", description = "Seconds between two reads of a queue's depth")
    int pollSeconds = 1;

    @Option(names = "--round-trip", description = "Milliseconds that SQS takes to answer")
    int roundTripMillis = 10;

    @Option(names = "--sets-per-account", description = "An AWS account's tag limit admits four new sets a second")
    int setsPerAccount = 300;

    @Option(names = "--settle", description = "Seconds from all being ready to the measurement")
    int settleSeconds = 40;

    @Option(names = "--seconds", description = "Length of the measurement")
    int seconds = 60;

    @Option(names = "--memory-limit", description = "The container limit that the JVM sizes its heap by")
    String memoryLimit = "512m";

    @Option(names = "--operator", description = "The folder with jvm.options and target/operator.jar")
    Path module = Path.of("../operator");

    @Option(names = "--jvm-option", description = "One more option for the operator's JVM, as for a profile")
    List<String> jvmOptions = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> options = Stream.concat(Stream.of("-XX:MaxRAM=" + memoryLimit), jvmOptions.stream())
                .toList();
        for (int count : counts) {
            var table = new Table("%d idle sets, polled every %d s at a %d ms round trip"
                    .formatted(count, pollSeconds, roundTripMillis));
            try (var aws = new IdleAws(Duration.ofMillis(roundTripMillis));
                    var sets = new IdleSets(count, setsPerAccount);
                    var operator = new OperatorProcess(module, options, sets.url(), aws.url(), sets.tenants())) {
                BiConsumer<String, Double> total = (name, value) -> table.add(Figure.lower(name), Table.OURS, value);
                BiConsumer<String, Double> perSet =
                        total.andThen((name, value) -> total.accept(name + ", for each set", value / count));
                waitFor(sets::haveALeader, operator);
                long start = System.nanoTime();
                sets.create(pollSeconds);
                waitFor(sets::areReady, operator);
                perSet.accept("Seconds until all are ready", secondsSince(start));
                Thread.sleep(Duration.ofSeconds(settleSeconds));
                perSet.accept("Kubernetes writes", (double) sets.operatorWrites());
                measureIdle(aws, sets, operator, total, perSet);
            }
            table.print();
        }
        return 0;
    }

    private void measureIdle(
            IdleAws aws,
            IdleSets sets,
            OperatorProcess operator,
            BiConsumer<String, Double> total,
            BiConsumer<String, Double> perSet)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        double cpuBefore = operator.cpuSeconds();
        long requestsBefore = aws.requests();
        long writesBefore = sets.operatorWrites();
        aws.takeMostOpen();
        List<Double> resident = new ArrayList<>();
        while (secondsSince(start) < seconds) {
            Thread.sleep(Duration.ofSeconds(1));
            resident.add(operator.residentMib());
        }
        double minutes = secondsSince(start) / 60;
        double cpu = operator.cpuSeconds() - cpuBefore;
        long requests = aws.requests() - requestsBefore;
        perSet.accept("Resident MiB", Samples.median(resident));
        total.accept("Peak resident MiB", operator.peakResidentMib());
        perSet.accept("CPU seconds a minute", cpu / minutes);
        perSet.accept("SQS requests a minute", requests / minutes);
        total.accept("CPU microseconds a request", 1e6 * cpu / Math.max(1, requests));
        total.accept("Most SQS requests at once", (double) aws.takeMostOpen());
        total.accept("Kubernetes writes while idle", (double) (sets.operatorWrites() - writesBefore));
    }

    private static void waitFor(Callable<Boolean> condition, OperatorProcess operator) {
        await().atMost(PATIENCE).failFast(operator::requireAlive).until(condition);
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
