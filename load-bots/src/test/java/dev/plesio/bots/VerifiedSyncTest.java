package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bots that move only by asking the server. */
class VerifiedSyncTest {
    private final Plan.Builder plan = Plan.builder().count(10).sync(SyncMode.VERIFIED);

    @ParameterizedTest
    @EnumSource
    void botsWalkAmongWallsOnASlowLinkWithoutSendingAMove(Behaviour behaviour) {
        plan.behaviour(behaviour).latency(Duration.ofMillis(150)).jitter(Duration.ofMillis(50));

        Rig rig = new Rig(Worlds.rooms(150), plan).ramp().run(40);

        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.server.moves).isZero();
        assertThat(rig.server.links).allSatisfy(link -> assertThat(link.walkedM).isGreaterThan(80));
        assertThat(rig.figure("latency_ms.p50")).isBetween(280.0, 380.0);
        assertThat(rig.figure("error_m.p50")).isLessThan(0.05);
    }

    @Test
    void walkThatReachesObserversBeforeItsMoverIsTimedAtItsArrival() {
        Rig rig = new Rig(Worlds.flat(200), plan.behaviour(Behaviour.CROWD));
        rig.server.verdictDelayMs = 600;

        rig.ramp().run(60);

        assertThat(rig.figure("latency_ms.samples") / 9).isBetween(rig.figure("moves") - 10, rig.figure("moves"));
        assertThat(rig.figure("latency_ms.max")).isLessThanOrEqualTo(21);
    }

    @Test
    void legTooLongForOneMotionIsTimedFromEachRenewal() {
        Rig rig =
                new Rig(Worlds.flat(60), plan.behaviour(Behaviour.ROUTE)).ramp().run(60);

        assertThat(rig.server.longestWalkMs).isEqualTo(Worlds.RULES.horizonMs());
        assertThat(rig.figure("latency_ms.max")).isLessThanOrEqualTo(21);
    }

    @Test
    void refusedWalkIsACorrectionAndTheBotAsksAgain() {
        Rig rig = new Rig(Worlds.flat(200), plan.count(1)).ramp();

        rig.server.walksToRefuse = 2;
        Vec3 before = rig.run(5).server.links.get(0).position();

        assertThat(rig.run(5).figure("refusals.TOO_FAST")).isEqualTo(2);
        assertThat(rig.server.links.get(0).position()).isNotEqualTo(before);
    }
}
