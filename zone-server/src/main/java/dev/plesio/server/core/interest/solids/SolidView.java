package dev.plesio.server.core.interest.solids;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.SolidEntry;
import dev.plesio.server.core.runtime.ZoneRange;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * The solid entities of one client. For each cell in view it remembers what the client was last sent, and sends the
 * difference, nearest cell first. So nothing piles up for a slow client.
 *
 * <p>A zone holds a client to every solid that is older than {@code verify.max-age}. So the cells that the avatar can
 * reach in that time are sent at once, and only the others wait for the byte budget. After a login or a teleport, the
 * client is told to stand still until it has them.
 */
public final class SolidView {
    /** The most bytes of solids in one packet, give or take one solid. */
    static final int MAX_PACKET_BYTES = 16_000;

    /** The cells are chosen again once the avatar has moved this far. */
    private static final double RESCAN_M = 2;

    /** Further than anyone walks between two scans. */
    private static final double JUMP_M = 16;

    /** What a view needs of its client's connection. */
    public interface Output {
        /** A packet is due for a change that was made at this time. */
        void pending(long sinceMs);

        void queue(LocalEvent event, double distanceM);
    }

    private final class Watch implements SolidCell.Watcher {
        final SolidCell cell;
        SolidEntry[] sent = SolidCell.NO_ENTRIES;
        double distanceM;
        boolean inView;

        Watch(SolidCell cell) {
            this.cell = cell;
        }

        @Override
        public void changed(long sinceMs) {
            unsent.add(this);
            // A snapshot's entries may be hours old.
            output.pending(Math.max(sinceMs, writtenMs));
        }

        @Override
        public void emitted(LocalEvent event) {
            if (inView) {
                output.queue(event, distanceM);
            }
        }
    }

    private final SolidReplica replica;
    private final WorldKey key;
    private final WorldInfo world;
    private final double reachM;
    private final Output output;
    private final LongConsumer onSnapshot;
    private final TokenBucket budget;
    private final Long2ObjectMap<Watch> watches = new Long2ObjectOpenHashMap<>();
    private final Set<Watch> unsent = new LinkedHashSet<>();

    private Vec3 centre = Vec3.of(Double.POSITIVE_INFINITY, 0);
    private double nearM;
    private long writtenMs;
    private Wire.Loading loading = Wire.Loading.LOADING_NEAR;
    private Wire.Loading loadingSent = Wire.Loading.LOADING_UNSPECIFIED;

    SolidView(SolidReplica replica, WorldKey key, WorldInfo world, double reachM, Output output, long nowMs) {
        this.replica = replica;
        this.key = key;
        this.world = world;
        this.reachM = reachM;
        this.output = output;
        this.onSnapshot = output::pending;
        this.budget = new TokenBucket(world.viewBudgetBytesPerS(), world.viewBudgetBytesPerS() / 4.0, nowMs);
        this.writtenMs = nowMs;
    }

    /** Keeps the view centred on the avatar. */
    public void follow(Track avatar, long nowMs) {
        Vec3 position = avatar.positionAt(nowMs);
        double movedM = position.groundDistanceTo(centre);
        nearM = Math.max(world.rules().maxSpeed(), avatar.rules().maxSpeed())
                        * world.rules().maxAgeMs()
                        / 1000
                + RESCAN_M
                + reachM;
        if (movedM < RESCAN_M) {
            return;
        }
        centre = position;
        scan(nowMs);
        if (movedM > JUMP_M) {
            loading = Wire.Loading.LOADING_NEAR;
            output.pending(0);
        }
    }

    /** Adds what the client lacks to a packet, as far as it fits. Returns how many bytes that took. */
    public int write(FrameWriter frame, long nowMs) {
        writtenMs = nowMs;
        if (unsent.isEmpty() && loading == Wire.Loading.LOADING_DONE) {
            return 0;
        }
        int start = frame.size();
        boolean hasNear = writeCells(frame, nowMs);
        if (loading == Wire.Loading.LOADING_NEAR && hasNear && replica.has(zonesWithin(nearM), onSnapshot)) {
            loading = Wire.Loading.LOADING_FAR;
        }
        if (loading == Wire.Loading.LOADING_FAR
                && unsent.isEmpty()
                && replica.has(zonesWithin(radiusM()), onSnapshot)) {
            loading = Wire.Loading.LOADING_DONE;
        }
        if (loading != loadingSent) {
            loadingSent = loading;
            frame.merge(
                    ServerFrame.newBuilder().setSolidsLoading(loading).build().toByteArray());
        }
        if (!unsent.isEmpty()) {
            output.pending(hasNear || loading != Wire.Loading.LOADING_NEAR ? nowMs : 0);
        }
        return frame.size() - start;
    }

