package dev.plesio.server.core.replication;

import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A mirror's subscription to one zone. It lets deltas through in order, and after a gap asks for a snapshot. */
public final class DeltaSubscriber {
    private static final long RENEW_MS = 1_000;
    private static final long SNAPSHOT_RETRY_MS = 250;

    /** Local lists change with every turn that a player makes, so a zone is kept for a while after its last use. */
    private static final long LINGER_MS = 5_000;

    /** A zone answers each renewal, so one that has said nothing for this long has been out of reach. */
    private static final long LOST_MS = 2 * RENEW_MS;

    private final Consumer<ToZone> toZone;
    private final long node;
    private final int loop;
    private final Counters counters;
    private final List<ToReplica.Snapshot> snapshot = new ArrayList<>();

    private int users;
    private long unusedSinceMs;
    private long askMs;
    private long inStepMs;
    private boolean inStep;
    private long incarnation;
    private long sequence;
    private int nextPart;

    public DeltaSubscriber(Consumer<ToZone> toZone, long node, int loop, Counters counters) {
        this.toZone = toZone;
        this.node = node;
        this.loop = loop;
        this.counters = counters;
    }

    public void retain(long nowMs) {
        users++;
        askIfDue(nowMs);
    }

    public void release(long nowMs) {
        users--;
        unusedSinceMs = nowMs;
    }

    /** Keeps the subscription up, or ends it and returns false. */
    public boolean maintain(long nowMs) {
        if (users == 0 && nowMs - unusedSinceMs >= LINGER_MS) {
            toZone.accept(new ToZone.Unsubscribe(node, loop));
            return false;
        }
        askIfDue(nowMs);
        return true;
    }

    /** Takes note of a delta or a beat, and returns whether it is the next delta. */
    public boolean advance(ToReplica message, long nowMs) {
        boolean sameZone = message.incarnation() == incarnation;
        if (inStep && sameZone && message.sequence() <= sequence + 1) {
            inStepMs = nowMs;
        }
        if (!inStep || (sameZone && message.sequence() <= sequence)) {
            return false;
        }
        if (sameZone && message instanceof ToReplica.Delta && message.sequence() == sequence + 1) {
            sequence++;
            return true;
        }
        counters.count(Counters.Event.MISSED_DELTAS);
        inStep = false;
        ask(nowMs);
        return false;
    }

    /** Whether what was last heard of the zone is too old to say where its entities are. */
    public boolean wasLost(long nowMs) {
        return nowMs - inStepMs > LOST_MS;
    }

    /** Collects a snapshot's parts, and returns the whole once it is complete. */
    public Optional<List<ToReplica.Snapshot>> collect(ToReplica.Snapshot part, long nowMs) {
        if (inStep) {
            return Optional.empty();
        }
        if (part.part() == 0) {
            snapshot.clear();
            incarnation = part.incarnation();
            sequence = part.sequence();
        } else if (part.part() != nextPart || part.incarnation() != incarnation || part.sequence() != sequence) {
            return Optional.empty();
        }
        snapshot.add(part);
        nextPart = part.part() + 1;
        if (nextPart < part.parts()) {
            return Optional.empty();
        }
        inStep = true;
        inStepMs = nowMs;
        askMs = nowMs + RENEW_MS;
        List<ToReplica.Snapshot> whole = List.copyOf(snapshot);
        snapshot.clear();
        return Optional.of(whole);
    }

    private void askIfDue(long nowMs) {
        if (nowMs >= askMs) {
            ask(nowMs);
        }
    }

    private void ask(long nowMs) {
        toZone.accept(new ToZone.Subscribe(node, loop, !inStep));
        askMs = nowMs + (inStep ? RENEW_MS : SNAPSHOT_RETRY_MS);
    }
}
