package dev.queueworkers.e2e.bench.dispatch;

import dev.queueworkers.e2e.bench.Samples;
import dev.queueworkers.e2e.bench.SqsStub;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * One contender in a JVM of its own, which it warms and then takes through the loads. Each line that it prints is a
 * run: the load, messages a second, requests and CPU microseconds a message, the share of a core that the stub took, and a lone send's milliseconds.
 *
 * <p>Arguments: the contender, seconds of warm-up, seconds a run, runs, and the loads.
 */
public final class WarmProcess {
    private static final int LONE_SENDS = 5;

    /** Keeps each run's bodies apart from those of the others. */
    private static final long NUMBERS_A_RUN = 1_000_000_000;

    private WarmProcess() {}

    public static void main(String[] args) throws Exception {
        Contender contender = Contender.valueOf(args[0]);
        double warmUp = Double.parseDouble(args[1]);
        double seconds = Double.parseDouble(args[2]);
        for (String text : List.of(args).subList(4, args.length)) {
            Load load = Load.parse(text);
            if (!contender.canSend(load)) {
                continue;
            }
            try (SqsStub stub = new SqsStub(load.roundTripMillis())) {
                System.setProperty("aws.endpointUrlSqs", stub.endpoint().toString());
                try (Producer producer = contender.start(stub.url(""), load)) {
                    run(producer, load, stub, 0, Math.max(warmUp, seconds));
                    warmUp = 0;
                    for (int run = 1; run <= Integer.parseInt(args[3]); run++) {
                        String figures = run(producer, load, stub, run, seconds);
                        System.out.println(
                                text + " " + figures + " " + (load.fifo() ? Double.NaN : loneMillis(producer, load)));
                    }
                }
            }
        }
        System.exit(0);
    }

    private static String run(Producer producer, Load load, SqsStub stub, int run, double seconds) throws Exception {
        SqsStub.Counts before = stub.counts();
        LongAdder given = new LongAdder();
        Duration cpuBefore = cpu(ProcessHandle.current());
        ProcessHandle stubProcess = ProcessHandle.current()
                .children()
                .max(Comparator.comparing(child -> child.info().startInstant().orElse(Instant.MIN)))
                .orElseThrow();
        Duration stubBefore = cpu(stubProcess);
        long start = System.nanoTime();
        producer.sendWhile(run * NUMBERS_A_RUN, number -> {
            boolean more = System.nanoTime() - start < seconds * 1e9 && number % NUMBERS_A_RUN < load.mostIn(seconds);
            given.add(more ? 1 : 0);
            return more;
        });
        double elapsed = (System.nanoTime() - start) / 1e9;
        double cpuMicros = cpu(ProcessHandle.current()).minus(cpuBefore).toNanos() / 1e3;
        double stubShare = cpu(stubProcess).minus(stubBefore).toNanos() / 1e9 / elapsed;
        SqsStub.Counts after = stub.counts();
        long sent = after.sent() - before.sent();
        long distinct = after.distinctSent() - before.distinctSent();
        if (sent != given.sum() || distinct != sent) {
            throw new IllegalStateException("of %s messages, %d arrived, %d distinct".formatted(given, sent, distinct));
        }
        return sent / elapsed + " " + (double) (after.allRequests() - before.allRequests()) / sent + " "
                + cpuMicros / sent + " " + stubShare;
    }

    private static double loneMillis(Producer producer, Load load) throws Exception {
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < LONE_SENDS; i++) {
            long start = System.nanoTime();
            producer.sendOne(load.body(0));
            millis.add((System.nanoTime() - start) / 1e6);
        }
        return Samples.median(millis);
    }

    private static Duration cpu(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow();
    }
}
