package dev.queueworkers.operator.control;

import dev.queueworkers.operator.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The writes of a set's latest decision, on their way from its monitor to the reconciler. Not thread-safe. */
final class DueWrites {
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

    /** A watch that has fallen behind would otherwise bring the same refused write back as fast as it is answered. */
    private static final Duration AFTER_CONFLICT = Duration.ofMillis(250);

    private List<Runnable> waiting = List.of();
    private boolean underWay;
    private boolean justTried;
    private Instant retryAt = Instant.MIN;
    private @Nullable Problem failure;

    enum Progress {
        /** The cluster agrees with the decision. */
        DONE,
        /** Writes have just been made, and more are due. A set that never runs out of them still needs a status. */
        TRIED,
        /** A status now would call a spec ready that Kubernetes may yet refuse. */
        PENDING
    }

    /** Replaces what an earlier look left. A look taken during a write may not have seen it, and so is dropped. */
    Progress offer(Supplier<List<Runnable>> decided, Instant now) {
        if (underWay) {
            return Progress.PENDING;
        }
        List<Runnable> writes = decided.get();
        boolean tried = justTried;
        justTried = false;
        waiting = now.isBefore(retryAt) ? List.of() : writes;
        if (writes.isEmpty()) {
            failure = null;
            return Progress.DONE;
        }
        return tried ? Progress.TRIED : Progress.PENDING;
    }

    boolean areWaiting() {
        return !waiting.isEmpty();
    }

    /** Unless there are none, one of the three methods below must follow. */
    List<Runnable> take() {
        List<Runnable> taken = waiting;
        waiting = List.of();
        underWay = !taken.isEmpty();
        return taken;
    }

    void succeeded() {
        ended(null, Instant.MIN);
    }

    void conflicted(Instant now) {
        ended(failure, now.plus(AFTER_CONFLICT));
    }

    void failed(Problem problem, Instant now) {
        ended(problem, now.plus(AFTER_FAILURE));
    }

    /** What was decided or tried for the earlier spec says nothing of this one. */
    void specChanged() {
        waiting = List.of();
        justTried = false;
        retryAt = Instant.MIN;
    }

    /** The given time, or that of a retry that comes before it. */
    Instant nextLook(Instant planned, Instant now) {
        return retryAt.isAfter(now) && retryAt.isBefore(planned) ? retryAt : planned;
    }

    Optional<Problem> failure() {
        return Optional.ofNullable(failure);
    }

    private void ended(@Nullable Problem problem, Instant notBefore) {
        underWay = false;
        justTried = true;
        failure = problem;
        retryAt = notBefore;
    }
}
