package dev.queueworkers.operator.monitor;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A set's own virtual thread, which looks at the set when something changed or a probe is due. */
public final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    /** Timers such as the scale-down delay run out with no event. */
    private static final Duration LONGEST_NAP = Duration.ofSeconds(1);

    /** After a look the monitor rests this many times as long, so a set of many chatty pods cannot hog a core. */
    private static final int REST_FACTOR = 4;

    private static final Duration LONGEST_REST = Duration.ofMillis(250);

    private final Semaphore changes = new Semaphore(0);
    private final Thread thread;

    public interface Look {
        /**
         * Returns when to look again at the latest.
         *
         * @param signalled false if only time has passed since the last look
         */
        Instant take(boolean signalled);
    }

    public Monitor(String name, InstantSource clock, Look look) {
        thread = Thread.ofVirtual().name(name).unstarted(() -> run(clock, look));
    }

    /** Does nothing the second time. */
    public void start() {
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    public void signal() {
        changes.release();
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run(InstantSource clock, Look look) {
        try {
            boolean signalled = true;
            while (true) {
                signalled |= changes.drainPermits() > 0;
                Instant start = clock.instant();
                Instant next = start.plus(LONGEST_NAP);
                try {
                    next = Collections.min(List.of(next, look.take(signalled)));
                } catch (RuntimeException e) {
                    LOG.error("Could not look at {}", thread.getName(), e);
                }
                Duration rest = Duration.between(start, clock.instant()).multipliedBy(REST_FACTOR);
                signalled = changes.tryAcquire(
                        Duration.between(clock.instant(), next).toNanos(), TimeUnit.NANOSECONDS);
                if (signalled) {
                    Thread.sleep(Collections.min(List.of(rest, LONGEST_REST)));
                }
            }
        } catch (InterruptedException _) {
            // Closed.
        }
    }
}
