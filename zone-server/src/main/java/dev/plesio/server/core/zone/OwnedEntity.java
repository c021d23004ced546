package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.TriggerState;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.reliable.RetryTimer;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.runtime.Schedule;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity in the zone that owns it, and what the zone has derived from it. Only its {@link #toTransferState}
 * migrates.
 */
public final class OwnedEntity extends Schedule.Item {
    /** Who can tell that an entity has changed: the clients that see it, or the rules that find it. */
    record Change(boolean moved, boolean forViewers, boolean forQueries) {}

    private static final long DISPATCH_RETRY_MS = 300;

    /**
     * Repeats the report while the Player actor has not acknowledged the avatar's client messages.
     */
    final RetryTimer clientMessagesTimer = new RetryTimer(DISPATCH_RETRY_MS);

    EntityState entity;
    /** Derived from the entity's motion and the terrain. */
    Track track;
    /** The entity as subscribers get it, encoded once. */
    ToReplica.Entry entry;

    // The fields of a TriggerState. They change on most ticks, so they are copied into the entity only when it leaves.
    // They are not kept as one object, since collecting 200,000 new ones a second took a quarter of a core.
    long periodsMs;

    @Nullable
    Vec3 sensedAt;

    boolean teleported;
    List<TriggerState.Inside> places;
    List<Long> touching;

    /** The earliest time at which it can be past the border. */
    long borderCheckMs;
    /** When it is next reported to its tracker unasked. */
    long reportMs;

    /** Whether it has taken moves that its tracker does not know of. */
    boolean hasUnreportedMoves;
    /** When {@link EntityTicker} next has something to do for it. */
    long tickDueMs;

    /** The same, leaving out periodic rules. */
    long eventsDueMs;

    /** Looked up at each change, which saves a tick two cache misses. */
    KindRules kind;

    /** A guess at whether its next tick will change it too. It decides only how much is prefetched. */
    boolean changedAtLastTick;

    /** Local events up to this sequence number have gone out in a delta. */
    long lastBroadcast;

    /** When its rides are next renewed. */
    long ridesDueMs;

    /** See {@link ZonePart#isResident}. */
    boolean resident;

    /** Whether it has been removed or handed over. */
    boolean gone;

    OwnedEntity(EntityState entity, KindRules kind, WorldInfo world, long nowMs) {
        this.entity = entity;
        this.kind = kind;
        this.track = entity.track(world);
        this.entry = toEntry(bodyOf(entity.motion(), world), nowMs);
        this.lastBroadcast = entity.gameplay().sent().lastNumber();
        TriggerState carried = entity.gameplay().triggers();
        this.periodsMs = carried.periodsMs() == 0 ? nowMs : carried.periodsMs();
        this.teleported = entity.isTeleported() && (carried.position() == null || carried.teleported());
        this.sensedAt = teleported ? entity.motion().position() : carried.position();
        this.places = carried.places();
        this.touching = carried.touching();
    }

    /** The entity as it goes to another zone or node. */
    EntityState toTransferState() {
        return entity.with(entity.gameplay().with(new TriggerState(periodsMs, sensedAt, teleported, places, touching)));
    }

    /**
     * Whether a command or a rule may run: not once it has left, nor while too many of its messages are unacknowledged.
     */
    boolean isReady() {
        return !gone && !entity.gameplay().isFull();
    }

    /** Whether the Player actor has yet to acknowledge some of the avatar's client messages. */
    boolean hasPendingMessages() {
        return !entity.gameplay().sent().pendingMessages().isEmpty();
    }

    Change update(EntityState changed, WorldInfo world, long sinceMs) {
        GameplayState was = entity.gameplay();
        GameplayState is = changed.gameplay();
        MovementConstraints constraints = entity.constraintHistory().applied();
        boolean moved = !changed.motion().equals(entity.motion())
                || !changed.constraintHistory().applied().equals(constraints);
        boolean forAll =
                moved || !was.riding().equals(is.riding()) || !was.shownTo().equals(is.shownTo());
        boolean forViewers = forAll
                || !Arrays.equals(was.encodedState().forAll(), is.encodedState().forAll())
                || !was.connectionInfo().equals(is.connectionInfo())
                || lastLocalEvent(is) > lastLocalEvent(was);
        if (changed.verifierState().correction() != entity.verifierState().correction() && changed.isTeleported()) {
            // A teleport passes nothing on its way.
            sensedAt = changed.motion().position();
            teleported = true;
        }
        entity = changed;

        if (moved) {
            track = changed.track(world);
            borderCheckMs = 0;
        }
        if (forViewers) {
            entry = toEntry(moved ? bodyOf(changed.motion(), world) : entry.body(), sinceMs);
        }
        return new Change(moved, forViewers, forAll || !was.encodedState().isSameAs(is.encodedState()));
    }

    private static long lastLocalEvent(GameplayState gameplay) {
        List<LocalEvent> events = gameplay.sent().events();
        return events.isEmpty()
                ? 0
                : events.get(events.size() - 1).clientMessage().number();
    }

    public Track track() {
        return track;
    }

    public Ghost ghost() {
        return entity.ghost();
    }

    private ToReplica.Entry toEntry(byte[] body, long arrivalMs) {
        GameplayState gameplay = entity.gameplay();
        return new ToReplica.Entry(
                entity.id(),
                entity.epoch(),
                arrivalMs,
                entity.motion().timeMs(),
                body,
                publicState(gameplay),
                gameplay.connectionInfo().peer(),
                gameplay.shownTo(),
                gameplay.sent().events());
    }

    /** An encoded {@code Wire.State}, with the entity's seat. */
    private static byte[] publicState(GameplayState gameplay) {
        Wire.Seat.Builder seat = gameplay.riding().toWire();
        return seat == null
                ? gameplay.encodedState().forAll()
                : gameplay.encodedState().publicView().toBuilder()
                        .setSeat(seat)
                        .build()
                        .toByteArray();
    }

    private static byte[] bodyOf(Motion motion, WorldInfo world) {
        // A speed that clamps nothing need not take up bytes.
        boolean unclamped = motion.isStraight()
                && motion.velocity().groundLength()
                        <= Math.min(motion.maxSpeed(), world.rules().maxSpeed());
        return MotionRecords.encodeBody(unclamped ? motion.withMaxSpeed(0) : motion);
    }
}
