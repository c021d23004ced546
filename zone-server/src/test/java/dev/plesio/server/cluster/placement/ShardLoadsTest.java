package dev.plesio.server.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.transport.NodeMessage.ShardLoad;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShardLoadsTest {
    private final ShardLoads loads = new ShardLoads();

    @Test
    void zonesThatShareAShardAreSummedUnderTheBusiest() {
        assertThat(loads.sum(Map.of(new ZoneKey(1, 0), 0.25, new ZoneKey(33, 0), 0.5, new ZoneKey(2, 0), 0.125)))
                .containsExactly(new ShardLoad(new ZoneKey(33, 0), 0.75), new ShardLoad(new ZoneKey(2, 0), 0.125));
    }

    @Test
    void movedShardKeepsItsLoadUntilItsNewNodeHasWarmedUp() {
        report(1, 0.1, 0);
        report(1, 0.2, 1_000);

        report(2, 0.9, 2_000);
        report(2, 0.8, 1_000 + ShardLoads.WARM_UP_MS);
        assertThat(loads.current(1_000 + ShardLoads.WARM_UP_MS)).isEqualTo(Map.of("1,0", 0.2));

        report(2, 0.3, 2_000 + ShardLoads.WARM_UP_MS);
        assertThat(loads.current(2_000 + ShardLoads.WARM_UP_MS)).isEqualTo(Map.of("1,0", 0.3));
    }

    @Test
    void loadOutlivesItsNodeForAWhile() {
        report(1, 0.1, 0);

        assertThat(loads.current(10_000)).containsKey("1,0");
        assertThat(loads.current(20_000)).isEmpty();
    }

    private void report(long node, double cores, long nowMs) {
        loads.learn(node, List.of(new ShardLoad(new ZoneKey(1, 0), cores)), nowMs);
    }
}
