package dev.plesio.server.view;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Line;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Utterance;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.LocalList;
import dev.plesio.server.world.Machine;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToMirror;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one client has been told, and what it is still owed. An entity enters at the view radius and leaves a margin
 * further out. Only its newest motion is ever sent, so a slow client gets fewer updates and never a backlog.
 */
public final class View {
    private static final long SCAN_EVERY_MS = 200;

    /** A view looks around half as often with this many in it, and a third as often with twice as many or more. */
    private static final int CROWDED = 500;

    /** How overdue it counts to withdraw a peer. */
    private static final long URGENT_MS = 60_000;

    /** The budget may be saved up for this long, so that a view fills quickly after login. */
    private static final double BURST_S = 0.25;

    /** Handle and age of a record, and what announcing an entity adds. */
    private static final int RECORD_OVERHEAD_BYTES = 4;

    private static final int ARRIVAL_BYTES = 14;
    private static final int PEER_BYTES = 40;

    /** A frame's header and ping. More than this ahead of the view's own part is addressed to the client. */
    private static final int HEADER_BYTES = 64;

    final Sightings sightings;
    final long selfId;

    private final int number;
    private final WorldKey key;
    private final WorldInfo world;
    private final Mirror mirror;
    private final Counters counters;
    private final TokenBucket budget;
    private final LongConsumer onOwed;
    private final IntArrayList ended = new IntArrayList();

    /** The handles that the client still has from views of other worlds. */
    private final IntArrayList leftBehind = new IntArrayList();

    private final Earshot earshot;
    private final Line.@Nullable Peer ownPeer;
    private Visibility ownVisibility;
    private Track self;
    private double scannedFromX = Double.NaN;
    private double scannedFromY;
    private LocalList zones;

    private long owedSinceMs = Machine.NEVER;
    private long scanMs;
    private int unchargedBytes;

    /** @param onOwed is given {@link #owedSinceMs} whenever that becomes earlier */
    public View(ToConnection.Status status, Mirror mirror, Counters counters, LongConsumer onOwed, long nowMs) {
        this.onOwed = onOwed;
        this.selfId = status.avatar().id();
        this.key = status.avatar().zone().world();
        this.world = mirror.world();
        this.mirror = mirror;
        this.sightings = new Sightings(mirror.grid());
        this.counters = counters;
        this.earshot = new Earshot(world.viewBudgetBytesPerS(), counters);
        this.ownPeer = status.avatar().persona().line().peer();
        this.budget = new TokenBucket(world.viewBudgetBytesPerS(), world.viewBudgetBytesPerS() * BURST_S, nowMs);
        this.ownVisibility = status.avatar().persona().visibility();
        this.self = status.avatar().track(world);
        this.zones = status.zones();
        this.scanMs = nowMs;
        this.number = mirror.views().add(this);
        mirror.retain(zones, nowMs);
    }

    public WorldKey world() {
        return key;
    }

    /** Closes this view, and returns one of another world. Its first frame takes all of this one from the client. */
    public View moveTo(ToConnection.Status status, Mirror other, long nowMs) {
        close(nowMs);
        View next = new View(status, other, counters, onOwed, nowMs);
        next.leftBehind.addAll(leftBehind);
        for (int i = 0; i < ended.size(); i++) {
            if (!sightings.isOwed(ended.getInt(i), Sightings.ARRIVAL)) {
                next.leftBehind.add(ended.getInt(i));
            }
        }
        return next;
    }

    /** Moves the view along with its avatar, within its world. */
    public void follow(ToConnection.Status status, long nowMs) {
        self = status.avatar().track(world);
        if (!status.avatar().persona().visibility().equals(ownVisibility)) {
            changeOwnVisibility(status.avatar().persona().visibility(), nowMs);
        }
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
        long everyMs = SCAN_EVERY_MS * Math.min(3, 1 + sightings.handles() / CROWDED);
        // Each view keeps a phase of its own, or one long pause would leave them all scanning at the same moment.
        scanMs = nowMs + everyMs - Math.floorMod(nowMs + selfId, everyMs);
        Vec3 centre = self.positionAt(mirror.placedAtMs());
        scannedFromX = centre.x();
        scannedFromY = centre.y();
        double outerM = world.viewRadiusM() + world.viewMarginM();
        Grid grid = mirror.grid();
        grid.beginSearch();
        for (int handle = 0; handle < sightings.handles(); handle++) {
            int slot = sightings.slot(handle);
            if (slot == Grid.NONE) {
                continue;
            }
            grid.skip(slot);
            if (grid.distanceSquared(slot, centre.x(), centre.y()) > outerM * outerM) {
                lose(handle, nowMs);
            }
        }
        grid.forEachWithin(centre.x(), centre.y(), world.viewRadiusM(), entity -> begin(entity, nowMs));
    }

