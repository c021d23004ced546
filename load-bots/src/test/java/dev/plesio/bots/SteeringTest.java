package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The orders that a script gives its bot, in rooms of 10 m. */
class SteeringTest {
    private static final Vec3 START = Vec3.of(5, 5);
    private static final Vec3 FAR = Vec3.of(35, 25);

    private final Plan.Builder plan = Plan.builder().count(1).latency(Duration.ofMillis(50));

    /** The first bot does this on every frame. */
    private Consumer<Bot> order = Bot::stand;

    @ParameterizedTest
    @EnumSource(names = {"PREDICTIVE", "VERIFIED"})
    void botWalksRoundWallsAndStandsAtItsGoalUntilItIsToRoam(SyncMode mode) {
        Rig rig = ramped(plan.sync(mode));
        order = bot -> bot.walkTo(FAR);

        assertThat(positionOf(rig.run(20), 0).distanceTo(FAR)).isLessThan(0.3);
        double moves = rig.figure("moves");
        assertThat(rig.run(10).figure("moves")).isLessThanOrEqualTo(moves + 2);

        order = Bot::roam;
        assertThat(rig.run(10).figure("moves")).isGreaterThan(moves + 5);
        assertThat(rig.report().failures()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"PREDICTIVE", "VERIFIED"})
    void botStopsInMidStrideWhenItIsToStand(SyncMode mode) {
        Rig rig = ramped(plan.sync(mode));
        order = bot -> bot.walkTo(Vec3.of(0.5, 0.5));
        rig.run(0.4);

        order = Bot::stand;

        assertThat(positionOf(rig.run(3), 0).distanceTo(START)).isBetween(1.0, 3.0);
    }

    @ParameterizedTest
    @EnumSource(names = {"PREDICTIVE", "VERIFIED"})
    void chaserKeepsUpWithItsTargetAndRoamsOnceThatIsGone(SyncMode mode) {
        Rig rig = ramped(plan.count(2).sync(mode));
        rig.server.links.get(1).teleport(FAR);
        rig.server.links.get(1).setFooting(2);
        order = bot -> {
            bot.chase(bot.client().replicas().iterator().next(), 2);
            order = same -> {};
        };

        rig.run(20);
        for (int second = 0; second < 10; second++) {
            assertThat(positionOf(rig.run(1), 0).distanceTo(positionOf(rig, 1))).isLessThan(4);
        }
        assertThat(rig.report().failures()).isEmpty();

        rig.server.links.get(1).close();
        double moves = rig.run(1).figure("moves");
        assertThat(rig.run(10).figure("moves")).isGreaterThan(moves + 4);
    }

    @Test
    void botThatIsShutInGetsToItsGoalOnceTheDoorsOpen() {
        Rig rig = ramped(plan);
        rig.server.links.get(0).setFooting(0, new Patch(9, 2, 1, 1, true), new Patch(6, 9, 1, 1, true));
        order = bot -> bot.walkTo(FAR);
        assertThat(positionOf(rig.run(20), 0).distanceTo(START)).isBetween(0.1, 7.1);

        rig.server.links.get(0).setFooting(0);

        assertThat(positionOf(rig.run(20), 0).distanceTo(FAR)).isLessThan(0.3);
        assertThat(rig.report().failures()).isEmpty();
    }

    @Test
    void runWithAnotherBehaviourGoesAsIfThereWereNoOrders() {
        plan.behaviour(Behaviour.ROUTE);
        Vec3 ordered = positionOf(ramped(plan).run(10), 0);
        order = bot -> {};

        assertThat(ordered).isEqualTo(positionOf(ramped(plan).run(10), 0)).isNotEqualTo(START);
    }

    private Rig ramped(Plan.Builder chosen) {
        BotScript leader = bot -> order.accept(bot);
        BotScript idle = bot -> {};
        Rig rig = new Rig(Worlds.rooms(40), chosen.scripts(List.of(() -> leader, () -> idle)));
        rig.server.spawn = asked -> START;
        return rig.ramp();
    }

    private static Vec3 positionOf(Rig rig, int bot) {
        return rig.server.links.get(bot).position();
    }
}
