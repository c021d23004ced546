package dev.plesio.server.core.messages;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.runtime.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages that a zone accepts. Receiving any of them twice does no harm. */
public sealed interface ToZone permits ToAnyActor, ToZone.OnlyZone {
    /** Those that no other actor accepts. */
    sealed interface OnlyZone extends ToZone {}

    /**
     * Asks the zone to take ownership of an entity.
     *
     * @param from the zone that is handing it off, and awaits {@link Admitted}; null if the sender is its tracker
     */
    record Admit(EntityState entity, @Nullable ZoneKey from) implements OnlyZone {}

    /** Acknowledges the hand-off that gave the entity this epoch. */
    record Admitted(long id, long epoch) implements OnlyZone {}

    /**
     * Commands for an avatar that its tracker believes to be here under this epoch. They start at the oldest that is
     * unacknowledged.
     *
     * @param avatarMessagesAck a piggybacked {@link AvatarMessagesAck}
     */
    record Commands(long id, long epoch, List<Command> commands, long avatarMessagesAck) implements OnlyZone {}

    /**
     * Moves that come straight from an avatar's connection, starting at the oldest that the zone has not acknowledged.
     * The zone takes them only if the avatar still has this epoch and this last actor message. So any message from the
     * player actor shuts out a connection that is no longer told of the avatar.
     */
    record Moves(long id, long epoch, long lastActorMessage, Session session, List<Command> moves) implements OnlyZone {
        /** How long a zone may wait before it reports accepted moves to the player actor. */
        public static final long REPORT_DELAY_MS = 1_000;
    }

    /**
     * Removes the entity if its epoch is this or lower. If it has yet to arrive, it is refused when it does.
     *
     * @param leaving the entity as its tracker knows it; null if this only removes a stray copy
     */
    record Remove(long id, long epoch, @Nullable EntityState leaving) implements OnlyZone {}

    /** Acknowledges the avatar's pending client messages up to this number: its player actor has them. */
    record AvatarMessagesAck(long id, long number) implements OnlyZone {}

    /** The avatar's connection has changed. */
    record ConnectionChanged(long id, ConnectionInfo connectionInfo) implements OnlyZone {}

    /** Begins or renews a gateway loop's subscription to the zone's deltas. */
    record Subscribe(long node, int loop, boolean needsSnapshot) implements OnlyZone {}

    /** The same for its solid entities, in a game that has any. */
    record SubscribeSolids(long node, int loop, boolean needsSnapshot) implements OnlyZone {}

    /** The same for the entities that are seen from afar, and no others. Either subscription replaces the other. */
    record SubscribeFar(long node, int loop, boolean needsSnapshot) implements OnlyZone {}

    /** Ends either subscription. */
    record Unsubscribe(long node, int loop) implements OnlyZone {}

    /**
     * Actor messages for an entity that its tracker believes to be here under this epoch. An empty list only asks for a
     * report.
     */
    record Forward(long id, long epoch, List<ActorMessage> actorMessages) implements OnlyZone {}

    /**
     * A zone's report on an NPC whose tracker is in this zone. For an avatar, the same report goes to the player actor.
     */
    record NpcReport(long id, ToPlayer report) implements OnlyZone {}

    /** Begins or renews a neighbour's subscription to ghosts and patches. */
    record SubscribeGhosts(ZoneKey from, boolean needsSnapshot) implements OnlyZone {}

    /**
     * A delta, snapshot or heartbeat of a neighbour's ghosts.
     *
     * @param patches all of the neighbour's own terrain patches
     * @param patchesKnown false while it is still loading them
     */
    record Ghosts(ZoneKey from, Update<Ghost> update, List<Patch> patches, boolean patchesKnown) implements OnlyZone {}

    /**
     * Keeps the zone from sleeping, since a player is near one of its NPCs.
     *
     * @param start true if a player is in the zone's instance or about to appear nearby, so the zone must also start
     */
    record StayAwake(boolean start) implements OnlyZone {}

    /**
     * Asks for a report on an avatar, from a player actor that has restarted after a crash.
     *
     * @param hops how many more times the request may be forwarded to a zone that the avatar was handed to
     * @param asked the zone that was asked first, for {@link ToPlayer.NotLocated}; null if that answer is not wanted
     */
    record Locate(long id, int hops, @Nullable ZoneKey asked) implements OnlyZone {}

    /** Has the zone read whether it is pinned, and start if so. */
    record LoadPin() implements OnlyZone {}

    /**
     * Begins or renews a player's subscription to the inventory of an NPC that this zone tracks.
     *
     * @param position the player's
     * @param knownVersion of the inventory that the player has, or -1
     */
    record ViewInventory(long player, long npc, Vec3 position, long knownVersion) implements OnlyZone {}
}
