package dev.queueworkers.worker.engine;

import dev.queueworkers.worker.job.Job;
import dev.queueworkers.worker.job.Settlement;
import dev.queueworkers.worker.job.Settlements;
import org.jspecify.annotations.Nullable;

/** A message in the runtime's hands, from its receive until it is settled and the application is done with it. */
final class Lease {
    enum Phase {
        WAITING,
        RUNNING,
        OVER
    }

    final Job job;
    final Lane lane;
    final long receivedAt;
    Phase phase = Phase.WAITING;
    long startedAt;
    boolean overdue;
    boolean parked;

    /** When the message next needs hiding for longer. */
    long extendAt;

    boolean extending;
    int refusedExtensions;

    @Nullable
    Settlement settlement;

    boolean settled;

    Lease(Job job, Lane lane, long receivedAt) {
        this.job = job;
        this.lane = lane;
        this.receivedAt = receivedAt;
    }

    long deadline() {
        return startedAt + job.queue().timeoutSeconds() * Nanos.SECOND;
    }

    Settlements settlements(long now) {
        return new Settlements(job, now / Nanos.SECOND, (now - receivedAt) / Nanos.SECOND);
    }
}
