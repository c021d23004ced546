package dev.plesio.server.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.session.login.Guests;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import java.util.List;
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
            64    | 0,0   | 0,0
            512   | 3,2   | 3,2
            1024  | 3,2   | 1,1
            20000 | 3,4   | 0,1
            20000 | -1,-5 | -1,-2
            """)
    void blocksGrowWithTheWorldUpToFourZonesASide(int worldM, String zone, String block) throws SettingsException {
        WorldInfo world =
                Settings.readWorld(null, List.of("world.size=" + worldM)).info();

        assertThat(new Shards(world).shardOf(new ActorAddress.OfZone(ZoneKey.parse(zone))))
                .isEqualTo(block);
    }

    @Test
    void blockHasFourNeighbours() {
        assertThat(Shards.neighbours("0,5")).containsExactlyInAnyOrder("-1,5", "1,5", "0,4", "0,6");
    }

    @Test
    void guestsSpreadEvenlyOverAFixedNumberOfShards() throws SettingsException {
        Shards shards = new Shards(Settings.readWorld(null, List.of()).info());
        Map<String, Long> players = IntStream.range(0, 12_800)
                .mapToObj(i -> shards.shardOf(new ActorAddress.OfPlayer(Guests.idOf("guest " + i))))
                .collect(Collectors.groupingBy(shard -> shard, Collectors.counting()));

        assertThat(players.values()).hasSize(64).allMatch(count -> count > 140 && count < 260);
    }
}
