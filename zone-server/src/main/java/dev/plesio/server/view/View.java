package dev.plesio.server.view;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.LocalList;
import dev.plesio.server.world.Machine;
import dev.plesio.server.world.ToConnection;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What one client has been told, and what it is still owed. An entity enters at the view radius and leaves a margin
 * further out. Only its newest motion is ever sent, so a slow client gets fewer updates and never a backlog.
 */
public final class View {
    private static final long SCAN_EVERY_MS = 200;

    /** The budget may be saved up for this long, so that a view fills quickly after login. */
    private static final double BURST_S = 0.25;

    /** Handle and age of a record, and what announcing an entity adds. */
    private static final int RECORD_OVERHEAD_BYTES = 4;

    private static final int ARRIVAL_BYTES = 14;

    private static final Comparator<Sighting> MOST_URGENT_FIRST = (a, b) -> Double.compare(b.priority, a.priority);

    private final long selfId;
    private final WorldInfo world;
    private final Mirror mirror;
    private final Counters counters;
    private final TokenBucket budget;
    private final List<Sighting> inSight = new ArrayList<>();

    /** The grid's slot for each of {@link #inSight}, so that a scan need not touch the sightings. */
    private final IntArrayList slotsInSight = new IntArrayList();

    private final List<Sighting> owed = new ArrayList<>();
    private final IntArrayList leaves = new IntArrayList();
    private final IntArrayList freeHandles = new IntArrayList();

    private Track self;
    private LocalList zones;
    private int handles;
    private long owedSinceMs = Machine.NEVER;
    private long scanMs;

    public View(ToConnection.Status status, WorldInfo world, Mirror mirror, Counters counters, long nowMs) {
        this.selfId = status.avatar().id();
        this.world = world;
        this.mirror = mirror;
        this.counters = counters;
        this.budget = new TokenBucket(world.viewBudgetBytesPerS(), world.viewBudgetBytesPerS() * BURST_S, nowMs);
        this.self = world.track(status.avatar().motion());
        this.zones = status.zones();
        this.scanMs = nowMs;
        mirror.retain(zones, nowMs);
    }

    /** Moves the view along with its avatar. */
    public void follow(ToConnection.Status status, long nowMs) {
        self = world.track(status.avatar().motion());
        if (!status.zones().equals(zones)) {
            mirror.retain(status.zones(), nowMs);
            mirror.release(zones, nowMs);
            zones = status.zones();
        }
    }

    /** Looks for entities that have entered or left, a few times a second. */
    public void scanIfDue(long nowMs) {
        if (nowMs < scanMs) {
            return;
        }
        // Each view keeps a phase of its own, or one long pause would leave them all scanning at the same moment.
        scanMs = nowMs + SCAN_EVERY_MS - Math.floorMod(nowMs + selfId, SCAN_EVERY_MS);
        Vec3 centre = self.positionAt(mirror.placedAtMs());
        double outerM = world.viewRadiusM() + world.viewMarginM();
        Grid grid = mirror.grid();
        for (int i = slotsInSight.size() - 1; i >= 0; i--) {
            if (grid.distanceSquared(slotsInSight.getInt(i), centre) > outerM * outerM) {
                lose(inSight.get(i), nowMs);
            }
        }
        grid.forEachWithin(centre, world.viewRadiusM(), slotsInSight, entity -> {
            if (entity.id != selfId) {
                gain(entity, nowMs);
            }
        });
    }

    /** Since when the client has been waiting for something, or {@link Machine#NEVER}. */
    public long owedSinceMs() {
        return owedSinceMs;
    }

    /** Adds what is owed to a frame. If the budget does not cover it all, the near and the long unsent go first. */
    public void writeTo(FrameWriter frame, long nowMs) {
        for (int i = 0; i < leaves.size(); i++) {
            frame.leave(leaves.getInt(i));
        }
        freeHandles.addAll(leaves);
        leaves.clear();
        owed.removeIf(sighting -> sighting.ended);
        double available = budget.available(nowMs);
        if (frame.size() + owedBytes() > available) {
            counters.count(Counters.Event.BUDGET_BOUND_FRAMES);
            rank(nowMs);
        }
        int sent = 0;
        while (sent < owed.size() && frame.size() < available) {
            send(owed.get(sent++), frame);
        }
        owed.subList(0, sent).clear();
        // What did not fit waits a whole latency target, so that frames stay few and full.
        owedSinceMs = owed.isEmpty() ? Machine.NEVER : nowMs;
    }

    /** Charges a frame that went to the client against the budget. */
    public void charge(int bytes, long nowMs) {
        budget.take(bytes, nowMs);
    }

    public void close(long nowMs) {
        inSight.forEach(sighting -> sighting.entity.removeSighting(sighting));
        inSight.clear();
        slotsInSight.clear();
        owed.clear();
        mirror.release(zones, nowMs);
    }

    void owe(Sighting sighting, long sinceMs) {
        if (sighting.owedSinceMs == Machine.NEVER) {
            sighting.owedSinceMs = sinceMs;
            owed.add(sighting);
            owedSinceMs = Math.min(owedSinceMs, sinceMs);
        }
    }

    void lose(Sighting sighting, long nowMs) {
        Sighting last = inSight.remove(inSight.size() - 1);
        int lastSlot = slotsInSight.popInt();
        if (last != sighting) {
            last.indexInView = sighting.indexInView;
            inSight.set(last.indexInView, last);
            slotsInSight.set(last.indexInView, lastSlot);
        }

        sighting.ended = true;
        sighting.entity.removeSighting(sighting);
        if (sighting.handle != Sighting.UNANNOUNCED) {
            leaves.add(sighting.handle);
            owedSinceMs = Math.min(owedSinceMs, nowMs);
        }
    }

    private void gain(Mirrored entity, long nowMs) {
        Sighting sighting = new Sighting(this, entity);
        sighting.indexInView = inSight.size();
        inSight.add(sighting);
        slotsInSight.add(entity.slot);
        entity.addSighting(sighting);
        owe(sighting, nowMs);
    }

    private void send(Sighting sighting, FrameWriter frame) {
        if (sighting.handle == Sighting.UNANNOUNCED) {
            sighting.handle = freeHandles.isEmpty() ? handles++ : freeHandles.popInt();
            frame.arrival(sighting.handle, sighting.entity.id);
        }
        frame.motion(sighting.handle, sighting.entity.entry.motionTimeMs(), sighting.entity.entry.body());
        sighting.owedSinceMs = Machine.NEVER;
    }

    private int owedBytes() {
        int bytes = 0;
        for (int i = 0; i < owed.size(); i++) {
            Sighting sighting = owed.get(i);
            bytes += RECORD_OVERHEAD_BYTES
                    + sighting.entity.entry.body().length
                    + (sighting.handle == Sighting.UNANNOUNCED ? ARRIVAL_BYTES : 0);
        }
        return bytes;
    }

    /** Priority is time unsent over distance: ten times as far waits ten times as long, and nothing waits for ever. */
    private void rank(long nowMs) {
        Vec3 centre = self.positionAt(mirror.placedAtMs());
        for (Sighting sighting : owed) {
            double distanceM = Math.sqrt(mirror.grid().distanceSquared(sighting.entity.slot, centre));
            sighting.priority = (Math.max(0, nowMs - sighting.owedSinceMs) + 1) / (distanceM + 1);
        }
        owed.sort(MOST_URGENT_FIRST);
    }
}
