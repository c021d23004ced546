package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.mock.MockProbes.Fate;
import dev.plesio.bots.probe.InventoryErrors;
import dev.plesio.bots.probe.ProbeRun;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the probes of a chaos run find out about a server that has one defect. */
class ProbeRunTest {
    private final Plan plan = Plan.builder().count(5).behaviour(Behaviour.CROWD).build();
    private final ProbeRun probeRun = plan.probeRun();
    private final Rig rig = new Rig(Worlds.flat(200), plan, probeRun).ramp();
    private Optional<Duration> maxOutage = Optional.empty();

    ProbeRunTest() {
        probeRun.measureFrom(rig.time.nowNs());
    }

    @Test
    void correctServerIsProbedTenTimesASecondAndLosesNothing() {
        int before = rig.server.probes.probes;
        rig.run(10);

        assertThat(rig.server.probes.probes - before).isEqualTo(5 * 100);
        assertThat(outageMs()).isBetween(1L, 50L);
        assertThat(counted().transfers()).isGreaterThan(30);
        assertThat(rig.report().with(chaosResult()).failures()).isEmpty();
        assertThat(rig.figure("sync.predicted")).isZero();
    }

    /** Each fate is the debits, the credits, and the verdict: Accepted, Refused or Unknown. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "acknowledged but not made,           00A,         1, 0",
        "three of those,                      00A 00A 00A, 3, 0",
        "made twice,                          22A,         0, 1",
        "taken from the giver alone,          10A,         1, 0",
        "given to the taker alone,            01A,         0, 1",
        "refused and not made,                00R,         0, 0",
        "refused but made,                    11R,         0, 1",
        "unknown and made or not,             11U 00U 11U, 0, 0",
        "unknown and made twice,              22U,         0, 1",
        "unknown and taken from the giver,    10U,         1, 0",
        "unknown and given to the taker,      01U,         0, 1"
    })
    void inventoriesAreComparedWithTheVerdicts(String story, String fates, long lost, long duplicated) {
        InventoryErrors found = after(fates);

        assertThat(List.of(found.lost(), found.duplicated(), found.uncounted())).containsExactly(lost, duplicated, 0L);
        assertThat(found.unknown())
                .isEqualTo(fates.chars().filter(c -> c == 'U').count());
        assertThat(chaosResult().failures()).hasSize(lost + duplicated > 0 ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"00A 11U", "00A 22A"})
    void lostTransferCannotHideBehindAnother(String fates) {
        InventoryErrors found = after(fates);

        assertThat(found.lost() + found.duplicated()).isPositive();
    }

    @Test
    void holdingsThatCannotBeCountedFailTheRun() {
        rig.run(3).server.probes.serves = player -> player != 1002;

        assertThat(counted().uncounted()).isEqualTo(2);
        assertThat(chaosResult().failures()).containsExactly("pairs of bots whose holdings could not be counted: 2");
    }

    @Test
    void outageIsTheLongestWaitOfAnyBotAlsoWhileItLasts() {
        rig.server.probes.serves = player -> player != 1002;
        rig.run(3);
        assertThat(outageMs()).isBetween(2_900L, 3_000L);
        assertThat(probeRun.waitingSince(rig.time.nowNs() - 500_000_000)).isOne();

        rig.server.probes.serves = player -> true;
        rig.run(5);
        assertThat(outageMs()).isBetween(2_950L, 3_150L);
        assertThat(probeRun.waitingSince(rig.time.nowNs() - 500_000_000)).isZero();
    }

    @Test
    void outageFailsTheRunOnlyIfItIsLongerThanTheLimit() {
        rig.server.probes.serves = player -> player != 1002;
        rig.run(3).server.probes.serves = player -> true;
        counted();

        maxOutage = Optional.of(Duration.ofMillis(outageMs()));
        assertThat(chaosResult().failures()).isEmpty();
        maxOutage = Optional.of(Duration.ofMillis(outageMs() - 1));
        assertThat(chaosResult().failures()).singleElement().asString().contains(outageMs() + " ms", "--max-outage");
    }

    @Test
    void outageEndsEvenIfTheVerdictsOfAllOfItAreLost() {
        rig.server.probes.serves = player -> player != 1002;
        rig.run(15).server.probes.serves = player -> true;
        rig.run(5);

        assertThat(outageMs()).isBetween(15_000L, 16_100L);
    }

    private InventoryErrors after(String fates) {
        for (String fate : fates.split(" ", -1)) {
            Refusal verdict = switch (fate.charAt(2)) {
                case 'A' -> Refusal.REFUSAL_UNSPECIFIED;
                case 'U' -> Refusal.REFUSAL_TIMED_OUT;
                default -> Refusal.REFUSAL_BY_RULE;
            };
            rig.server.probes.fates.add(new Fate(fate.charAt(0) - '0', fate.charAt(1) - '0', verdict));
        }
        rig.run(9);
        assertThat(rig.server.probes.fates).isEmpty();
        return counted();
    }

    private InventoryErrors counted() {
        probeRun.startFinalCount();
        rig.run(6);
        return probeRun.inventoryErrors();
    }

    private ChaosResult chaosResult() {
        rig.context.impact.judgeOutsideFault();
        return new ChaosResult(
                "kill",
                Duration.ofMillis(outageMs()),
                maxOutage,
                rig.context.impact,
                probeRun.inventoryErrors(),
                List.of(),
                List.of());
    }

    private long outageMs() {
        return probeRun.outage(rig.time.nowNs()).lengthNs() / 1_000_000;
    }
}
