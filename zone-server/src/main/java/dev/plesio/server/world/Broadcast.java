package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A zone's watchers, and the numbered deltas that they get: one a tick for each node, however many watch there. */
final class Broadcast {
    /** A mirror renews its watch every second. One that has stopped is forgotten after this long. */
    private static final long WATCH_LEASE_MS = 10_000;

    /** An entry is at most 135 bytes, so this many fit one message between nodes. */
    private static final int BATCH = 1_024;

    private record Watcher(long node, int loop) {}

    private final ZoneKey zone;
    private final long incarnation;
    private final Post post;
    private final Map<Watcher, Long> leaseEnds = new HashMap<>();
    private final Map<Long, Long> loopsByNode = new HashMap<>();
    private final Long2ObjectMap<ToMirror.Entry> changed = new Long2ObjectLinkedOpenHashMap<>();
    private final List<ToMirror.Departure> departures = new ArrayList<>();
    private long sequence;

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
        leaseEnds.put(new Watcher(watch.node(), watch.loop()), nowMs + WATCH_LEASE_MS);
        loopsByNode.merge(watch.node(), loop, (loops, more) -> loops | more);
        if (watch.needsSnapshot()) {
            List<List<ToMirror.Entry>> entries = Batches.of(present.get(), BATCH);
            List<List<ToMirror.Departure>> left = Batches.of(gone.get(), BATCH);
            int parts = Math.max(1, Math.max(entries.size(), left.size()));
            for (int part = 0; part < parts; part++) {
                post.toMirrors(
                        watch.node(),
                        loop,
                        new ToMirror.Snapshot(
                                zone, incarnation, sequence, part, parts, batch(entries, part), batch(left, part)));
            }
        } else {
            post.toMirrors(watch.node(), loop, new ToMirror.Beat(zone, incarnation, sequence));
        }
        return nowMs + WATCH_LEASE_MS;
    }

    void unwatch(long node, int loop) {
        leaseEnds.remove(new Watcher(node, loop));
        loopsByNode.computeIfPresent(node, (unused, loops) -> loops == 1L << loop ? null : loops & ~(1L << loop));
    }

    /** Replaces an older change to the same entity within this tick. Its viewers have been waiting since that one. */
    void changed(ToMirror.Entry entry) {
        changed.merge(
                entry.id(),
                entry,
                (older, newer) -> new ToMirror.Entry(
                        newer.id(),
                        newer.epoch(),
                        Math.min(older.arrivalMs(), newer.arrivalMs()),
                        newer.motionTimeMs(),
                        newer.body()));
    }

    void departed(ToMirror.Departure departure) {
        departures.add(departure);
    }

    /** Sends this tick's changes, forgets lapsed watchers, and returns when the next one lapses. */
    long tick(long nowMs) {
        List<List<ToMirror.Entry>> entries = Batches.of(changed.values(), BATCH);
        List<List<ToMirror.Departure>> left = Batches.of(departures, BATCH);
        // An entity's departure must not come before its entry, so departures start in the last batch of entries.
        int firstWithDepartures = Math.max(0, entries.size() - 1);
        for (int i = 0; i < Math.max(entries.size(), firstWithDepartures + left.size()); i++) {
            ToMirror delta = new ToMirror.Delta(
                    zone, incarnation, ++sequence, batch(entries, i), batch(left, i - firstWithDepartures));
            loopsByNode.forEach((node, loops) -> post.toMirrors(node, loops, delta));
        }
        changed.clear();
        departures.clear();
        return expire(nowMs);
    }

    boolean isWatched() {
        return !leaseEnds.isEmpty();
    }

    private long expire(long nowMs) {
        long nextMs = Machine.NEVER;
        for (Map.Entry<Watcher, Long> lease : List.copyOf(leaseEnds.entrySet())) {
            if (lease.getValue() <= nowMs) {
                unwatch(lease.getKey().node(), lease.getKey().loop());
            } else {
                nextMs = Math.min(nextMs, lease.getValue());
            }
        }
        return nextMs;
    }

    private static <T> List<T> batch(List<List<T>> batches, int index) {
        return index >= 0 && index < batches.size() ? batches.get(index) : List.of();
    }
}
