package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.mail.Batches;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A zone's watchers, and the numbered deltas that they get: one a tick for each node, however many watch there. */
final class Broadcast {

    private final ZoneKey zone;
    private final long incarnation;
    private final Post post;
    private final Watchers watchers = new Watchers();
    private final Long2ObjectMap<ToMirror.Entry> changed = new Long2ObjectLinkedOpenHashMap<>();
    private final List<ToMirror.Departure> departures = new ArrayList<>();
    private long sequence;
    private List<Patch> patches = List.of();
    private boolean repatched;

    Broadcast(ZoneKey zone, long incarnation, Post post) {
        this.zone = zone;
        this.incarnation = incarnation;
        this.post = post;
        // Any start would do. This one is far past 32 bits in every run, so nothing can come to rely on less.
        this.sequence = incarnation;
    }

    /** Returns when the watch lapses. */
    long watch(
            ToZone.Watch watch,
            Supplier<List<ToMirror.Entry>> present,
            Supplier<List<ToMirror.Departure>> gone,
            long nowMs) {
        long loop = 1L << watch.loop();
        watchers.add(watch.node(), watch.loop(), nowMs);
        if (watch.needsSnapshot()) {
            List<List<ToMirror.Entry>> entries = Batches.of(present.get(), ToMirror.Entry::bytes);
            List<List<ToMirror.Departure>> left = Batches.of(gone.get(), departure -> ToMirror.Departure.BYTES);
            int parts = Math.max(1, Math.max(entries.size(), left.size()));
            for (int part = 0; part < parts; part++) {
                post.toLoops(
                        watch.node(),
                        loop,
                        new ToMirror.Snapshot(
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
            post.toLoops(watch.node(), loop, new ToMirror.Beat(zone, incarnation, sequence));
        }
        return nowMs + Watchers.LEASE_MS;
    }

    void unwatch(long node, int loop) {
        watchers.remove(node, loop);
    }

    /** Replaces an older change to the same entity within this tick. Its viewers have been waiting since that one. */
    void changed(ToMirror.Entry entry) {
        changed.merge(entry.id(), entry, (older, newer) -> newer.since(older.arrivalMs()));
    }

    void setPatches(List<Patch> near) {
        repatched |= !near.equals(patches);
        patches = near;
    }

    void departed(ToMirror.Departure departure) {
        departures.add(departure);
    }

    /** Sends this tick's changes, forgets lapsed watchers, and returns when the next one lapses. */
    long tick(long nowMs) {
        for (Instalment<ToMirror.Entry> next :
                Instalment.of(changed.values(), ToMirror.Entry::bytes, departures, repatched)) {
            ToMirror delta = new ToMirror.Delta(
                    zone, incarnation, ++sequence, next.changes(), next.departures(), repatched ? patches : null);
            repatched = false;
            watchers.forEachNode((node, loops) -> post.toLoops(node, loops, delta));
        }
        changed.clear();
        departures.clear();
        return watchers.expire(nowMs);
    }

    boolean isWatched() {
        return !watchers.isEmpty();
    }

    List<Watchers.Watcher> pack() {
        return watchers.pack();
    }
}
