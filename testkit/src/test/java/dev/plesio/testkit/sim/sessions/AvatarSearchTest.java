package dev.plesio.testkit.sim.sessions;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Player;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A crash has lost a player's connection, its Player actor and the zone of its last save. No zone reports unasked. */
class AvatarSearchTest {
    private static final Vec3 HOME = Vec3.of(120, 60);
    private static final ZoneKey HOME_ZONE = new ZoneKey(0, 0);

    private final Setup setup = new ScriptedGame().setup(kinds -> {});

    @Test
    void avatarThatHasWalkedIntoTheNextZoneSinceItsSaveIsKept() {
        setup.run(4, sim -> {
            SimPlayer ann = joinAndSave(sim);
            ann.walk(Vec3.of(134, 60));
            sim.runUntil(ann::hasArrived);
            sim.run(ofMillis(200));

            assertSurvivesTheCrash(sim, ann);
        });
    }

    @Test
    void avatarThatHasJustTeleportedFarAwayIsKept() {
        setup.run(4, sim -> {
            SimPlayer ann = joinAndSave(sim);
            new TestRules(sim).runFor(ann.id(), (zone, subject) -> ((Player) subject).teleport(Vec3.of(400, 400)));
            sim.run(ofMillis(300));

            assertSurvivesTheCrash(sim, ann);
        });
    }

    @Test
    void saveIsLoadedSoonerIfEveryZoneSaysThatItLacksTheAvatar() {
        setup.run(4, sim -> assertThat(searchMs(sim)).isLessThan(400));
    }

    @Test
    void saveIsLoadedInTheEndIfTheAnswersAreLost() {
        setup.run(4, sim -> {
            sim.lose(message -> message instanceof ToPlayer.NotLocated);

            assertThat(searchMs(sim)).isGreaterThanOrEqualTo(450);
        });
    }

    /** In simulated time, from the first question until the avatar is back. */
    private static long searchMs(Simulation sim) {
        SimPlayer ann = joinAndSave(sim);
        long id = ann.id();
        List<Long> askedMs = new ArrayList<>();
        sim.tap((message, size) -> {
            if (message instanceof ToZone.Locate) {
                askedMs.add(sim.nowMs());
            }
        });
        crash(sim, ann);
        sim.runUntil(() -> sim.owned(id).isPresent());
        return sim.nowMs() - askedMs.get(0);
    }

    private static SimPlayer joinAndSave(Simulation sim) {
        SimPlayer ann = sim.join("ann", HOME);
        ann.link().setReconnectAllowed(true);
        sim.run(ofSeconds(6));
        return ann;
    }

    private static void assertSurvivesTheCrash(Simulation sim, SimPlayer ann) {
        long id = ann.id();
        long epoch = sim.owned(id).orElseThrow().epoch();
        assertThat(sim.owned(id).orElseThrow().zone()).isNotEqualTo(HOME_ZONE);

        crash(sim, ann);
        sim.run(ofSeconds(4));

        assertThat(ann.isPlaying()).isTrue();
        assertThat(sim.owned())
                .singleElement()
                .satisfies(avatar -> assertThat(avatar.epoch()).isEqualTo(epoch));
    }

    private static void crash(Simulation sim, SimPlayer ann) {
        long id = ann.id();
        ann.link().cut(ofMillis(500));
        sim.run(ofMillis(200));
        sim.crashZone(HOME_ZONE);
        sim.crashPlayer(id);
    }
}
