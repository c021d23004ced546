package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.mock.MockServer;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.motion.Verifier.Verdict;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheatsTest {
    @ParameterizedTest
    @EnumSource(names = "FLY", mode = EnumSource.Mode.EXCLUDE)
    void correctServerAcceptsNoCheatOnAnyTerrainOrLink(Cheat cheat) {
        for (WorldInfo world : List.of(Worlds.flat(80), Worlds.rooms(80))) {
            for (int latencyMs : List.of(0, 150, 300)) {
                Plan.Builder plan = plan(cheat)
                        .count(20)
                        .latency(Duration.ofMillis(latencyMs))
                        .jitter(Duration.ofMillis(latencyMs / 3));

                Rig rig = new Rig(world, plan).ramp().run(cheat == Cheat.BACKDATE ? 35 : 20);

                assertThat(rig.report().failures()).isEmpty();
                assertThat(rig.figure("cheats.tried")).isGreaterThan(10);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = "FLY", mode = EnumSource.Mode.EXCLUDE)
    void serverThatChecksNothingIsCaught(Cheat cheat) {
        Rig rig = new Rig(Worlds.flat(80), plan(cheat).count(1));
        rig.server.judge = (last, move, arrivalMs) -> new Verdict(VerifierState.fresh(move, Worlds.RULES), null);
        rig.server.checksPongs = false;

        rig.ramp().run(10);

        assertThat(rig.report().failures()).singleElement().asString().startsWith("cheats accepted");
        assertThat(rig.figure("cheats.accepted")).isGreaterThanOrEqualTo(rig.figure("cheats.tried") - 1);
    }

    @ParameterizedTest
    @EnumSource(names = "FLY", mode = EnumSource.Mode.EXCLUDE)
    void serverThatRefusesACheatButPassesItOnIsCaught(Cheat cheat) {
        Rig rig = new Rig(Worlds.rooms(45), plan(cheat));
        rig.server.leaksRefusedMoves = true;

        assertThat(rig.ramp().run(10).figure("cheats.accepted")).isPositive();
    }

    @Test
    void serverThatGrantsTheAllowanceOnEveryMoveIsCaught() {
        Rig rig = new Rig(Worlds.flat(80), plan(Cheat.SPEED));
        MockServer.Judge sound = rig.server.judge;
        rig.server.judge = (last, move, arrivalMs) ->
                sound.judge(new VerifierState(last.motion(), 1.8, 1.8, last.correction()), move, arrivalMs);

        assertThat(rig.ramp().run(10).figure("cheats.accepted")).isPositive();
    }

    @Test
    void serverThatTrustsStampsIsCaughtEvenOnASlowLink() {
        Rig rig = new Rig(Worlds.flat(80), plan(Cheat.CLOCK).latency(Duration.ofMillis(150)));
        MockServer.Judge sound = rig.server.judge;
        rig.server.judge = (last, move, arrivalMs) -> sound.judge(last, move, Math.max(arrivalMs, move.timeMs()));

        assertThat(rig.ramp().run(10).figure("cheats.accepted")).isPositive();
    }

    @Test
    void serverThatBelievesAnyMoveWithinTheMaxAgeIsCaught() {
        Rig rig = new Rig(Worlds.flat(80), plan(Cheat.BACKDATE));
        rig.server.checksPongs = false;

        assertThat(rig.ramp().run(10).figure("cheats.accepted")).isPositive();
    }

    @Test
    void serverThatChecksEverythingButWallsIsCaught() {
        Rig rig = new Rig(Worlds.rooms(80), plan(Cheat.WALL));
        rig.server.judge = new Verifier(Worlds.RULES, Terrain.flat(80, 100))::judge;

        assertThat(rig.ramp().run(10).figure("cheats.accepted")).isPositive();
    }

    @Test
    void wallCheatIsTriedFarFromAnyWall() {
        Rig rig = new Rig(Worlds.flat(1000), plan(Cheat.WALL));
        rig.server.spawn = asked -> Vec3.of(500, 500);

        assertThat(rig.ramp().run(10).figure("cheats.tried")).isPositive();
        assertThat(rig.report().failures()).isEmpty();
    }

    @Test
    void cheaterIsLeftOutOfTheHonestFigures() {
        Rig rig = new Rig(Worlds.flat(30), plan(Cheat.SPEED).count(2)).ramp().run(10);

        assertThat(rig.figure("in_view")).isEqualTo(1);
        assertThat(rig.figure("corrections")).isZero();
        assertThat(rig.figure("latency_ms.samples")).isZero();
        assertThat(rig.figure("error_m.samples")).isZero();
    }

    private static Plan.Builder plan(Cheat cheat) {
        return Plan.builder().count(10).cheat(cheat);
    }
}
