package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.persistence.store.Inventory;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of one entity, a player's avatar or an NPC. A hand-off sends this value to the next zone.
 *
 * @param epoch increases each time the entity changes owner. Where two copies meet, the higher epoch wins.
 * @param zone the zone that owns the entity in this epoch
 * @param lastCommand the sequence number of the last client command that took effect
 * @param correction the latest correction. It is kept as state, so the client gets it even if a message is lost.
 */
public record EntityState(
        long id,
        long epoch,
        ZoneKey zone,
        VerifierState verifierState,
        MovementConstraintHistory constraintHistory,
        long lastCommand,
        @Nullable Correction correction,
        GameplayState gameplay) {

    /**
     * Why the client must correct its position: the refused command and the reason. Both are zero if the game itself
     * moved the avatar.
     */
    public record Correction(
            long command, Refusal reason, @Nullable Origin origin) {
        public static final Correction BY_GAME = new Correction(0, Refusal.REFUSAL_UNSPECIFIED);

        public Correction(long command, Refusal reason) {
            this(command, reason, null);
        }
    }

    /** Where a teleport to another zone began. Kept until that zone has checked that the destination is not blocked. */
    public record Origin(WorldKey world, Vec3 position) {}

    /** An NPC that is about to enter the world, in the given zone unless it is beyond that zone's margin. */
    public static EntityState ofNpc(RuleEntity npc, long epoch, ZoneKey near, WorldInfo world) {
        Motion motion = npc.track().motion();
        return new EntityState(
                npc.id(),
                epoch,
                world.grid().ownerAt(motion.position(), near),
                VerifierState.fresh(motion, world.rules()),
                motion.velocity().equals(Vec3.ZERO)
                        ? MovementConstraintHistory.USUAL
                        : MovementConstraintHistory.on(npc.track()),
                0,
                null,
                npc.gameplay());
    }

    /** Bounds the encoded size of a new NPC. Its state is there once for each audience. */
    public int npcBytes() {
        return 512
                + 3 * gameplay.encodedState().whole().length
                + gameplay.timers().bytes()
                + gameplay.sent().events().stream().mapToInt(LocalEvent::bytes).sum()
                + 10 * gameplay.visibility().players().size()
                + 25 * gameplay.locomotion().waypoints().size()
                + 20 * constraintHistory.applied().patches().size();
    }

    /** What other entities' rules may know of it. */
    public Ghost ghost() {
        EncodedState state = gameplay.encodedState();
        return new Ghost(id, epoch, motion(), state.kind(), state.message(), gameplay.shownTo(), riding());
    }

    public @Nullable Origin teleportOrigin() {
        return correction == null ? null : correction.origin;
    }

    /** Whether its current motion is a teleport by the game. */
    public boolean isTeleported() {
        return correction != null && correction.command == 0 && InstantMotion.isInstant(verifierState.motion());
    }

    public boolean isNpc() {
        return NpcIds.isNpc(id);
    }

    public Riding riding() {
        return gameplay.riding();
    }

    /** The motion that the zone and observers extrapolate. */
    public Motion motion() {
        Motion stopping = verifierState.stopping();
        return stopping != null ? stopping : verifierState.motion();
    }

    /** Extrapolates its motion, with the terrain patches (doors) that applied when the motion was made. */
    public Track track(WorldInfo world) {
        return new Track(
                motion(),
                world.rules(),
                world.terrain().with(constraintHistory.applied().patches()));
    }

    /** Whether both states give the same {@link #track}. */
    public boolean hasSameTrack(EntityState other) {
        return epoch == other.epoch
                && constraintHistory.applied().number()
                        == other.constraintHistory.applied().number()
                && motion().timeMs() == other.motion().timeMs()
                && motion().equals(other.motion());
    }

    /** Whether this state is the same as {@code other}, or newer. */
    public boolean isAtLeast(EntityState other) {
        return epoch != other.epoch
                ? epoch > other.epoch
                : zone.equals(other.zone)
                        && lastCommand >= other.lastCommand
                        && gameplay.revision() >= other.gameplay.revision();
    }

    /**
     * Whether both states look the same to the player's connection. Game state is not compared, because it reaches the
     * client in client messages.
     */
    public boolean isSameForConnection(EntityState other) {
        return epoch == other.epoch
                && lastCommand == other.lastCommand
                && verifierState.equals(other.verifierState)
                && constraintHistory.newest().number()
                        == other.constraintHistory.newest().number()
                && gameplay.phase() == other.gameplay.phase()
                && gameplay.refs().lastPatch() == other.gameplay.refs().lastPatch()
                && gameplay.connectionInfo().version()
                        == other.gameplay.connectionInfo().version()
                && riding().placement().equals(other.riding().placement())
                && gameplay.lists().equals(other.gameplay.lists())
                && gameplay.visibility().equals(other.gameplay.visibility());
    }

    public EntityState with(GameplayState changed) {
        return new EntityState(id, epoch, zone, verifierState, constraintHistory, lastCommand, correction, changed);
    }

    public EntityState with(Correction changed) {
        return moved(zone, verifierState, constraintHistory, changed);
    }

    public EntityState with(VerifierState changed) {
        return with(changed, constraintHistory);
    }

    public EntityState with(VerifierState newVerifierState, MovementConstraintHistory newConstraintHistory) {
        return moved(zone, newVerifierState, newConstraintHistory, correction);
    }

    /** Returns this state with the inventory, or this same object if it already has that version. */
    public EntityState withInventory(Inventory inventory) {
        return inventory.version() == gameplay.refs().inventory().version()
                ? this
                : with(gameplay.with(gameplay.refs().with(inventory)));
    }

    /** With a higher revision, for a change outside its {@link #gameplay} that its tracker must not miss. */
    public EntityState revised() {
        return with(gameplay.with(gameplay.timers()));
    }

    public EntityState after(long command) {
        return new EntityState(id, epoch, zone, verifierState, constraintHistory, command, correction, gameplay);
    }

    public EntityState moved(
            ZoneKey newZone,
            VerifierState newVerifierState,
            MovementConstraintHistory newConstraintHistory,
            @Nullable Correction newCorrection) {
        return new EntityState(
                id, epoch, newZone, newVerifierState, newConstraintHistory, lastCommand, newCorrection, gameplay);
    }

    /**
     * Starts a new epoch with a new owner. The epoch is at least the world time, so a tracker that lost its memory in a
     * crash still picks one above all earlier epochs.
     */
    public EntityState handedTo(ZoneKey owner, long nowMs) {
        long next = Math.max(epoch + 1, nowMs);
        return new EntityState(id, next, owner, verifierState, constraintHistory, lastCommand, correction, gameplay);
    }

    /** Whether its motion is one that its client has to end, unlike standing, a zone's walk or a carrier's motion. */
    public boolean isMovedByClient() {
        Motion motion = motion();
        return motion.walkMs() == 0
                && !riding().isPassenger()
                && (motion.velocity().groundLength() > 0
                        || motion.acceleration().groundLength() > 0);
    }

    /** The sequence number of the last message from its tracker that took effect. */
    public long lastActorMessage() {
        return gameplay.timers().lastActorMessage();
    }
}
