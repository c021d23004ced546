package dev.plesio.server.core.recovery;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the checkpoints of this node's actors to their holder: the next node that stays, in the order of the UIDs. If
 * the holder falls behind, an actor's changes are merged while they wait, so no backlog grows.
 */
final class OutgoingCheckpoints {

    private final long self;
    private final PeerStreams streams;

    /** Sends a message to any node, this one included. */
    private final BiConsumer<Long, CheckpointMessage> send;

    private final Set<OwnCheckpoint> all = new LinkedHashSet<>();
    private final Set<OwnCheckpoint> unsent = new LinkedHashSet<>();

    /** Those of {@link #unsent} that output waits for. They go first. */
    private final Set<OwnCheckpoint> urgent = new LinkedHashSet<>();

    private volatile @Nullable Long holder;

    /** Counts the changes of the holder, so that a former one's acknowledgement is not taken for the present one's. */
    private int term;

    OutgoingCheckpoints(long self, PeerStreams streams, BiConsumer<Long, CheckpointMessage> send) {
        this.self = self;
        this.streams = streams;
        this.send = send;
    }

    /** Any thread may call this. */
    boolean hasHolder() {
        return holder != null;
    }

    void chooseHolder(List<Long> staying) {
        Long former = holder;
        Long next = staying.stream()
                .min((one, other) -> Long.compareUnsigned(one - self, other - self))
                .orElse(null);
        if (Objects.equals(former, next)) {
            return;
        }
        holder = next;
        term++;
        for (OwnCheckpoint own : all) {
            if (own.sentInFull && former != null) {
                own.outdatedAt.add(former);
            }
            own.onHolderChanged();
            if (own.written) {
                unsent.add(own);
            }
            if (own.blocked) {
                urgent.add(own);
            }
            if (former == null || next == null) {
                own.alert.run();
            }
        }
    }

    void add(OwnCheckpoint own) {
        all.add(own);
    }

    void write(OwnCheckpoint own, Long2ObjectMap<byte[]> changed, boolean required) {
        boolean first = !own.written;
        if (own.write(changed) || first) {
            unsent.add(own);
        }
        if (required) {
            own.require();
            if (unsent.contains(own)) {
                urgent.add(own);
            }
        }
    }

    /** The actor has no checkpoint any more. */
    void end(OwnCheckpoint own) {
        Long to = holder;
        if (own.sentInFull && to != null) {
            own.outdatedAt.add(to);
        }
        forget(own);
        own.onStored(own.sequence);
        dropOutdated(own);
    }

    /** The holder keeps what it has. */
    void forget(OwnCheckpoint own) {
        all.remove(own);
        unsent.remove(own);
        urgent.remove(own);
    }

    /** Has a node drop an older checkpoint of the actor, once the holder has a newer one. */
    void supersede(OwnCheckpoint own, long node, long generation) {
        boolean awaitsHolder = all.contains(own) && (!own.written || (hasHolder() && !own.isStored()));
        if (own.stopped) {
            return;
        }
        if (!awaitsHolder) {
            send.accept(node, new CheckpointMessage.Drop(own.actor, generation));
        } else if (!own.sentInFull || !Objects.equals(holder, node)) {
            own.outdatedAt.add(node);
        }
    }

    /** Queues updates for the holder, as long as it keeps up. */
    void advance() {
        Long to = holder;
        while (!unsent.isEmpty() && (to == null || !streams.isBusy(to))) {
            OwnCheckpoint own = (urgent.isEmpty() ? unsent : urgent).iterator().next();
            unsent.remove(own);
            urgent.remove(own);
            if (to == null || (own.records.isEmpty() && !own.sentInFull)) {
                own.onStored(own.sequence);
                dropOutdated(own);
            } else {
                sendUpdate(own, to);
            }
        }
    }

    private void sendUpdate(OwnCheckpoint own, long to) {
        long sequence = own.sequence;
        int sentIn = term;
        // The update replaces what the holder had.
        own.outdatedAt.remove(to);
        streams.send(to, own.nextUpdate());
        streams.whenAcknowledged(to, () -> {
            if (term == sentIn && all.contains(own)) {
                own.onStored(sequence);
                dropOutdated(own);
            }
        });
    }

    private void dropOutdated(OwnCheckpoint own) {
        List<Long> nodes = List.copyOf(own.outdatedAt);
        own.outdatedAt.clear();
        nodes.forEach(node -> send.accept(node, new CheckpointMessage.Drop(own.actor, own.generation)));
    }
}
