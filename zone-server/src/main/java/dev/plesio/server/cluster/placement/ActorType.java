package dev.plesio.server.cluster.placement;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Migration;

/**
 * A type of actor, each of which has a shard region of its own. If several wait to migrate, the one that is listed
 * first goes first. Channels and groups lead because no command waits for them, and the first migration is slow: it
 * loads the code that all migrations need.
 */
public enum ActorType {
    CHANNEL(4, 2_000),
    GROUP(4, 3_500),
    PLAYER(3, 5_500),
    ZONE(2, 8_500);

    /** A sharded actor's id cannot be empty, and a channel's name can. */
    private static final String CHANNEL_PREFIX = "#";

    /**
     * How many shards migrate off a leaving node together. The coordinator makes two writes for each shard, one after
     * another, while the shard's actors wait. Pekko by itself would make all of the node's shards wait at once.
     */
    final int shardsAtOnce;

    /**
     * Rebalancing starts once no node has joined or left for this long. So a new node first finishes starting, and then
     * loads the classes of one type at a time.
     */
    final long stableMs;

    ActorType(int shardsAtOnce, long stableMs) {
        this.shardsAtOnce = shardsAtOnce;
        this.stableMs = stableMs;
    }

    public static ActorType of(ActorAddress actor) {
        if (actor instanceof ActorAddress.OfZone) {
            return ZONE;
        } else if (actor instanceof ActorAddress.OfPlayer) {
            return PLAYER;
        }
        return actor instanceof ActorAddress.OfChannel ? CHANNEL : GROUP;
    }

    /** The name by which Cluster Sharding knows an actor among those of its type. */
    static String idOf(ActorAddress actor) {
        if (actor instanceof ActorAddress.OfZone of) {
            return of.zone().toString();
        } else if (actor instanceof ActorAddress.OfPlayer of) {
            return Long.toString(of.id());
        }
        return actor instanceof ActorAddress.OfChannel of ? CHANNEL_PREFIX + of.name() : actor.toString();
    }

    /** Builds the actor that has this {@linkplain #idOf id}. */
    public Migration<?, ?> create(String id, ActorFactory factory) {
        return switch (this) {
            case CHANNEL -> factory.channel(id.substring(CHANNEL_PREFIX.length()));
            case GROUP -> factory.group(ActorAddress.OfGroup.parse(id));
            case PLAYER -> factory.player(Long.parseLong(id));
            case ZONE -> factory.zone(ZoneKey.parse(id));
        };
    }
}
