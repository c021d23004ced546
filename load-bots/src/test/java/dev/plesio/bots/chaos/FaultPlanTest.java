package dev.plesio.bots.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.bots.cluster.ClusterException;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultPlanTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest(name = "{0} of {1} nodes, losing {2}")
    @CsvSource({
        "PARTITION, 3, 3,  true",
        "PARTITION, 3, 1,  false",
        "PARTITION, 3, 12, false",
        "PARTITION, 2, 1,  true",
        "PARTITION, 2, 12, false",
        "BLIP,      3, '', true",
        "BLIP,      3, 3,  true",
        "BLIP,      3, 12, false",
        "BLIP,      3, 23, false",
        "LINK,      3, '', true",
        "LINK,      3, 3,  true",
        "LINK,      3, 1,  true",
        "LINK,      3, 2,  false",
        "LINK,      3, 13, false",
        "KILL,      3, 2,  false",
        "ROLLING,   3, 3,  false"
    })
    void faultMayCostOnlyOneNodeThatItAffects(Fault fault, int nodes, String lost, boolean allowed)
            throws ClusterException {
        Set<Integer> numbers = lost.chars().mapToObj(digit -> digit - '0').collect(Collectors.toSet());

        assertThat(plan(fault, nodes, null).mayCost(numbers)).isEqualTo(allowed);
    }

    @Test
    void blipLastsOneToFiveSecondsUnlessItsLengthIsGiven() throws ClusterException {
        LongSummaryStatistics lengthsMs = new LongSummaryStatistics();
        for (int run = 0; run < 200; run++) {
            lengthsMs.accept(plan(Fault.BLIP, 3, null).length().toMillis());
        }

        assertThat(lengthsMs.getMin()).isBetween(1_000L, 1_200L);
        assertThat(lengthsMs.getMax()).isBetween(4_800L, 5_000L);
        assertThat(plan(Fault.BLIP, 3, Duration.ofMillis(3_217)).length()).hasMillis(3_217);
    }

    @Test
    void linkNeedsAThirdNode() {
        assertThatThrownBy(() -> plan(Fault.LINK, 2, null)).hasMessageContaining("--nodes 3 or more");
    }

    private FaultPlan plan(Fault fault, int nodes, Duration length) throws ClusterException {
        return FaultPlan.of(fault, nodes, nodes, null, length, null, null, random);
    }
}
