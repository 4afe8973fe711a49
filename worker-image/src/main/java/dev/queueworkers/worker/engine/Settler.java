package dev.queueworkers.worker.engine;

import static java.util.Objects.requireNonNull;

import dev.queueworkers.worker.job.Settlement;
import java.util.ArrayDeque;
import java.util.Deque;

/** Tells SQS what becomes of each message, and keeps it hidden until SQS has taken that, however long it takes. */
final class Settler {
    private static final long EXTEND_AHEAD = 7 * Nanos.SECOND;
    private static final int MIN_EXTENSION_SECONDS = 60;

    /** A copy that is being sent takes several times its size in heap. */
    private static final long MAX_COPYING_BYTES = 2 << 20;

    private final Agenda agenda;
    private final Deque<Lease> waitingCopies = new ArrayDeque<>();
    private int unsettled;
    private long unsettledBytes;
    private long copyingBytes;

    Settler(Agenda agenda) {
        this.agenda = agenda;
    }

    /** Whether so much is waiting for SQS that no more should be received. */
    boolean isBackedUp() {
        return unsettled >= 1000 || unsettledBytes >= 8 << 20;
    }

    void hiddenFor(Lease lease, int seconds, long now) {
        lease.extendAt = now + seconds * Nanos.SECOND - EXTEND_AHEAD;
        agenda.wake(lease.extendAt);
    }

    void extendIfDue(Lease lease, long now) {
        if (lease.settled
                || lease.settlement instanceof Settlement.Hide
                || lease.extending
                || !agenda.due(lease.extendAt, now)) {
            return;
        }
        int wanted = Math.max(MIN_EXTENSION_SECONDS, lease.lane.visibilitySeconds());
        int seconds = lease.settlements(now).hide(wanted).seconds();
        if (seconds * Nanos.SECOND <= 2 * EXTEND_AHEAD) {
            lease.extendAt = Engine.NEVER; // SQS's 12 hours are up.
            return;
        }
        lease.extending = true;
        hiddenFor(lease, seconds, now);
        agenda.add(new Command.Extend(lease.job, seconds));
    }

    void extended(Lease lease, boolean succeeded, long now) {
        lease.extending = false;
        if (lease.settlement instanceof Settlement.Hide) {
            send(lease);
            return;
        }
        if (succeeded) {
            lease.refusedExtensions = 0;
        } else {
            lease.extendAt = now + (Nanos.SECOND << Math.min(lease.refusedExtensions++, 6));
        }
        agenda.wake(Math.max(now, lease.extendAt));
    }

    void settle(Lease lease, Settlement settlement, long now) {
        lease.lane.settling(now);
        lease.settlement = settlement;
        unsettled++;
        unsettledBytes += lease.job.bytes();
        if (settlement instanceof Settlement.Copy) {
            waitingCopies.add(lease);
            sendCopies();
        } else if (settlement instanceof Settlement.Delete || !lease.extending) {
            // A change of visibility waits for an extension, which could else land after it and undo it.
            send(lease);
        }
    }

    void settled(Lease lease, long now) {
        lease.lane.settled(now);
        lease.settled = true;
        unsettled--;
        unsettledBytes -= lease.job.bytes();
        if (lease.settlement instanceof Settlement.Copy) {
            copyingBytes -= lease.job.bytes();
            sendCopies();
        }
    }

    private void sendCopies() {
        while (!waitingCopies.isEmpty() && copyingBytes < MAX_COPYING_BYTES) {
            Lease lease = waitingCopies.removeFirst();
            copyingBytes += lease.job.bytes();
            send(lease);
        }
    }

    private void send(Lease lease) {
        agenda.add(new Command.Settle(lease.job, requireNonNull(lease.settlement)));
    }
}
