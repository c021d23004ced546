package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Likeness;
import dev.plesio.server.game.Line;
import dev.plesio.server.mail.Parcel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a zone is told. Receiving any of these twice does no harm. */
public sealed interface ToZone
        permits Carriage,
                ToZone.Admit,
                ToZone.Admitted,
                ToZone.Commands,
                ToZone.Remove,
                ToZone.Dispatched,
                ToZone.Restate,
                ToZone.Watch,
                ToZone.Unwatch,
                ToZone.Forward,
                ToZone.News,
                ToZone.Listen,
                ToZone.Ghosts,
                ToZone.StayAwake,
                ToZone.Seek {
    /** Take this avatar. From a neighbour, which wants an {@link Admitted}; or with no sender, from its keeper. */
    record Admit(Avatar avatar, @Nullable ZoneKey from) implements ToZone {}

    /** The neighbour has dealt with the hand-off that opened this epoch. */
    record Admitted(long id, long epoch) implements ToZone {}

    /**
     * Commands for an avatar that its keeper believes to be here during this epoch.
     *
     * @param dispatched as in {@link Dispatched}
     */
    record Commands(long id, long epoch, List<Command> commands, long dispatched) implements ToZone {}

    /**
     * The keeper wants the entity gone, if its epoch is this or lower, and also if it has yet to arrive.
     *
     * @param leaving the entity as the keeper knows it, unless this is only a stray copy
     */
    record Remove(long id, long epoch, @Nullable Avatar leaving) implements ToZone {}

    /** The avatar's Player has taken its dispatches up to this number. */
    record Dispatched(long id, long number) implements ToZone {}

    /** The avatar's connection has changed. */
    record Restate(long id, Line line) implements ToZone {}

    /** Begins or renews a mirror's subscription. */
    record Watch(long node, int loop, boolean needsSnapshot) implements ToZone {}

    record Unwatch(long node, int loop) implements ToZone {}

    /** Parcels from an entity's keeper, which believes it to be here during this epoch. */
    record Forward(long id, long epoch, List<Parcel> parcels) implements ToZone {}

    /** What a Player would be told of its avatar, for an NPC that this zone keeps. */
    record News(long id, ToPlayer news) implements ToZone {}

    /** Begins or renews a neighbour's subscription to ghosts and patches. */
    record Listen(ZoneKey from, boolean afresh) implements ToZone {}

    /** A neighbour's changes; or if {@code afresh}, the beginning of all that it has. Its patches are always whole. */
    record Ghosts(
            ZoneKey from,
            long incarnation,
            long sequence,
            boolean afresh,
            List<Likeness> ghosts,
            List<ToMirror.Departure> departures,
            List<Patch> patches,
            boolean doorsKnown)
            implements ToZone {}

    /** A player is near one of this zone's NPCs; or, with {@code start}, is in its instance or about to appear nearby. */
    record StayAwake(boolean start) implements ToZone {}

    /** From a Player that has lost its memory. It follows the avatar through at most this many more zones. */
    record Seek(long id, int hops) implements ToZone {}
}
