package dev.plesio.server.core.messages;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.replication.Update;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a zone is told. Receiving any of these twice does no harm. */
public sealed interface ToZone
        permits ToAnyActor,
                ToZone.Admit,
                ToZone.Admitted,
                ToZone.Commands,
                ToZone.Remove,
                ToZone.Dispatched,
                ToZone.ConnectionChanged,
                ToZone.Subscribe,
                ToZone.Unsubscribe,
                ToZone.Forward,
                ToZone.NpcReport,
                ToZone.SubscribeGhosts,
                ToZone.Ghosts,
                ToZone.StayAwake,
                ToZone.Locate {
    /** Take this avatar. From a neighbour, which wants an {@link Admitted}; or with no sender, from its keeper. */
    record Admit(EntityState entity, @Nullable ZoneKey from) implements ToZone {}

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
    record Remove(long id, long epoch, @Nullable EntityState leaving) implements ToZone {}

    /** The avatar's Player has taken its dispatches up to this number. */
    record Dispatched(long id, long number) implements ToZone {}

    /** The avatar's connection has changed. */
    record ConnectionChanged(long id, ConnectionInfo connectionInfo) implements ToZone {}

    /** Begins or renews a mirror's subscription. */
    record Subscribe(long node, int loop, boolean needsSnapshot) implements ToZone {}

    record Unsubscribe(long node, int loop) implements ToZone {}

    /** Parcels from an entity's keeper, which believes it to be here during this epoch. */
    record Forward(long id, long epoch, List<ActorMessage> actorMessages) implements ToZone {}

    /** What a Player would be told of its avatar, for an NPC that this zone keeps. */
    record NpcReport(long id, ToPlayer news) implements ToZone {}

    /** Begins or renews a neighbour's subscription to ghosts and patches. */
    record SubscribeGhosts(ZoneKey from, boolean needsSnapshot) implements ToZone {}

    /**
     * A delta, snapshot or heartbeat of a neighbour's ghosts.
     *
     * @param patches all of the neighbour's own terrain patches
     * @param patchesKnown false while it is still loading them
     */
    record Ghosts(ZoneKey from, Update<Ghost> update, List<Patch> patches, boolean patchesKnown) implements ToZone {}

    /** A player is near one of this zone's NPCs; or, with {@code start}, is in its instance or about to appear nearby. */
    record StayAwake(boolean start) implements ToZone {}

    /** From a Player that has lost its memory. It follows the avatar through at most this many more zones. */
    record Locate(long id, int hops) implements ToZone {}
}
