package dev.plesio.server.core.replication;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Batches;
import dev.plesio.server.core.runtime.MessageBus;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A zone's watchers, and the numbered deltas that they get: one a tick for each node, however many watch there. */
public final class DeltaPublisher {

    private final ZoneKey zone;
    private final long incarnation;
    private final MessageBus bus;
    private final SubscriberLeases subscribers = new SubscriberLeases();
    private final Long2ObjectMap<ToReplica.Entry> changed = new Long2ObjectLinkedOpenHashMap<>();
    private final List<ToReplica.Departure> departures = new ArrayList<>();
    private long sequence;
    private List<Patch> patches = List.of();
    private boolean repatched;

    public DeltaPublisher(ZoneKey zone, long incarnation, MessageBus bus) {
        this.zone = zone;
        this.incarnation = incarnation;
        this.bus = bus;
        // Any start would do. This one is far past 32 bits in every run, so nothing can come to rely on less.
        this.sequence = incarnation;
    }

    /** Returns when the watch lapses. */
    public long watch(
            ToZone.Subscribe subscribe,
            Supplier<List<ToReplica.Entry>> present,
            Supplier<List<ToReplica.Departure>> gone,
            long nowMs) {
        long loop = 1L << subscribe.loop();
        subscribers.add(subscribe.node(), subscribe.loop(), nowMs);
        if (subscribe.needsSnapshot()) {
            List<List<ToReplica.Entry>> entries = Batches.of(present.get(), ToReplica.Entry::bytes);
            List<List<ToReplica.Departure>> left = Batches.of(gone.get(), departure -> ToReplica.Departure.BYTES);
            int parts = Math.max(1, Math.max(entries.size(), left.size()));
            for (int part = 0; part < parts; part++) {
                bus.toLoops(
                        subscribe.node(),
                        loop,
                        new ToReplica.Snapshot(
                                zone,
                                incarnation,
                                sequence,
                                part,
                                parts,
                                Batches.at(entries, part),
                                Batches.at(left, part),
                                patches));
            }
        } else {
            bus.toLoops(subscribe.node(), loop, new ToReplica.Heartbeat(zone, incarnation, sequence));
        }
        return nowMs + SubscriberLeases.LEASE_MS;
    }

    public void unwatch(long node, int loop) {
        subscribers.remove(node, loop);
    }

    /** Replaces an older change to the same entity within this tick. Its viewers have been waiting since that one. */
    public void changed(ToReplica.Entry entry) {
        changed.merge(entry.id(), entry, (older, newer) -> newer.since(older.arrivalMs()));
    }

    public void setPatches(List<Patch> near) {
        repatched |= !near.equals(patches);
        patches = near;
    }

    public void departed(ToReplica.Departure departure) {
        departures.add(departure);
    }

    /** Sends this tick's changes, forgets lapsed watchers, and returns when the next one lapses. */
    public long tick(long nowMs) {
        for (DeltaChunk<ToReplica.Entry> next :
                DeltaChunk.of(changed.values(), ToReplica.Entry::bytes, departures, repatched)) {
            ToReplica delta = new ToReplica.Delta(
                    zone, incarnation, ++sequence, next.changes(), next.departures(), repatched ? patches : null);
            repatched = false;
            subscribers.forEachNode((node, loops) -> bus.toLoops(node, loops, delta));
        }
        changed.clear();
        departures.clear();
        return subscribers.expire(nowMs);
    }

    public boolean isWatched() {
        return !subscribers.isEmpty();
    }

    public List<SubscriberLeases.Subscriber> pack() {
        return subscribers.pack();
    }
}
