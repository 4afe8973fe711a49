package dev.queueworkers.e2e.bench.runtime;

import dev.queueworkers.e2e.bench.LoopbackServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A contender's processes.
 *
 * @param application runs the jobs and keeps their record
 * @param consumer talks to SQS; a peer's application does that itself
 */
record Worker(LoopbackServer application, ProcessHandle consumer) implements AutoCloseable {
    /** @param busyMillis the time that jobs have run, added up */
    record JobRecord(long done, int most, double busyMillis, double atMillis) {}

    JobRecord record() {
        if (!consumer.isAlive()) {
            throw new IllegalStateException("the consumer has died");
        }
        return application.get("/record", JobRecord.class);
    }

    Stream<ProcessHandle> processes() {
        return Stream.of(application.process(), consumer).distinct();
    }

    static double cpuMicros(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e3;
    }

    static double residentMebibytes(ProcessHandle process) {
        return mebibytes(process, "VmRSS:");
    }

    static double peakMebibytes(ProcessHandle process) {
        return mebibytes(process, "VmHWM:");
    }

    @Override
    public void close() {
        consumer.destroyForcibly();
        consumer.onExit().join();
        application.close();
    }

    private static double mebibytes(ProcessHandle process, String field) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
            String line =
                    lines.filter(text -> text.startsWith(field)).findFirst().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
