package dev.plesio.server.cluster.placement;

import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.transport.NodeMessage.ForActor;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.jspecify.annotations.Nullable;

/**
 * Maps actors to shards. Each zone has a shard of its own, which is named as it is, so that it can move alone. Other
 * actors are hashed over a fixed number. No two shards have the same name, whatever their actors' types.
 */
public final class Shards implements ShardRegion.MessageExtractor {
    /** Pekko places only about 130 shards a second, so there are few, but enough to spread over a dozen nodes. */
    private static final int PLAYER_SHARDS = 64;

    private static final int NAME_SHARDS = 16;

    private static final int INSTANCE_SHARDS = 64;

    /** A made-up map for the shards of instances. */
    private static final WorldKey INSTANCES = new WorldKey("*", "");

    /**
     * Pekko never forgets a shard, so a map has at most this many a side, and a wider one wraps around. Zones that share
     * a shard are then far apart, and seldom busy together.
     */
    private static final int SIDE = 32;

    public static String shardOf(ActorAddress actor) {
        if (actor instanceof ActorAddress.OfZone of) {
            return wrap(of.zone()).toString();
        }
        ActorType type = ActorType.of(actor);
        int shards = type == ActorType.PLAYER ? PLAYER_SHARDS : NAME_SHARDS;
        return type.name() + Math.floorMod(ActorType.idOf(actor).hashCode(), shards);
    }

    @Override
    public @Nullable String entityId(Object message) {
        return message instanceof ForActor envelope ? ActorType.idOf(envelope.to()) : null;
    }

    @Override
    public Object entityMessage(Object envelope) {
        return ((ForActor) envelope).message();
    }

    @Override
    public String shardId(Object envelope) {
        return shardOf(((ForActor) envelope).to());
    }

    /** The shards of the eight zones around a shard's zones. */
    public static List<String> neighbours(String shard) {
        ZoneKey zone = ZoneKey.parse(shard);
        List<String> around = new ArrayList<>();
        for (int i = 0; i < 9 && !zone.world().equals(INSTANCES); i++) {
            if (i != 4) {
                around.add(wrap(zone.at(zone.column() + i % 3 - 1, zone.row() + i / 3 - 1))
                        .toString());
            }
        }
        return around;
    }

    /** An instance is on one node, and instances share a fixed number of shards. */
    private static ZoneKey wrap(ZoneKey zone) {
        return zone.world().isInstance()
                ? new ZoneKey(INSTANCES, Math.floorMod(zone.world().toString().hashCode(), INSTANCE_SHARDS), 0)
                : zone.at(Math.floorMod(zone.column(), SIDE), Math.floorMod(zone.row(), SIDE));
    }
}
