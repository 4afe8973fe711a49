package dev.queueworkers.worker.engine;

import static java.util.Objects.requireNonNull;

import dev.queueworkers.protocol.RuntimeConfig;
import dev.queueworkers.worker.job.Job;
import dev.queueworkers.worker.job.Message;
import dev.queueworkers.worker.job.Outcome;
import dev.queueworkers.worker.job.Retries;
import dev.queueworkers.worker.job.Settlement;
import dev.queueworkers.worker.job.Settlements;
import java.util.LinkedHashMap;
import java.util.Map;

/** Takes each message through its life: waiting, running, kept hidden meanwhile, and settled. */
final class Leases {
    private static final long HAND_BACK_AFTER = 2 * Nanos.SECOND;

    /** How long a message may wait when handing it back would spend an attempt. */
    private static final long COSTLY_HAND_BACK_AFTER = 300 * Nanos.SECOND;

    /** How long such a message waits out a pause: nearly as long as SQS lets it stay hidden. */
    private static final long PAUSED_HAND_BACK_AFTER = (Settlements.MAX_HIDDEN_SECONDS - 600) * Nanos.SECOND;

    /** How long past its timeout an application that stops its own jobs may take to do so. */
    private static final long STOPPING = 5 * Nanos.SECOND;

    private static final long EXTEND_AHEAD = 7 * Nanos.SECOND;
    private static final int MIN_EXTENSION_SECONDS = 60;
    private static final int SUSPECT_WAIT_SECONDS = 5;

    /** How long before the pod is killed an overdue job's attempt is stored, since nobody can do so afterwards. */
    private static final long GIVE_UP_AHEAD = 8 * Nanos.SECOND;

    private final Agenda agenda;
    private final boolean applicationStopsJobs;
    private final Map<Long, Lease> all = new LinkedHashMap<>();
    private long bytes;
    private int settling;
    private long settlingBytes;
    private int overdue;
    private boolean suspectRunning;

