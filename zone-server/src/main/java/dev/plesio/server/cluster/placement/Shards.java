package dev.plesio.server.cluster.placement;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.cluster.transport.NodeMessage.ForActor;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.List;
import java.util.stream.Stream;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.jspecify.annotations.Nullable;

/**
 * Maps actors to shards. A zone's shard is a square block of zones, and is named as a zone is. Other actors are hashed
 * over a fixed number. No two shards have the same name, whatever their actors' types.
 */
public final class Shards implements ShardRegion.MessageExtractor {
    /** Pekko places only about 130 shards a second, so there are few, but enough to spread over a dozen nodes. */
    private static final int PLAYER_SHARDS = 64;

    private static final int NAME_SHARDS = 16;

    private static final int INSTANCE_SHARDS = 32;

    /** A made-up map for the shards of instances. Their columns are two apart, so that none counts as a neighbour. */
    private static final WorldKey INSTANCES = new WorldKey("*", "");

    private static final int MAX_BLOCK_SIDE = 4;
    private static final int BLOCKS_ACROSS_SMALL_WORLD = 4;

    private final int blockSide;

    /** Larger blocks keep more borders inside a node, but a small world must still have enough to share out. */
    public Shards(WorldInfo world) {
        Vec3 size = world.terrain().high().minus(world.terrain().low());
        int zonesAcross = (int) (Math.max(size.x(), size.y()) / world.grid().zoneSizeM());
        this.blockSide = Math.max(1, Math.min(MAX_BLOCK_SIDE, zonesAcross / BLOCKS_ACROSS_SMALL_WORLD));
    }

    public String shardOf(ActorAddress actor) {
        if (actor instanceof ActorAddress.OfZone of) {
            return blockOf(of.zone()).toString();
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

    static boolean isForInstances(String shard) {
        return shard.endsWith("@" + INSTANCES.map());
    }

    /** The four blocks of zones that share a border with this one. */
    static List<String> neighbours(String shard) {
        ZoneKey block = ZoneKey.parse(shard);
        return Stream.of(
                        block.at(block.column() - 1, block.row()),
                        block.at(block.column() + 1, block.row()),
                        block.at(block.column(), block.row() - 1),
                        block.at(block.column(), block.row() + 1))
                .map(ZoneKey::toString)
                .toList();
    }

    /** An instance is on one node. Pekko never forgets a shard, so instances share a fixed number. */
    private ZoneKey blockOf(ZoneKey zone) {
        return zone.world().isInstance()
                ? new ZoneKey(
                        INSTANCES, 2 * Math.floorMod(zone.world().toString().hashCode(), INSTANCE_SHARDS), 0)
                : zone.at(Math.floorDiv(zone.column(), blockSide), Math.floorDiv(zone.row(), blockSide));
    }
}
