package dev.plesio.server.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShardLocationsTest {
    private final List<String> arrivals = new ArrayList<>();
    private final ShardLocations locations = new ShardLocations(arrivals::add);

    @Test
    void announcementHoldsUntilItIsReplacedOrItsNodeFallsSilent() {
        locations.learn(1, List.of("a", "b"), 0);
        locations.learn(2, List.of("c"), 0);
        locations.learn(1, List.of("a"), 1_000);

        assertThat(locations.nodeOf("a", 3_500)).hasValue(1);
        assertThat(locations.nodeOf("b", 1_000)).isEmpty();
        assertThat(locations.nodeOf("c", 2_999)).hasValue(2);
        assertThat(locations.nodeOf("c", 3_000)).isEmpty();
    }

    @Test
    void nodeAnnouncesAShardWhileThatHasActorsHere() {
        locations.learn(1, List.of("a"), 0);
        locations.host("a", "actor", 0);
        locations.host("a", "actor", 0);
        locations.release("a");

        assertThat(locations.own()).containsExactly("a");
        assertThat(locations.nodeOf("a", 0)).isEmpty();
        locations.release("a");
        assertThat(locations.own()).isEmpty();
    }

    @Test
    void arrivalIsReportedOnceAndAddsToItsNodesAnnouncement() {
        locations.host("a", "actor", 0);
        locations.host("a", "actor", 0);
        locations.learn(1, List.of("b"), 0);
        locations.learn(2, List.of("c"), 0);
        locations.learn(2, "b", 10);

        assertThat(arrivals).containsExactly("a");
        assertThat(locations.nodeOf("b", 10)).hasValue(2);
        assertThat(locations.nodeOf("c", 10)).hasValue(2);
    }

    @Test
    void shardThatHasBeenAwayIsNewAgain() {
        assertThat(locations.host("a", "first actor", 10)).isEqualTo(10);
        assertThat(locations.host("a", "first actor", 20)).isEqualTo(10);
        assertThat(locations.host("a", "second actor", 30)).isEqualTo(30);
    }
}
