package dev.plesio.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HomesTest {
    private final List<String> arrivals = new ArrayList<>();
    private final Homes homes = new Homes(arrivals::add);

    @Test
    void claimHoldsUntilItIsWithdrawnOrItsNodeFallsSilent() {
        homes.learn(1, List.of("a", "b"), 0);
        homes.learn(2, List.of("c"), 0);
        homes.learn(1, List.of("a"), 1_000);

        assertThat(homes.nodeOf("a", 3_500)).hasValue(1);
        assertThat(homes.nodeOf("b", 1_000)).isEmpty();
        assertThat(homes.nodeOf("c", 2_999)).hasValue(2);
        assertThat(homes.nodeOf("c", 3_000)).isEmpty();
    }

    @Test
    void nodeClaimsAShardWhileThatHasEntitiesHere() {
        homes.learn(1, List.of("a"), 0);
        homes.host("a", "actor", 0);
        homes.host("a", "actor", 0);
        homes.release("a");

        assertThat(homes.own()).containsExactly("a");
        assertThat(homes.nodeOf("a", 0)).isEmpty();
        homes.release("a");
        assertThat(homes.own()).isEmpty();
    }

    @Test
    void arrivalIsToldOnceAndAddsToWhatItsNodeHasClaimed() {
        homes.host("a", "actor", 0);
        homes.host("a", "actor", 0);
        homes.learn(1, List.of("b"), 0);
        homes.learn(2, List.of("c"), 0);
        homes.learn(2, "b", 10);

        assertThat(arrivals).containsExactly("a");
        assertThat(homes.nodeOf("b", 10)).hasValue(2);
        assertThat(homes.nodeOf("c", 10)).hasValue(2);
    }

    @Test
    void shardThatHasBeenAwayIsNewAgain() {
        assertThat(homes.host("a", "first actor", 10)).isEqualTo(10);
        assertThat(homes.host("a", "first actor", 20)).isEqualTo(10);
        assertThat(homes.host("a", "second actor", 30)).isEqualTo(30);
    }
}
