package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.bots.trace.TraceReader;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceReplayTest {
    @TempDir
    Path folder;

    @Test
    void botsStandThroughTheRampAndThenKeepToTheTrace() throws Exception {
        Rig rig = new Rig(Worlds.flat(100), plan("0,a,10,10", "10,a,69,10", "4,b,20,20", "8,b,20,40")).ramp();
        assertAt(rig, 0, 10, 10);
        assertAt(rig, 1, 20, 20);

        assertAt(rig.run(3), 0, 27.7, 10);
        assertAt(rig, 1, 20, 20);
        assertAt(rig.run(3), 1, 20, 30);
        assertAt(rig.run(6), 0, 69, 10);
        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.figure("handoffs")).isEqualTo(1);
    }

    @Test
    void traceFasterThanTheWorldAllowsIsCorrectedOnceAndMetFurtherOn() throws Exception {
        Rig rig = new Rig(Worlds.flat(100), plan("0,a,10,10", "1,a,30,10", "2,a,30,10", "9,a,30,10", "11,a,30,20"));

        assertAt(rig.ramp().run(10), 0, 30, 15);
        assertThat(rig.figure("corrections")).isEqualTo(1);
    }

    @Test
    void botThatTheGameSlowsOrTeleportsFindsBackToItsTraceWithoutACorrection() throws Exception {
        Rig rig = new Rig(Worlds.rooms(100), plan("0,a,1,2.5", "20,a,91,2.5", "60,a,91,2.5")).ramp();

        rig.run(1).server.links.get(0).setFooting(1);
        rig.run(3).server.links.get(0).setFooting(0);
        rig.run(3).server.links.get(0).teleport(Vec3.of(55, 25));

        assertAt(rig.run(25), 0, 91, 2.5);
        assertThat(rig.report().failures()).isEmpty();
    }

    @Test
    void traceSetsTheNumberOfBotsAndTheDuration() throws Exception {
        Plan plan = plan("0,a,1,1", "7.5,b,2,2").build();

        assertThat(plan.count()).isEqualTo(2);
        assertThat(plan.duration()).contains(Duration.ofMillis(7_500));
    }

    @Test
    void traceRulesOutABehaviourAndAnotherCount() {
        assertThatThrownBy(() -> plan("0,a,1,1").behaviour(Behaviour.WANDER).build())
                .hasMessageContaining("--trace and --behaviour");
        assertThatThrownBy(() -> plan("0,a,1,1").count(5).build()).hasMessageContaining("one bot for each");
    }

    @Test
    void traceRulesOutVerifiedSync() {
        assertThatThrownBy(() -> plan("0,a,1,1").sync(SyncMode.VERIFIED).build())
                .hasMessageContainingAll("--trace", "--sync verified");
    }

    @Test
    void traceThatDoesNotFitTheWorldIsRefusedWithTheFix() throws Exception {
        WorldInfo fixedSpawn = Worlds.of(Terrain.flat(100, 100), Worlds.RULES, false);

        assertThat(planError(fixedSpawn, "0,a,1,1")).hasMessageContaining("world.free-spawn=true");
        assertThat(planError(Worlds.flat(100), "0,a,1,1", "50,a,120,1"))
                .hasMessageContainingAll("id a", "(120.00, 1.00)", "world.size");
        assertThat(planError(Worlds.rooms(100), "0,a,9.5,9.5")).hasMessageContaining("inside a wall");
    }

    private PlanException planError(WorldInfo world, String... rows) throws Exception {
        return new Rig(world, plan(rows)).ramp().context.planError.getNow(null);
    }

    private Plan.Builder plan(String... rows) throws Exception {
        Path file = Files.writeString(folder.resolve("trace.csv"), "t,id,x,y\n" + String.join("\n", rows));
        return Plan.builder().trace(TraceReader.read(file));
    }

    private static void assertAt(Rig rig, int bot, double x, double y) {
        assertThat(rig.server.links.get(bot).position().distanceTo(Vec3.of(x, y)))
                .isLessThan(0.55);
    }
}
