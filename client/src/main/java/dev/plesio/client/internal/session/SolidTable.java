package dev.plesio.client.internal.session;

import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.SolidCodec;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Collection;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * The solid entities in view. It applies each packet's changes to their replicas, and to the boxes in the world's terrain.
 * After a resume the old ones stay, and still block, until the server has sent all that it has.
 *
 * @param <R> the replica that the game sees
 */
public final class SolidTable<R> {
    private final ReplicaTable.Updater<R> updater;
    private final Long2ObjectMap<R> replicas = new Long2ObjectOpenHashMap<>(0);
    private final Long2ObjectMap<Solid> boxes = new Long2ObjectOpenHashMap<>(0);
    private final LongSet stale = new LongOpenHashSet(0);
    private final Collection<R> all = Collections.unmodifiableCollection(replicas.values());

    private Solids solids = Solids.NONE;
    private WorldKey key = WorldKey.MAIN;
    private boolean closed;

    public SolidTable(ReplicaTable.Updater<R> updater) {
        this.updater = updater;
    }

    public Collection<R> all() {
        return all;
    }

    public @Nullable R find(long id) {
        return replicas.get(id);
    }

    /** Applies a packet that the world has read. A solid of a kind without a box is skipped. */
    public void apply(
            ServerFrame frame, CurrentWorld world, MessageRegistry registry, long timeMs, long receivedNanos) {
        if (frame.hasEntered()) {
            stale.addAll(replicas.keySet());
            world.setLoadingSolids(registry.kinds().stream().anyMatch(Wire.Kind::hasBox));
        }
        if (!world.key().equals(key)) {
            key = world.key();
            removeAll(replicas.keySet(), world);
        }
        for (int i = 0; i < frame.getSolidLeavesCount(); i++) {
            remove(frame.getSolidLeaves(i), world);
        }
        for (int i = 0; i < frame.getSolidsCount() && !closed; i++) {
            put(frame.getSolids(i), world, registry, timeMs, receivedNanos);
        }
        if (frame.getSolidsLoading() != Wire.Loading.LOADING_UNSPECIFIED) {
            world.setLoadingSolids(frame.getSolidsLoading() == Wire.Loading.LOADING_NEAR);
        }
        if (frame.getSolidsLoading() == Wire.Loading.LOADING_DONE) {
            removeAll(stale, world);
        }
    }

    /** Removes all replicas for good. The listener may cause this in the middle of a packet, by closing the client. */
    public void close(CurrentWorld world) {
        closed = true;
        removeAll(replicas.keySet(), world);
    }

    private void put(Wire.Solid sent, CurrentWorld world, MessageRegistry registry, long timeMs, long receivedNanos) {
        Motion pose = SolidCodec.poseOf(sent, timeMs);
        Wire.Kind kind = registry.kind(sent.getState().getKind()).orElse(Wire.Kind.getDefaultInstance());
        if (!kind.hasBox()) {
            return;
        }
        Solid old = boxes.get(sent.getId());
        long sinceMs = old == null || old.open() != sent.getOpen() ? timeMs : old.sinceMs();
        Solid solid = new Solid(sent.getId(), SolidCodec.boxOf(pose, kind.getBox()), sent.getOpen(), sinceMs);
        boxes.put(solid.id(), solid);
        stale.remove(solid.id());
        if (!solid.equals(old)) {
            solids = (old == null ? solids : solids.minus(old)).plus(solid);
            world.setSolids(solids);
        }
        R known = replicas.get(solid.id());
        if (known == null) {
            R replica =
                    updater.create(solid.id(), pose, sent.getState(), world.withoutSolids(), registry, receivedNanos);
            replicas.put(solid.id(), replica);
            updater.setSolid(replica, solid);
            updater.appeared(replica);
        } else {
            updater.setSolid(known, solid);
            updater.changeState(known, sent.getState(), registry);
        }
    }

    private void removeAll(LongSet ids, CurrentWorld world) {
        for (long id : ids.toLongArray()) {
            remove(id, world);
        }
    }

    private void remove(long id, CurrentWorld world) {
        Solid solid = boxes.remove(id);
        if (solid != null) {
            stale.remove(id);
            solids = solids.minus(solid);
            world.setSolids(solids);
            updater.vanished(replicas.remove(id));
        }
    }
}
