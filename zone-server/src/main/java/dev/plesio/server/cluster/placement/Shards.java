package dev.plesio.server.cluster.placement;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;

/** Maps actors to shards. A zone's shard is a square block of zones. Other actors are hashed over a fixed number. */
public final class Shards {
    /** Pekko places only about 130 shards a second, so there are few, but enough to spread over a dozen nodes. */
    private static final int PLAYER_SHARDS = 64;

    private static final int NAME_SHARDS = 16;

    private static final int INSTANCE_SHARDS = 32;

    /** A made-up map for the shards of instances. Their columns are two apart, so that none counts as a neighbour. */
    private static final WorldKey INSTANCES = new WorldKey("*", "");

    private static final int MAX_BLOCK_SIDE = 4;
    private static final int BLOCKS_ACROSS_SMALL_WORLD = 4;

    private Shards() {}

    /** Larger blocks keep more borders inside a node, but a small world must still have enough to share out. */
    public static <M> ShardingMessageExtractor<ShardingEnvelope<M>, M> forZones(WorldInfo world) {
        Vec3 size = world.terrain().high().minus(world.terrain().low());
        int zonesAcross = (int) (Math.max(size.x(), size.y()) / world.grid().zoneSizeM());
        int side = Math.max(1, Math.min(MAX_BLOCK_SIDE, zonesAcross / BLOCKS_ACROSS_SMALL_WORLD));
        return new Extractor<>(name -> {
            ZoneKey zone = ZoneKey.parse(name);
            if (zone.world().isInstance()) {
                // An instance is on one node. Pekko never forgets a shard, so instances share a fixed number.
                return new ZoneKey(
                                INSTANCES,
                                2 * Math.floorMod(zone.world().toString().hashCode(), INSTANCE_SHARDS),
                                0)
                        .toString();
            }
            return zone.at(Math.floorDiv(zone.column(), side), Math.floorDiv(zone.row(), side))
                    .toString();
        });
    }

    public static <M> ShardingMessageExtractor<ShardingEnvelope<M>, M> forPlayers() {
        return new Extractor<>(name -> Integer.toString(Math.floorMod(name.hashCode(), PLAYER_SHARDS)));
    }

    /** For channels and for groups. */
    public static <M> ShardingMessageExtractor<ShardingEnvelope<M>, M> forNames() {
        return new Extractor<>(name -> Integer.toString(Math.floorMod(name.hashCode(), NAME_SHARDS)));
    }

    static boolean isForInstances(String shard) {
        return shard.endsWith("@" + INSTANCES.map());
    }

    /** The four blocks of zones that share a border with this one. */
    public static List<String> neighbours(String shard) {
        ZoneKey block = ZoneKey.parse(shard);
        return Stream.of(
                        block.at(block.column() - 1, block.row()),
                        block.at(block.column() + 1, block.row()),
                        block.at(block.column(), block.row() - 1),
                        block.at(block.column(), block.row() + 1))
                .map(ZoneKey::toString)
                .toList();
    }

    private static final class Extractor<M> extends ShardingMessageExtractor<ShardingEnvelope<M>, M> {
        private final UnaryOperator<String> shardOfActor;

        Extractor(UnaryOperator<String> shardOfActor) {
            this.shardOfActor = shardOfActor;
        }

        @Override
        public String entityId(ShardingEnvelope<M> envelope) {
            return envelope.entityId();
        }

        @Override
        public String shardId(String entityId) {
            return shardOfActor.apply(entityId);
        }

        @Override
        public M unwrapMessage(ShardingEnvelope<M> envelope) {
            return envelope.message();
        }
    }
}
