package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BehavioursTest {
    @ParameterizedTest
    @EnumSource
    void honestBotsPassAmongWallsOnASlowLink(Behaviour behaviour) {
        Plan.Builder plan = Plan.builder()
                .count(20)
                .behaviour(behaviour)
                .latency(Duration.ofMillis(150))
                .jitter(Duration.ofMillis(50));

        Rig rig = new Rig(Worlds.rooms(150), plan).ramp().run(40);

        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.figure("moves")).isGreaterThan(20 * 10);
        assertThat(rig.figure("latency_ms.p50")).isBetween(280.0, 380.0);
    }

    @ParameterizedTest
    @EnumSource
    void botsCopeWithAServerThatIgnoresTheirStart(Behaviour behaviour) {
        Rig rig = new Rig(Worlds.rooms(150), Plan.builder().count(5).behaviour(behaviour));
        rig.server.spawn = asked -> Vec3.of(0.01, 0.01);

        rig.ramp().run(60);

        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.server.links).allMatch(link -> link.position().groundLength() > 0.1);
    }

    @Test
    void everyoneInACrowdSeesEveryoneElse() {
        Rig rig = new Rig(Worlds.flat(500), Plan.builder().count(20).behaviour(Behaviour.CROWD));

        assertThat(rig.ramp().run(60).figure("in_view")).isEqualTo(19);
    }

    @Test
    void borderBotsAreHandedOffEveryFewSeconds() {
        Rig rig = new Rig(Worlds.flat(200), Plan.builder().count(10).behaviour(Behaviour.BORDER));

        // A leg is 12 to 28 m long, at 5 m/s.
        assertThat(rig.ramp().run(60).figure("handoffs") / 10).isBetween(60 / 5.6, 60 / 2.4);
    }

    @Test
    void worldOfOneZoneHasNoHandoffs() {
        Rig rig = new Rig(Worlds.flat(66), Plan.builder().count(10).behaviour(Behaviour.CROWD));

        assertThat(rig.ramp().run(30).figure("handoffs")).isZero();
    }

    @Test
    void borderBehaviourIsRefusedInAWorldWithoutBorders() {
        Rig rig = new Rig(Worlds.flat(60), Plan.builder().count(2).behaviour(Behaviour.BORDER)).ramp();

        assertThat(rig.context.planError.getNow(null)).hasMessageContaining("world.zone-size");
    }

    @Test
    void longStallCostsNoCorrection() {
        Rig rig = new Rig(Worlds.rooms(60), Plan.builder().count(10).behaviour(Behaviour.ROUTE));

        rig.ramp().run(2).stall(1.5).run(2).stall(6).run(5);

        assertThat(rig.figure("corrections")).isZero();
    }

    @Test
    void seedFixesThePaths() {
        assertThat(positionWithSeed(7)).isEqualTo(positionWithSeed(7)).isNotEqualTo(positionWithSeed(8));
    }

    private static Vec3 positionWithSeed(long seed) {
        Rig rig = new Rig(Worlds.flat(200), Plan.builder().count(2).seed(seed));
        return rig.ramp().run(10).server.links.get(1).position();
    }
}
