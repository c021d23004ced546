package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.zone.MovementConstraintHistory;
import org.jspecify.annotations.Nullable;

/**
 * An entity, a player's or an NPC: all that a hand-off carries.
 *
 * @param epoch rises with each change of owner; the highest wins everywhere
 * @param zone the owner during this epoch
 * @param lastCommand the number of the last command that took effect
 * @param correction the last refusal. It is state and not a message, so that no lost message can lose it.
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

    /** Which command was refused, and why; or zero and no reason, if the game has moved the avatar. */
    public record Correction(
            long command, Refusal reason, @Nullable Origin origin) {
        public static final Correction BY_GAME = new Correction(0, Refusal.REFUSAL_UNSPECIFIED);

        public Correction(long command, Refusal reason) {
            this(command, reason, null);
        }
    }

    /** Where a teleport to another zone began. It is kept until that zone has found the destination open. */
    public record Origin(WorldKey world, Vec3 position) {}

    public @Nullable Origin teleportOrigin() {
        return correction == null ? null : correction.origin;
    }

    /** Whether the game has put it where it stands. */
    public boolean isTeleported() {
        return correction != null
                && correction.command == 0
                && verifierState.motion().walkMs() == 1;
    }

    public boolean isNpc() {
        return NpcIds.isNpc(id);
    }

    /** The motion that the zone and observers follow. */
    public Motion motion() {
        Motion stopping = verifierState.stopping();
        return stopping != null ? stopping : verifierState.motion();
    }

    /** Where its motion leads in its world, among the patches that it was made on. */
    public Track track(WorldInfo world) {
        return new Track(
                motion(),
                world.rules(),
                world.terrain().with(constraintHistory.bound().patches()));
    }

    /** Whether both have the same track. */
    public boolean movesLike(EntityState other) {
        return epoch == other.epoch
                && constraintHistory.bound().number()
                        == other.constraintHistory.bound().number()
                && motion().timeMs() == other.motion().timeMs()
                && motion().equals(other.motion());
    }

    /** Whether this is the same state as {@code other}, or a later one. */
    public boolean isAtLeast(EntityState other) {
        return epoch != other.epoch
                ? epoch > other.epoch
                : zone.equals(other.zone)
                        && lastCommand >= other.lastCommand
                        && gameplay.revision() >= other.gameplay.revision();
    }

    /** Whether its connection would do nothing differently for this than for {@code other}. State goes in letters. */
    public boolean playsLike(EntityState other) {
        return epoch == other.epoch
                && lastCommand == other.lastCommand
                && verifierState.equals(other.verifierState)
                && constraintHistory.newest().number()
                        == other.constraintHistory.newest().number()
                && gameplay.phase() == other.gameplay.phase()
                && gameplay.refs().amended() == other.gameplay.refs().amended()
                && gameplay.connectionInfo().version()
                        == other.gameplay.connectionInfo().version()
                && gameplay.lists().equals(other.gameplay.lists())
                && gameplay.visibility().equals(other.gameplay.visibility());
    }

    public EntityState with(GameplayState changed) {
        return new EntityState(id, epoch, zone, verifierState, constraintHistory, lastCommand, correction, changed);
    }

    public EntityState with(VerifierState changed) {
        return moved(zone, changed, constraintHistory, correction);
    }

    /** This very one, if that is its purse already. */
    public EntityState holding(Inventory inventory) {
        return inventory.version() == gameplay.refs().inventory().version()
                ? this
                : with(gameplay.with(gameplay.refs().with(inventory)));
    }

    public EntityState after(long command) {
        return new EntityState(id, epoch, zone, verifierState, constraintHistory, command, correction, gameplay);
    }

    public EntityState moved(
            ZoneKey newZone,
            VerifierState newVerified,
            MovementConstraintHistory newConstraintHistory,
            @Nullable Correction newCorrection) {
        return new EntityState(
                id, epoch, newZone, newVerified, newConstraintHistory, lastCommand, newCorrection, gameplay);
    }

    /** World time is part of the epoch, so that a keeper that remembers nothing still outbids the past. */
    public EntityState handedTo(ZoneKey owner, long nowMs) {
        return new EntityState(
                id,
                Math.max(epoch + 1, nowMs),
                owner,
                verifierState,
                constraintHistory,
                lastCommand,
                correction,
                gameplay);
    }
}