    /** Since when the client has been waiting for something, or {@link Machine#NEVER}. */
    public long owedSinceMs() {
        return owedSinceMs;
    }

    /**
     * Adds what is owed to a frame. If the budget does not cover it all, the near and the long unsent go first, and
     * local messages take no more than half of it from motions that need it. What is in the frame already cannot be
     * dropped, so it is charged only up to half of the budget, or a flood of it would freeze the view.
     *
     * @param letters adds a local message to the frame
     */
    public void writeTo(FrameWriter frame, Consumer<Letter> letters, long nowMs) {
        int addressedBytes = frame.size();
        Debts owed = sightings.debts;
        writeLeaves(frame);
        int owedBytes = owedBytes(allowedBytes(nowMs) + addressedBytes);
        if (budget.available(nowMs) > owedBytes + HEADER_BYTES) {
            earshot.clearDebt();
        }
        unchargedBytes = addressedBytes <= HEADER_BYTES
                ? 0
                : (int) Math.max(0, addressedBytes - Math.max(0, allowedBytes(nowMs)) / 2);
        double room = allowedBytes(nowMs) + unchargedBytes - frame.size();
        if (owedBytes + earshot.bytes() > room) {
            counters.count(Counters.Event.BUDGET_BOUND_FRAMES);
            mirror.ranking().sort(owed, mirror.grid(), self.positionAt(mirror.placedAtMs()), nowMs);
        }
        earshot.drain(Math.max(room / 2, room - owedBytes), nowMs, letters);
        double available = allowedBytes(nowMs) + unchargedBytes;
        int sent = 0;
        while (sent < owed.size() && frame.size() < available) {
            send(owed.handle(sent), mirror.grid().entityIn(owed.slot(sent)).entry, frame);
            sent++;
        }
        owed.removeFirst(sent);
        // What did not fit waits a whole latency target, so that frames stay few and full.
        owedSinceMs = owed.size() == 0 ? Machine.NEVER : nowMs;
    }

    /** Charges a frame that went to the client against the budget. */
    public void charge(int bytes, long nowMs) {
        budget.take(bytes - unchargedBytes, nowMs);
        unchargedBytes = 0;
    }

    public void close(long nowMs) {
        for (int handle = 0; handle < sightings.handles(); handle++) {
            if (!sightings.hasEnded(handle)) {
                lose(handle, nowMs);
            }
        }
        mirror.views().remove(number);
        mirror.release(zones, nowMs);
    }

    /** Takes in a new entity between two scans, unless those have stopped because the client is not reading. */
    void notice(Mirrored entity, long nowMs) {
        double squared = mirror.grid().distanceSquared(entity.slot, scannedFromX, scannedFromY);
        if (nowMs < scanMs + SCAN_EVERY_MS && squared <= world.viewRadiusM() * world.viewRadiusM()) {
            begin(entity, nowMs);
        }
    }

    void owe(int handle, int slot, int parts, long sinceMs) {
        int wanted = ownPeer == null ? parts & ~Sightings.PEER : parts;
        if (wanted != 0 && sightings.owe(handle, slot, wanted, sinceMs)) {
            oweSince(sinceMs);
        }
    }

    void hear(Mirrored speaker, Utterance utterance) {
        if (!utterance.reached().contains(selfId)) {
            earshot.hear(utterance, Math.sqrt(mirror.grid().distanceSquared(speaker.slot, scannedFromX, scannedFromY)));
            oweSince(utterance.letter().sentMs());
        }
    }