    public void close() {
        replica.stopWaiting(onSnapshot);
        List.copyOf(watches.values()).forEach(this::forget);
    }

    private double radiusM() {
        return world.viewRadiusM() + reachM + RESCAN_M;
    }

    private void scan(long nowMs) {
        double radiusM = radiusM();
        for (int row = SolidCell.indexAt(centre.y() - radiusM); row <= SolidCell.indexAt(centre.y() + radiusM); row++) {
            for (int column = SolidCell.indexAt(centre.x() - radiusM);
                    column <= SolidCell.indexAt(centre.x() + radiusM);
                    column++) {
                if (SolidCell.distanceM(column, row, centre) <= radiusM
                        && !watches.containsKey(SolidCell.keyOf(column, row))) {
                    Watch watch = new Watch(replica.cell(column, row));
                    watch.cell.watch(watch);
                    watches.put(watch.cell.key(), watch);
                }
            }
        }
        for (Watch watch : List.copyOf(watches.values())) {
            watch.distanceM = watch.cell.distanceM(centre);
            boolean wasInView = watch.inView;
            watch.inView = watch.distanceM <= radiusM + (wasInView ? world.viewMarginM() : 0);
            if (!watch.inView && watch.sent.length == 0) {
                forget(watch);
            } else if (watch.inView != wasInView && watch.sent.length + watch.cell.entries().length > 0) {
                watch.changed(nowMs);
            }
        }
    }

    /** Returns whether all near cells have been sent. */
    private boolean writeCells(FrameWriter frame, long nowMs) {
        int start = frame.size();
        double allowed = Math.min(MAX_PACKET_BYTES, budget.available(nowMs));
        List<Watch> nearestFirst = new ArrayList<>(unsent);
        // Cells that have left go before distant ones, or a client that keeps moving might never be rid of them.
        nearestFirst.sort(Comparator.comparingDouble(watch -> watch.inView ? watch.distanceM : Math.nextUp(nearM)));
        boolean hasNear = true;
        for (Watch watch : nearestFirst) {
            boolean isNear = watch.inView && watch.distanceM <= nearM;
            if (!writeDifference(watch, frame, start + (isNear ? MAX_PACKET_BYTES : allowed))) {
                hasNear = !isNear;
                break;
            }
            unsent.remove(watch);
            if (!watch.inView) {
                forget(watch);
            }
        }
        budget.take((int) Math.min(frame.size() - start, allowed + EncodedState.MAX_BYTES), nowMs);
        return hasNear;
    }

    /** Merges two sorted lists: what the client has, and what it should have. Returns whether all of it fitted. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean writeDifference(Watch watch, FrameWriter frame, double limit) {
        SolidEntry[] old = watch.sent;
        SolidEntry[] now = watch.inView ? watch.cell.entries() : SolidCell.NO_ENTRIES;
        int inOld = 0;
        int inNow = 0;
        while ((inOld < old.length || inNow < now.length) && frame.size() < limit) {
            if (inNow == now.length || (inOld < old.length && old[inOld].id() < now[inNow].id())) {
                frame.solidLeave(old[inOld++].id());
            } else {
                SolidEntry known = inOld < old.length && old[inOld].id() == now[inNow].id() ? old[inOld++] : null;
                if (known != now[inNow]) {
                    frame.merge(now[inNow].frame());
                }
                inNow++;
            }
        }
        boolean fitted = inOld == old.length && inNow == now.length;
        watch.sent = fitted ? now : Arrays.copyOf(now, inNow + old.length - inOld);
        if (!fitted) {
            System.arraycopy(old, inOld, watch.sent, inNow, old.length - inOld);
        }
        return fitted;
    }

    private void forget(Watch watch) {
        unsent.remove(watch);
        watches.remove(watch.cell.key());
        watch.cell.unwatch(watch);
        replica.dropIfUnused(watch.cell);
    }

    /** The zones that may own a solid within a distance. */
    private ZoneRange zonesWithin(double distanceM) {
        double sideM = Math.min(distanceM, radiusM());
        Vec3 half = Vec3.of(sideM, sideM);
        return new ZoneRange(
                world.grid().zoneAt(centre.minus(half)).in(key),
                world.grid().zoneAt(centre.plus(half)).in(key));
    }
}
