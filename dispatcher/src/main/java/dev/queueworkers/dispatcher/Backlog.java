package dev.queueworkers.dispatcher;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A {@link Batcher}'s unfinished entries: which go in the next batch, and when. Its batcher's lock guards it. */
final class Backlog<T, R> {
    private final BatchSettings settings;
    private final Deque<Pending<T, R>> ready = new ArrayDeque<>();

    /** Has a key for each group with an entry that is ready or in a call. */
    private final Map<String, Deque<Pending<T, R>>> behindTheirGroup = new HashMap<>();

    private final Set<Pending<T, R>> unfinished = new LinkedHashSet<>();
    private long added;
    private long hurriedUpTo;
    private long readyBytes;
    private long unfinishedBytes;

    Backlog(BatchSettings settings) {
        this.settings = settings;
    }

    boolean hasRoomFor(Pending<T, R> entry) {
        return unfinished.size() < settings.maxEntries() && unfinishedBytes + entry.bytes <= settings.maxBytes();
    }

    void add(Pending<T, R> entry) {
        entry.number = ++added;
        unfinished.add(entry);
        unfinishedBytes += entry.bytes;
        Deque<Pending<T, R>> behind = entry.group == null ? null : behindTheirGroup.get(entry.group);
        if (behind != null) {
            behind.add(entry);
            return;
        }
        if (entry.group != null) {
            behindTheirGroup.put(entry.group, new ArrayDeque<>());
        }
        makeReady(entry);
    }

    /** Ends the linger of all entries so far, and returns the last one's number. */
    long hurry() {
        hurriedUpTo = added;
        return added;
    }

    boolean isFinishedUpTo(long number) {
        return unfinished.isEmpty() || unfinished.iterator().next().number > number;
    }

    boolean hasReady() {
        return !ready.isEmpty();
    }

    /** Zero or less if the next batch should leave now. Some entry must be ready. */
    long nanosUntilDue(long now) {
        Pending<T, R> oldest = ready.getFirst();
        boolean full = ready.size() >= settings.size() || readyBytes >= Batcher.MAX_BYTES;
        if (full || oldest.number <= hurriedUpTo || ready.getLast().number <= hurriedUpTo) {
            return 0;
        }
        return settings.linger().toNanos() - (now - oldest.addedAt);
    }

    List<Pending<T, R>> takeBatch() {
        List<Pending<T, R>> batch = new ArrayList<>();
        int bytes = 0;
        while (batch.size() < settings.size() && hasReady() && bytes + ready.getFirst().bytes <= Batcher.MAX_BYTES) {
            bytes += ready.getFirst().bytes;
            batch.add(ready.removeFirst());
        }
        readyBytes -= bytes;
        return batch;
    }

    /** Takes all that no call has taken. They count as unfinished until they are forgotten. */
    List<Pending<T, R>> takeWaiting() {
        List<Pending<T, R>> waiting = new ArrayList<>(ready);
        for (Deque<Pending<T, R>> behind : behindTheirGroup.values()) {
            waiting.addAll(behind);
            behind.clear();
        }
        ready.forEach(entry -> behindTheirGroup.remove(entry.group));
        ready.clear();
        readyBytes = 0;
        return waiting;
    }

    /** Takes those that wait behind an entry of a call. They count as unfinished until they are forgotten. */
    List<Pending<T, R>> takeBehind(Pending<T, R> entry) {
        return entry.group == null ? List.of() : List.copyOf(behindTheirGroup.replace(entry.group, new ArrayDeque<>()));
    }

    /** Forgets an entry of a call, and lets the next of its group go. */
    void finish(Pending<T, R> entry) {
        forget(entry);
        Deque<Pending<T, R>> behind = behindTheirGroup.get(entry.group);
        if (behind != null && !behind.isEmpty()) {
            makeReady(behind.removeFirst());
        } else {
            behindTheirGroup.remove(entry.group);
        }
    }

    void forget(Pending<T, R> entry) {
        unfinished.remove(entry);
        unfinishedBytes -= entry.bytes;
    }

    private void makeReady(Pending<T, R> entry) {
        ready.add(entry);
        readyBytes += entry.bytes;
    }
}
