package dev.plesio.server.watchdog;

import static dev.plesio.server.watchdog.Suspensions.PROBATION_MS;
import static dev.plesio.server.watchdog.Suspensions.STOP_BURST;
import static dev.plesio.server.watchdog.Suspensions.STOP_EVERY_MS;
import static dev.plesio.server.watchdog.Suspensions.SUSPENSION_MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SuspensionsTest {
    private final Suspensions here = new Suspensions();

    @Test
    void stopSuspendsTheRuleForThatEntityAloneAndNotForEver() {
        here.stopped("Wave", "ann", 0);

        assertThat(here.allows("Wave", "ann", SUSPENSION_MS - 1)).isFalse();
        assertThat(here.allows("Wave", "bob", SUSPENSION_MS - 1)).isTrue();
        assertThat(here.allows("Wave", "ann", SUSPENSION_MS)).isTrue();
        assertThat(here.isOnProbation("Wave", () -> PROBATION_MS - 1)).isTrue();
        assertThat(here.isOnProbation("Wave", () -> PROBATION_MS)).isFalse();
        assertThat(here.isOnProbation("Strike", () -> 0)).isFalse();
    }

    @Test
    void streamOfNewEntitiesGetsFewRunsAndDoesNotAffectTrustedOnes() {
        assertThat(stopsAmong(0, 1)).isEqualTo(1);
        here.returned("Wave", "honest");

        assertThat(stopsAmong(1, 1_000)).isEqualTo(STOP_BURST - 1);
        assertThat(here.allows("Wave", "honest", 0)).isTrue();
        assertThat(here.allows("Wave", "newcomer", STOP_EVERY_MS + 1)).isTrue();
    }

    @Test
    void thousandsOfEntitiesThatStartFailingTogetherGetFewRuns() {
        here.stopped("Wave", "first", 0);
        IntStream.range(0, 1_000).forEach(npc -> here.returned("Wave", "entity " + npc));

        assertThat(stopsAmong(0, 1_000)).isEqualTo(STOP_BURST);
    }

    @Test
    void secondRunThatCannotBeStoppedSuspendsTheRuleForEveryone() {
        here.stuck("Chat", "ann", 0);
        here.stuck("Chat", "ann", 10);
        assertThat(here.allows("Chat", "cy", 10)).isTrue();

        here.stuck("Chat", "bob", 20);
        assertThat(here.allows("Chat", "cy", 20)).isFalse();
    }

    @Test
    void suspensionThatNodesPassBackAndForthHoldsOnBothAndStillEnds() {
        Suspensions there = new Suspensions();
        here.stopped("Wave", "ann", 0);

        for (long nowMs = 0; nowMs < SUSPENSION_MS; nowMs += 1_000) {
            long arrivalMs = nowMs + 400;
            here.newest(nowMs).forEach(suspension -> there.adopt(suspension, arrivalMs));
            there.newest(arrivalMs).forEach(suspension -> here.adopt(suspension, arrivalMs + 400));
            assertThat(there.allows("Wave", "ann", arrivalMs)).isFalse();
        }

        assertThat(here.allows("Wave", "ann", SUSPENSION_MS + 1_000)).isTrue();
        assertThat(there.allows("Wave", "ann", SUSPENSION_MS + 1_000)).isTrue();
    }

    private int stopsAmong(int from, int to) {
        int stops = 0;
        for (int entity = from; entity < to; entity++) {
            if (here.allows("Wave", "entity " + entity, 0)) {
                here.stopped("Wave", "entity " + entity, 0);
                stops++;
            }
        }
        return stops;
    }
}