    Leases(Agenda agenda, boolean applicationStopsJobs) {
        this.applicationStopsJobs = applicationStopsJobs;
        this.agenda = agenda;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    int overdue() {
        return overdue;
    }

    long bytes() {
        return bytes;
    }

    /** Whether so much is waiting for SQS that no more should be received. */
    boolean isBackedUp() {
        return settling >= 1000 || settlingBytes >= 8 << 20;
    }

    void receive(Lane lane, Message message, long now) {
        Job job = Job.of(agenda.nextId(), lane.queue, message);
        Lease lease = new Lease(job, lane, now);
        all.put(job.id(), lease);
        bytes += job.bytes();
        lane.leases++;
        lane.messageBytes = Math.max(job.bytes(), lane.messageBytes - lane.messageBytes / 32);
        hiddenFor(lease, lane.visibilitySeconds(), now);
        if (job.progress().dueSeconds() > now / Nanos.SECOND) {
            lease.phase = Lease.Phase.OVER;
            settle(lease, lease.settlements(now).hop());
        } else {
            lane.buffer.add(lease);
            agenda.wake(handBackAt(lease));
        }
    }

    /** Starts the lane's next job, or hands it back if it may not run here now. Returns whether it started. */
    boolean startNext(Lane lane, long now) {
        Lease lease = lane.buffer.removeFirst();
        if (Retries.isSuspect(lease.job)) {
            if (suspectRunning) {
                handBack(lease, SUSPECT_WAIT_SECONDS, now);
                return false;
            }
            suspectRunning = true;
        }
        lease.phase = Lease.Phase.RUNNING;
        lease.startedAt = now;
        lane.started(now);
        agenda.add(new Command.Start(lease.job, lease.deadline() + (applicationStopsJobs ? STOPPING : 0)));
        agenda.wake(lease.deadline());
        return true;
    }

    /** Returns the job, which has this long from now. */
    Job retime(long job, long seconds, long now) {
        Job running = get(job).job;
        agenda.add(new Command.MoveDeadline(running, now + seconds * Nanos.SECOND + STOPPING));
        return running;
    }

    void handBackAll(Lane lane, long now) {
        lane.buffer.addAll(lane.parked);
        lane.parked.clear();
        while (!lane.buffer.isEmpty()) {
            handBack(lane.buffer.removeFirst(), 0, now);
        }
    }

    void ended(long job, Outcome outcome, long now) {
        Lease lease = get(job);
        Lane lane = lease.lane;
        lane.usage.stop(now - lease.startedAt, now);
        lane.unservedSince = now;
        suspectRunning &= !Retries.isSuspect(lease.job);
        boolean wasOverdue = lease.overdue;
        overdue -= wasOverdue ? 1 : 0;
        lease.overdue = false;
        lease.phase = Lease.Phase.OVER;
        if (lease.settlement != null) {
            forgetIfDone(lease);
        } else if (outcome instanceof Outcome.Refused) {
            lease.phase = Lease.Phase.WAITING;
            lane.buffer.addFirst(lease);
            agenda.wake(Math.max(now, handBackAt(lease)));
        } else {
            conclude(lease, wasOverdue && outcome instanceof Outcome.Crashed ? timedOut(lease) : outcome, 0, now);
        }
    }

    void extended(long job, boolean succeeded, long now) {
        Lease lease = get(job);
        lease.extending = false;
        if (lease.settlement != null) {
            agenda.add(new Command.Settle(lease.job, lease.settlement));
            return;
        }
        if (!succeeded) {
            lease.extendAt = now + Nanos.SECOND;
        }
        agenda.wake(Math.max(now, lease.extendAt));
    }

    void settled(long job) {
        Lease lease = get(job);
        lease.settled = true;
        settling--;
        settlingBytes -= lease.job.bytes();
        forgetIfDone(lease);
    }

    /** @param killAt when the pod will be killed, if it is draining */
    void sweep(long killAt, long now) {
        for (Lease lease : all.values()) {
            if (lease.phase == Lease.Phase.WAITING && agenda.due(handBackAt(lease), now)) {
                lease.lane.buffer.remove(lease);
                lease.lane.parked.remove(lease);
                handBack(lease, 0, now);
            }
            if (!applicationStopsJobs
                    && lease.phase == Lease.Phase.RUNNING
                    && !lease.overdue
                    && agenda.due(lease.deadline(), now)) {
                lease.overdue = true;
                overdue++;
                agenda.add(new Command.MarkOverdue(lease.job));
            }
            if (lease.overdue
                    && lease.settlement == null
                    && killAt != Engine.NEVER
                    && agenda.due(killAt - GIVE_UP_AHEAD, now)) {
                long untilDead = Math.max(0, killAt - now) / Nanos.SECOND + RuntimeConfig.VISIBILITY_MARGIN_SECONDS;
                conclude(lease, timedOut(lease), untilDead, now);
            }
            if (lease.settlement == null && !lease.extending && agenda.due(lease.extendAt, now)) {
                extend(lease, now);
            }
        }
    }

    private void extend(Lease lease, long now) {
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

    private void hiddenFor(Lease lease, int seconds, long now) {
        lease.extendAt = now + seconds * Nanos.SECOND - EXTEND_AHEAD;
        agenda.wake(lease.extendAt);
    }

    private void conclude(Lease lease, Outcome outcome, long minWaitSeconds, long now) {
        Job job = lease.job;
        Outcome verdict = outcome instanceof Outcome.Crashed crash ? Retries.afterCrash(job, crash.error()) : outcome;
        lease.lane.usage.measure(now - lease.startedAt);
        lease.lane.count(verdict);
        agenda.add(new Command.Log(job, now - lease.startedAt, verdict));
        settle(
                lease,
                switch (verdict) {
                    case Outcome.Done _ -> new Settlement.Delete();
                    case Outcome.Retry retry ->
                        lease.settlements(now)
                                .retry(
                                        Math.max(minWaitSeconds, retry.afterSeconds()),
                                        retry.crashed() || outcome instanceof Outcome.Crashed);
                    case Outcome.Failed failed ->
                        lease.settlements(now).fail(failed, Math.max(minWaitSeconds, Retries.backoffSeconds(job)));
                    case Outcome.Crashed _, Outcome.Refused _ ->
                        throw new IllegalStateException("no verdict: " + verdict);
                });
    }

    private void handBack(Lease lease, int waitSeconds, long now) {
        lease.phase = Lease.Phase.OVER;
        settle(lease, lease.settlements(now).handBack(waitSeconds));
    }

    private void settle(Lease lease, Settlement settlement) {
        lease.settlement = settlement;
        settling++;
        settlingBytes += lease.job.bytes();
        if (!lease.extending) {
            agenda.add(new Command.Settle(lease.job, settlement));
        }
    }

    private void forgetIfDone(Lease lease) {
        if (lease.settled && lease.phase == Lease.Phase.OVER) {
            all.remove(lease.job.id());
            bytes -= lease.job.bytes();
            lease.lane.leases -= lease.parked ? 0 : 1;
        }
    }

    private Lease get(long job) {
        return requireNonNull(all.get(job), "no such job");
    }

    private static long handBackAt(Lease lease) {
        boolean costly = lease.lane.strict || (!lease.job.carriesProgress() && lease.job.attempt() > 1);
        if (!costly) {
            return lease.receivedAt + HAND_BACK_AFTER;
        }
        long latest = lease.receivedAt + PAUSED_HAND_BACK_AFTER;
        return lease.lane.paused
                ? latest
                : Math.min(latest, Math.max(lease.receivedAt, lease.lane.resumedAt) + COSTLY_HAND_BACK_AFTER);
    }

    private static Outcome timedOut(Lease lease) {
        return new Outcome.Crashed("timed out after " + lease.job.queue().timeoutSeconds() + " s");
    }
}
