package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.mock.MockServer;
import dev.plesio.protocol.level.LevelShape;
import dev.plesio.protocol.level.Navigation;
import dev.plesio.protocol.level.TriangleMesh;
import dev.plesio.protocol.motion.Verifier.Verdict;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Geometry;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LevelBotsTest {
    /** A floor of 60 m that rises 6 m along x, with a wall along its lower edge. */
    private static final float[] TRIANGLES = {
        0, 0, -3, 60, 0, 3, 60, 60, 3, 0, 0, -3, 60, 60, 3, 0, 60, -3, 0, 0, -3, 0, 60, -3, 0, 0, 30
    };

    private static final WorldInfo WORLD = Worlds.flat(80)
            .on(new LevelShape(new TriangleMesh(TRIANGLES), new OpenFloor(), Physics.USUAL, 0).toTerrain(100));

    /** Every path on that floor is straight. */
    private static final class OpenFloor implements Navigation {
        @Override
        public Geometry.Path findPath(Vec3 from, Vec3 to, BiPredicate<Vec3, Vec3> isClear, int maxVisited) {
            return new Geometry.Path(List.of(onFloor(from.x(), from.y()), onFloor(to.x(), to.y())), false);
        }

        @Override
        public Vec3 randomPoint(RandomGenerator random) {
            return onFloor(random.nextDouble(60), random.nextDouble(60));
        }

        private static Vec3 onFloor(double x, double y) {
            double insideX = Math.max(0.5, Math.min(59.5, x));
            return new Vec3(insideX, Math.max(0.5, Math.min(59.5, y)), insideX / 10 - 3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void honestBotsAreNeverCorrectedAndNoCheatIsAccepted(Cheat cheat) {
        Rig rig = new Rig(WORLD, plan(cheat).count(20).latency(Duration.ofMillis(60)))
                .ramp()
                .run(35);

        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.figure("cheats.tried")).isGreaterThan(10);
    }

    @ParameterizedTest
    @EnumSource(names = {"FLY", "WALL"})
    void serverThatChecksNothingIsCaught(Cheat cheat) {
        Rig rig = new Rig(WORLD, plan(cheat).count(1));
        rig.server.judge = (last, move, arrivalMs) -> new Verdict(VerifierState.fresh(move, Worlds.RULES), null);

        assertThat(rig.ramp().run(10).figure("cheats.accepted")).isPositive();
    }

    @Test
    void botsJump() {
        Rig rig = new Rig(WORLD, plan(null).count(5));
        MockServer.Judge sound = rig.server.judge;
        double[] highestM = {0};
        rig.server.judge = (last, move, arrivalMs) -> {
            highestM[0] =
                    Math.max(highestM[0], move.position().z() - (move.position().x() / 10 - 3));
            return sound.judge(last, move, arrivalMs);
        };
        rig.ramp().run(60);

        assertThat(highestM[0]).isBetween(1.0, 1.6);
    }

    @Test
    void aPlanThatDoesNotSuitTheGroundIsRefused() {
        WorldInfo asSent = WelcomeCodec.read(WelcomeCodec.write(WORLD));

        assertThatThrownBy(() -> new ResolvedPlan(Plan.builder().build(), asSent))
                .hasMessageContaining("--map");
        assertThatThrownBy(() ->
                        new ResolvedPlan(plan(null).sync(SyncMode.VERIFIED).build(), asSent))
                .hasMessageContaining("need tiles");
        assertThatThrownBy(() -> new ResolvedPlan(plan(Cheat.FLY).build(), Worlds.flat(80)))
                .hasMessageContaining("needs a 3D level");
    }

    private static Plan.Builder plan(Cheat cheat) {
        return Plan.builder().cheat(cheat).levels(Map.of("main", WORLD.terrain().level()));
    }
}
