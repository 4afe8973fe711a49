package dev.queueworkers.worker.pod;

import dev.queueworkers.worker.app.HttpApplication;
import dev.queueworkers.worker.engine.Command;
import dev.queueworkers.worker.job.Job;
import dev.queueworkers.worker.job.Outcome;
import dev.queueworkers.worker.job.Text;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A line for each attempt. One thread writes them, so that no job waits for the log or wakes a thread for it. */
final class JobLog {
    private static final Logger JOBS = LoggerFactory.getLogger("job");
    private static final long GATHER_MILLIS = 10;

    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

    void add(Command.Log attempt) {
        lines.add(line(attempt));
    }

    void keepWriting() throws InterruptedException {
        while (true) {
            JOBS.info(lines.take());
            flush();
            Thread.sleep(GATHER_MILLIS);
        }
    }

    synchronized void flush() {
        for (String line; (line = lines.poll()) != null; ) {
            JOBS.info(line);
        }
    }

    private static String line(Command.Log log) {
        String outcome = switch (log.outcome()) {
            case Outcome.Retry retry -> "retry wait=" + retry.afterSeconds() + "s error=" + loggable(retry.error());
            case Outcome.Failed failed -> "failed error=" + loggable(failed.error());
            default -> "done";
        };
        Job job = log.job();
        return "queue=" + job.queue().name() + " id=" + job.message().id() + " attempt=" + job.attempt() + " duration="
                + TimeUnit.NANOSECONDS.toMillis(log.runNanos()) + "ms outcome=" + outcome;
    }

    private static String loggable(String error) {
        return Text.printable(HttpApplication.withoutAnswer(error), 300);
    }
}
