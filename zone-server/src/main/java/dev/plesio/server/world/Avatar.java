package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.NpcIds;
import dev.plesio.server.game.Persona;
import dev.plesio.server.store.Purse;
import org.jspecify.annotations.Nullable;

/**
 * An entity, a player's or an NPC: all that a hand-off carries.
 *
 * @param epoch rises with each change of owner; the highest wins everywhere
 * @param zone the owner during this epoch
 * @param lastCommand the number of the last command that took effect
 * @param pullback the last refusal. It is state and not a message, so that no lost message can lose it.
 */
public record Avatar(
        long id,
        long epoch,
        ZoneKey zone,
        Verified verified,
        Footholds footholds,
        long lastCommand,
        @Nullable Pullback pullback,
        Persona persona) {

    /** Which command was refused, and why; or zero and no reason, if the game has moved the avatar. */
    public record Pullback(
            long command, Refusal reason, @Nullable Origin origin) {
        static final Pullback BY_GAME = new Pullback(0, Refusal.REFUSAL_UNSPECIFIED);

        public Pullback(long command, Refusal reason) {
            this(command, reason, null);
        }
    }

    /** Where a teleport to another zone began. It is kept until that zone has found the destination open. */
    public record Origin(WorldKey world, Vec3 position) {}

    @Nullable
    Origin teleportOrigin() {
        return pullback == null ? null : pullback.origin;
    }

    /** Whether the game has put it where it stands. */
    boolean isTeleported() {
        return pullback != null && pullback.command == 0 && verified.motion().walkMs() == 1;
    }

    public boolean isNpc() {
        return NpcIds.isNpc(id);
    }

    /** The motion that the zone and observers follow. */
    public Motion motion() {
        Motion stopping = verified.stopping();
        return stopping != null ? stopping : verified.motion();
    }

    /** Where its motion leads in its world, among the patches that it was made on. */
    public Track track(WorldInfo world) {
        return new Track(
                motion(), world.rules(), world.terrain().with(footholds.bound().patches()));
    }

    /** Whether both have the same track. */
    boolean movesLike(Avatar other) {
        return epoch == other.epoch
                && footholds.bound().number() == other.footholds.bound().number()
                && motion().timeMs() == other.motion().timeMs()
                && motion().equals(other.motion());
    }

    /** Whether this is the same state as {@code other}, or a later one. */
    public boolean isAtLeast(Avatar other) {
        return epoch != other.epoch
                ? epoch > other.epoch
                : zone.equals(other.zone)
                        && lastCommand >= other.lastCommand
                        && persona.revision() >= other.persona.revision();
    }

    /** Whether its connection would do nothing differently for this than for {@code other}. State goes in letters. */
    boolean playsLike(Avatar other) {
        return epoch == other.epoch
                && lastCommand == other.lastCommand
                && verified.equals(other.verified)
                && footholds.newest().number() == other.footholds.newest().number()
                && persona.phase() == other.persona.phase()
                && persona.belongings().amended() == other.persona.belongings().amended()
                && persona.line().version() == other.persona.line().version()
                && persona.lists().equals(other.persona.lists())
                && persona.visibility().equals(other.persona.visibility());
    }

    Avatar with(Persona changed) {
        return new Avatar(id, epoch, zone, verified, footholds, lastCommand, pullback, changed);
    }

    Avatar with(Verified changed) {
        return moved(zone, changed, footholds, pullback);
    }

    /** This very one, if that is its purse already. */
    Avatar holding(Purse purse) {
        return purse.version() == persona.belongings().purse().version()
                ? this
                : with(persona.with(persona.belongings().with(purse)));
    }

    Avatar after(long command) {
        return new Avatar(id, epoch, zone, verified, footholds, command, pullback, persona);
    }

    Avatar moved(ZoneKey newZone, Verified newVerified, Footholds newFootholds, @Nullable Pullback newPullback) {
        return new Avatar(id, epoch, newZone, newVerified, newFootholds, lastCommand, newPullback, persona);
    }

    /** World time is part of the epoch, so that a keeper that remembers nothing still outbids the past. */
    Avatar handedTo(ZoneKey owner, long nowMs) {
        return new Avatar(id, Math.max(epoch + 1, nowMs), owner, verified, footholds, lastCommand, pullback, persona);
    }
}
