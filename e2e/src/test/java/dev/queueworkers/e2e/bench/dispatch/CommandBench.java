package dev.queueworkers.e2e.bench.dispatch;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.bench.SqsStub;
import dev.queueworkers.e2e.bench.Table;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "qws-dispatch",
        description =
                "`qws dispatch` of a file, from start to exit, beside programs that make their messages in memory.")
public final class CommandBench implements Callable<Integer> {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+)");

    @Option(names = "--lines", split = ",", defaultValue = "1,100000,1000000")
    private List<Long> counts;

    @Option(names = "--bytes", defaultValue = "100", description = "Of a line.")
    private int bytes;

    @Option(names = "--round-trip", paramLabel = "MILLIS", defaultValue = "10")
    private int roundTrip;

    @Option(names = "--contenders", split = ",", defaultValue = "OURS,MANAGER,THREADS")
    private List<Contender> contenders;

    @Option(names = "--runs", defaultValue = "3")
    private int runs;

    private final Table table = new Table("qws dispatch");

    private record Cost(double seconds, double peakMebibytes) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        String written = bytes + "/1/" + roundTrip;
        Load load = Load.parse(written);
        for (long count : counts) {
            try (SqsStub stub = new SqsStub(roundTrip);
                    InstalledQws qws =
                            new InstalledQws(stub.url(""), load.queueNames().getFirst())) {
                Path file = write(qws.home.resolve("jobs.jsonl"), load, count);
                for (int run = 0; run < runs; run++) {
                    if (count == 1) {
                        table.add(
                                Figure.lower("`qws --help`: seconds"),
                                Table.OURS,
                                cost(qws.command("--help")).seconds());
                    }
                    for (Contender contender : contenders) {
                        ProcessBuilder process = contender == Contender.OURS
                                ? qws.command("dispatch", InstalledQws.SET, "-f", file.toString())
                                : Jvm.of(
                                        peerFlags(count),
                                        ColdProcess.class,
                                        List.of(contender, stub.url(""), written, count));
                        measure(contender, process, stub, count);
                    }
                }
            }
        }
        table.print();
        return 0;
    }

    private void measure(Contender contender, ProcessBuilder process, SqsStub stub, long count)
            throws IOException, InterruptedException {
        process.environment().putAll(stub.environment());
        SqsStub.Counts before = stub.counts();
        Cost cost = cost(process);
        SqsStub.Counts after = stub.counts();
        if (after.sent() - before.sent() != count || after.distinctSent() != count) {
            throw new IllegalStateException(contender + " was given " + count + ", and SQS has " + after);
        }
        String lines = "%,d of %,d B: ".formatted(count, bytes);
        table.add(Figure.lower(lines + "seconds"), contender.title, cost.seconds());
        table.add(Figure.lower(lines + "requests"), contender.title, (double)
                (after.allRequests() - before.allRequests()));
        table.add(Figure.lower(lines + "peak resident MiB"), contender.title, cost.peakMebibytes());
    }

    /** The same as qws picks for itself. */
    private List<String> peerFlags(long count) {
        return List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=" + (count * bytes > 50_000_000 ? 4 : 1), "-Xmx256m");
    }

    private static Path write(Path file, Load load, long count) throws IOException {
        try (BufferedWriter lines = Files.newBufferedWriter(file)) {
            for (long number = 0; number < count; number++) {
                lines.append(load.body(number)).append('\n');
            }
        }
        return file;
    }

    private static Cost cost(ProcessBuilder command) throws IOException, InterruptedException {
        Path output = Files.createTempFile("qws-bench", ".log");
        try {
            long start = System.nanoTime();
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            double peak = 0;
            while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, peakMebibytes(process));
            }
            if (process.exitValue() != 0) {
                throw new IllegalStateException(Files.readString(output));
            }
            return new Cost((System.nanoTime() - start) / 1e9, peak);
        } finally {
            Files.delete(output);
        }
    }

    /** Zero once the process has ended. */
    private static double peakMebibytes(Process process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) / 1024.0 : 0;
        } catch (IOException _) {
            return 0;
        }
    }
}
