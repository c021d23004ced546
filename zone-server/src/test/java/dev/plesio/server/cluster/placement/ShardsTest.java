package dev.plesio.server.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.session.login.Guests;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShardsTest {
    @ParameterizedTest
    @CsvSource({"0,0", "-1,7", "2147483647,-2147483648"})
    void zoneIsFoundAgainByItsName(int column, int row) {
        ZoneKey zone = new ZoneKey(column, row);

        assertThat(ZoneKey.parse(zone.toString())).isEqualTo(zone);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3,2      | 3,2
            31,0     | 31,0
            35,66    | 3,2
            -1,-5    | 31,27
            3,2@cave | 3,2@cave
            """)
    void zoneSharesItsShardOnlyWithDistantOnes(String zone, String shard) {
        assertThat(Shards.shardOf(new ActorAddress.OfZone(ZoneKey.parse(zone)))).isEqualTo(shard);
    }

    @Test
    void neighboursWrapAroundAsShardsDo() {
        assertThat(Shards.neighbours("0,5"))
                .containsExactlyInAnyOrder("31,4", "0,4", "1,4", "31,5", "1,5", "31,6", "0,6", "1,6");
    }

    @Test
    void instanceIsOneShardWithoutNeighbours() {
        WorldKey instance = new WorldKey("cave", "7");
        String shard = Shards.shardOf(new ActorAddress.OfZone(new ZoneKey(instance, 0, 0)));

        assertThat(Shards.shardOf(new ActorAddress.OfZone(new ZoneKey(instance, 5, 1))))
                .isEqualTo(shard);
        assertThat(Shards.neighbours(shard)).isEmpty();
    }

    @Test
    void guestsSpreadEvenlyOverAFixedNumberOfShards() {
        Map<String, Long> players = IntStream.range(0, 12_800)
                .mapToObj(i -> Shards.shardOf(new ActorAddress.OfPlayer(Guests.idOf("guest " + i))))
                .collect(Collectors.groupingBy(shard -> shard, Collectors.counting()));

        assertThat(players.values()).hasSize(64).allMatch(count -> count > 140 && count < 260);
    }
}