    void lose(int handle, long nowMs) {
        sightings.end(handle);
        ended.add(handle);
        oweSince(nowMs);
    }

    private void oweSince(long sinceMs) {
        if (sinceMs < owedSinceMs) {
            owedSinceMs = sinceMs;
            onOwed.accept(sinceMs);
        }
    }

    /** A packet would give a hidden player away, so its client loses the peers that it is hidden from, at once. */
    private void changeOwnVisibility(Visibility visibility, long nowMs) {
        for (int handle = 0; handle < sightings.handles() && ownPeer != null; handle++) {
            if (!sightings.hasEnded(handle)) {
                ToMirror.Entry entry = sightings.entity(handle).entry;
                if (entry.peer() != null && visibility.includes(entry.id()) != ownVisibility.includes(entry.id())) {
                    owe(handle, sightings.slot(handle), Sightings.PEER, nowMs - URGENT_MS);
                    oweSince(0);
                }
            }
        }
        ownVisibility = visibility;
    }

    private Line.@Nullable Peer peerOf(ToMirror.Entry entry) {
        return ownVisibility.includes(entry.id()) ? entry.peer() : null;
    }

    private void begin(Mirrored entity, long nowMs) {
        if (entity.id != selfId && entity.entry.visibility().includes(selfId)) {
            int parts = Sightings.ARRIVAL
                    | Sightings.MOTION
                    | (entity.entry.state().length == 0 ? 0 : Sightings.STATE)
                    | (peerOf(entity.entry) == null ? 0 : Sightings.PEER);
            owe(sightings.begin(entity, number), entity.slot, parts, nowMs);
        }
    }

    private double allowedBytes(long nowMs) {
        return budget.available(nowMs) + earshot.debtBytes(nowMs);
    }

    private void writeLeaves(FrameWriter frame) {
        while (!leftBehind.isEmpty()) {
            frame.leave(leftBehind.popInt());
        }
        if (ended.isEmpty()) {
            return;
        }
        sightings.debts.removeHandles(sightings::hasEnded);
        for (int i = 0; i < ended.size(); i++) {
            int handle = ended.getInt(i);
            if (!sightings.isOwed(handle, Sightings.ARRIVAL)) {
                frame.leave(handle);
            }
            sightings.free(handle);
        }
        ended.clear();
    }

    private void send(int handle, ToMirror.Entry entry, FrameWriter frame) {
        if (sightings.isOwed(handle, Sightings.ARRIVAL)) {
            frame.arrival(handle, entry.id());
        }
        if (sightings.isOwed(handle, Sightings.MOTION)) {
            frame.motion(handle, entry.motionTimeMs(), entry.body());
        }
        if (sightings.isOwed(handle, Sightings.STATE)) {
            frame.state(handle, sightings.stateOwed(handle));
            sightings.stateSent(handle);
        }
        if (sightings.isOwed(handle, Sightings.PEER) && ownPeer != null) {
            Line.Peer other = peerOf(entry);
            Wire.Peer.Builder peer = other == null ? Wire.Peer.newBuilder() : other.introduceTo(ownPeer);
            frame.merge(ServerFrame.newBuilder()
                    .addPeers(peer.setHandle(handle))
                    .build()
                    .toByteArray());
        }
        sightings.settle(handle);
    }

    /** Counts no further than just past a number that no frame will reach. */
    private int owedBytes(double enough) {
        Debts owed = sightings.debts;
        int bytes = 0;
        for (int i = 0; i < owed.size() && bytes <= enough; i++) {
            int handle = owed.handle(i);
            ToMirror.Entry entry = mirror.grid().entityIn(owed.slot(i)).entry;
            bytes += (sightings.isOwed(handle, Sightings.ARRIVAL) ? ARRIVAL_BYTES : 0)
                    + (sightings.isOwed(handle, Sightings.MOTION) ? RECORD_OVERHEAD_BYTES + entry.body().length : 0)
                    + (sightings.isOwed(handle, Sightings.STATE)
                            ? RECORD_OVERHEAD_BYTES + sightings.stateOwed(handle).length
                            : 0)
                    + (sightings.isOwed(handle, Sightings.PEER) ? PEER_BYTES : 0);
        }
        return bytes;
    }
}
