package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.mock.MockServer;
import dev.plesio.bots.walk.BotMap;
import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;
import dev.plesio.protocol.motion.Verifier.Verdict;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The figures under a game that teleports, pushes, slows and hides players, and shuts doors on them. */
class DisplacementTest {
    private static final Terrain CAVE = Worlds.rooms(20).terrain();

    private final Plan.Builder plan =
            Plan.builder().count(10).latency(Duration.ofMillis(150)).jitter(Duration.ofMillis(50));
    private final RandomGenerator random = new SplittableRandom(1);

    @ParameterizedTest
    @EnumSource
    void honestBotsPassWhateverTheGameDoesToThem(SyncMode mode) {
        Rig rig = new Rig(Worlds.rooms(80), plan.sync(mode)).ramp();

        disturbBots(rig, 60);

        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.figure("moves")).isGreaterThan(300);
    }

    @ParameterizedTest
    @EnumSource(names = "FLY", mode = EnumSource.Mode.EXCLUDE)
    void cheaterGetsNothingOutOfWhatTheGameDoesToIt(Cheat cheat) {
        Rig rig = new Rig(Worlds.rooms(80), plan.count(2).cheat(cheat)).ramp();

        disturbBots(rig, 120);

        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.figure("cheats.tried")).isGreaterThan(10);
    }

    @Test
    void teleportSoonAfterAnAcceptedCheatDoesNotHideIt() {
        Rig rig = new Rig(Worlds.flat(80), Plan.builder().count(1).cheat(Cheat.TELEPORT));
        rig.server.judge =
                (last, move, arrivalMs) -> new Verdict(new VerifierState(move, 0, 0, last.correction()), null);

        rig.ramp().run(0.6).server.links.get(0).teleport(Vec3.of(5, 5));

        assertThat(rig.run(0.2).figure("cheats.accepted")).isEqualTo(1);
    }

    @Test
    void teleportIsNoErrorNoDelayAndNoHandoff() {
        // The two places are in different zones, and the bots too slow to walk out of either.
        Rig rig = new Rig(Worlds.flat(200), plan);
        rig.server.spawn = asked -> Vec3.of(50, 50);
        rig.ramp().server.links.forEach(link -> link.setFooting(1));

        for (int i = 0; i < 200; i++) {
            rig.server.links.get(i % 10).teleport(Vec3.of(i / 10 % 2 == 0 ? 80 : 50, 50));
            rig.run(0.31);
        }

        assertThat(rig.figure("error_m.max")).isLessThan(4);
        assertThat(rig.figure("latency_ms.max")).isLessThan(500);
        assertThat(rig.figure("latency_ms.samples") / 9).isLessThanOrEqualTo(rig.figure("moves"));
        assertThat(rig.figure("handoffs")).isZero();
    }

    @Test
    void teleportThatObserversNeverHearOfIsAnError() {
        Rig rig = new Rig(Worlds.flat(200), plan.count(2));
        rig.server.spawn = asked -> Vec3.of(50, 50);
        rig.ramp().server.sendsUpdates = false;
        rig.server.sendsLeaves = false;

        rig.server.links.get(0).teleport(Vec3.of(150, 150));

        assertThat(rig.run(4).figure("error_m.max")).isGreaterThan(100);
    }

    @ParameterizedTest
    @CsvSource({"150, 150, 0, 0", "150, 50, 2, 0", "20, 20, 0, 0", "20, 150, 0, 2"})
    void viewsAreHeldToTheRadiusOfTheKind(int announcedM, int actualM, int missing, int stale) {
        Rig rig = new Rig(Worlds.flat(200), plan.count(2));
        rig.server.announcedRadiusM = announcedM;
        rig.server.actualRadiusM = actualM;
        rig.ramp().server.links.forEach(link -> link.setFooting(0.1));
        rig.server.links.get(0).teleport(Vec3.of(50, 50));
        rig.server.links.get(1).teleport(Vec3.of(announcedM > 50 ? 160 : 90, 50));

        rig.run(4);

        assertThat(rig.figure("missing")).isEqualTo(missing);
        assertThat(rig.figure("stale")).isEqualTo(stale);
    }

    @Test
    void botsAreMissingOnlyWithinAWorldAndStaleAcrossWorlds() {
        Rig rig = new Rig(Worlds.flat(20), plan.count(3)).ramp();
        rig.server.links.get(0).teleport("a", CAVE, Vec3.of(5, 5));
        rig.server.links.get(1).teleport("a", CAVE, Vec3.of(5, 5));
        rig.server.links.get(2).teleport("b", CAVE, Vec3.of(5, 5));
        assertThat(rig.run(5).report().failures()).isEmpty();

        rig.server.separatesWorlds = false;
        rig.server.hides = (viewer, other) -> viewer == 0 && other == 1;

        assertThat(rig.run(5).report().failures())
                .containsExactly("bots missing from a view: 1", "stale bots in a view: 4");
    }

    @Test
    void botIsNotMissingWhileItsScriptSaysThatItIsHidden() {
        Sneak sneak = new Sneak();
        Rig rig = new Rig(Worlds.flat(20), plan.count(2).scripts(List.of(() -> sneak, () -> bot -> {})));
        rig.server.hides = (viewer, other) -> other == 0;
        assertThat(rig.ramp().run(5).figure("missing")).isZero();

        sneak.hidden = false;

        assertThat(rig.run(5).figure("missing")).isEqualTo(1);
    }

    private static final class Sneak implements BotScript {
        boolean hidden = true;

        @Override
        public void frame(Bot bot) {}

        @Override
        public boolean isHidden(Bot bot) {
            return hidden;
        }
    }

    /** Does something to each bot about every two seconds. */
    private void disturbBots(Rig rig, int seconds) {
        int count = rig.server.links.size();
        for (int i = 0; i < seconds * count / 2; i++) {
            MockServer.Link link = rig.server.links.get(random.nextInt(count));
            Vec3 here = link.position();
            Patch door = new Patch((int) here.x() + random.nextInt(-3, 2), (int) here.y() - 1, 2, 3, true);
            switch (random.nextInt(5)) {
                case 0 -> link.teleport(Vec3.of(5 + 10 * random.nextInt(2), 15));
                case 1 -> link.push(BotMap.randomHeading(random).times(5));
                case 2 -> link.setFooting(List.of(0.01, 2.0, 12.0).get(random.nextInt(3)));
                case 3 -> link.setFooting(0, door);
                default -> {
                    if (i > seconds * count / 4) {
                        link.teleport("cave " + random.nextInt(2), CAVE, Vec3.of(5, 5));
                    }
                }
            }
            rig.run(2.0 / count);
        }
    }
}
