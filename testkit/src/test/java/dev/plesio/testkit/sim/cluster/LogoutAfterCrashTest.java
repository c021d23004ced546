package dev.plesio.testkit.sim.cluster;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.zone.ZoneActor;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import org.junit.jupiter.api.Test;

/** Logouts that coincide with a crash or an outage of the avatar's zone or its Player actor, as during a failover. */
class LogoutAfterCrashTest {
    private static final Vec3 HOME = Vec3.of(60, 60);

    private final ScriptedGame game = new ScriptedGame();

    private final Setup setup = game.setup(kinds -> kinds.rules().onLeave((zone, player) -> {
        game.log.add("leave");
        player.setState(Ranger.newBuilder()
                .setLevel(player.state(Ranger.class).getLevel() + 1)
                .build());
    }));

    @Test
    void leaveRuleRunsAndTheAvatarIsSaved() {
        setup.run(4, sim -> {
            game.log.clear();
            SimPlayer ann = sim.join("ann", HOME);
            SimPlayer bob = sim.join("bob", HOME);
            long id = ann.id();
            sim.runUntil(() -> bob.sees(id).isPresent());

            sim.lose(message -> message instanceof ToPlayer.Attach || message instanceof ToPlayer.Logout);
            ann.leave();
            sim.run(ofSeconds(3));
            sim.crashPlayer(id);
            sim.lose(message -> false);
            sim.run(ofSeconds(6));

            assertThat(bob.sees(id)).isEmpty();
            assertThat(game.log).containsExactly("leave");
            assertThat(levelAtNextLogin(sim)).isOne();
        });
    }

    @Test
    void repeatOfALogoutThatHasTakenEffectLeavesTheSaveAlone() {
        setup.run(4, sim -> {
            game.log.clear();
            SimPlayer ann = sim.join("ann", HOME);
            long id = ann.id();

            sim.lose(message -> message instanceof ToConnection.Dismissed);
            ann.leave();
            sim.run(ofSeconds(3));
            sim.crashPlayer(id);
            sim.lose(message -> false);
            sim.run(ofSeconds(6));

            assertThat(sim.owned(id)).isEmpty();
            assertThat(game.log)
                    .as("a second run would be on the state before the first")
                    .containsExactly("leave");
            assertThat(levelAtNextLogin(sim)).isOne();
        });
    }

    @Test
    void unacknowledgedHandOffDoesNotBringAnAvatarBackIntoARestartedZone() {
        setup.run(4, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(126, 60));
            SimPlayer bob = sim.join("bob", Vec3.of(120, 60));
            long id = ann.id();
            // The two zones cannot reach each other, but the Player actor reaches both.
            sim.lose(message -> message instanceof ToZone.Admit admit && admit.from() != null);
            ann.walk(Vec3.of(140, 60));
            sim.runUntil(ann::hasArrived);
            sim.run(ofSeconds(1));
            ann.leave();
            sim.run(ofSeconds(1));

            sim.crashZone(new ZoneKey(1, 0));
            sim.lose(message -> false);
            sim.run(ofSeconds(4));

            assertThat(sim.owned(id)).isEmpty();
            assertThat(bob.sees(id)).isEmpty();
        });
    }

    @Test
    void avatarLeavesThoughItsPlayerIsLostBeforeItsZoneHearsOfTheLogout() {
        setup.run(4, sim -> {
            game.log.clear();
            SimPlayer ann = sim.join("ann", HOME);
            long id = ann.id();
            // The connection reaches the Player actor, which cannot reach the zone.
            sim.lose(message -> message instanceof ToZone.Forward || message instanceof ToZone.Remove);
            ann.leave();
            sim.run(ofSeconds(3));

            sim.crashPlayer(id);
            sim.lose(message -> false);
            sim.run(ofSeconds(6));

            assertThat(sim.owned(id)).isEmpty();
            assertThat(game.log).containsExactly("leave");
        });
    }

    /** The Player actor missed a hand-off, and so removed the avatar from the old zone, which had restarted. */
    @Test
    void copyThatIsReportedAfterTheLogoutIsRemovedAtOnce() {
        setup.run(4, sim -> {
            game.log.clear();
            SimPlayer ann = sim.join("ann", Vec3.of(130, 60));
            SimPlayer bob = sim.join("bob", Vec3.of(120, 60));
            long id = ann.id();
            sim.lose(message -> message instanceof ToPlayer.HandedOver || message instanceof ToPlayer.Here);
            new TestRules(sim).runFor(id, (zone, entity) -> entity.teleport(Vec3.of(110, 60)));
            sim.run(ofMillis(100));
            sim.crashZone(new ZoneKey(1, 0));
            sim.lose(message -> message instanceof ToPlayer.Here here
                    && here.entity().zone().column() == 0);
            ann.leave();
            sim.run(ofMillis(500));
            assertThat(bob.sees(id)).isPresent();

            sim.lose(message -> false);
            sim.cluster.zones.step(new ZoneKey(0, 0), ZoneActor::recheck);
            sim.run(ofMillis(400));

            assertThat(game.log).containsExactly("leave");
            assertThat(sim.owned(id)).isEmpty();
            assertThat(bob.sees(id)).isEmpty();
        });
    }

    @Test
    void logoutDoesNotWaitForTheBackoffOfCommandsThatAnOutageHasHeldUp() {
        setup.run(8, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            long id = ann.id();
            sim.lose(message -> message instanceof ToZone.Commands);
            ann.walk(Vec3.of(62, 60));
            sim.run(ofMillis(sim.random().nextInt(4_000, 6_000)));

            sim.lose(message -> false);
            ann.leave();
            sim.run(ofMillis(200));

            assertThat(sim.owned(id)).isEmpty();
        });
    }

    @Test
    void lostLogoutIsRepeatedWithoutTheBackoffOfAnEarlierOutage() {
        setup.run(4, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            long id = ann.id();
            sim.lose(message -> message instanceof ToPlayer.Commands || message instanceof ToPlayer.Logout);
            ann.walk(Vec3.of(62, 60));
            sim.run(ofSeconds(5));
            ann.leave();
            sim.run(ofMillis(sim.random().nextInt(200, 4_000)));

            sim.lose(message -> false);
            sim.run(ofMillis(700));

            assertThat(sim.owned(id)).isEmpty();
        });
    }

    @Test
    void logoutThatARestartedPlayerActorGetsDoesNotWaitForTheDatabase() {
        setup.run(4, sim -> {
            game.log.clear();
            SimPlayer ann = sim.join("ann", HOME);
            long id = ann.id();
            sim.setStoreUnavailable(true);
            sim.lose(message -> message instanceof ToPlayer.Attach);
            sim.crashPlayer(id);
            ann.leave();
            sim.run(ofSeconds(2));
            assertThat(sim.owned(id)).isEmpty();

            sim.setStoreUnavailable(false);
            sim.lose(message -> false);
            sim.run(ofSeconds(2));

            assertThat(game.log).containsExactly("leave");
            assertThat(levelAtNextLogin(sim)).isOne();
        });
    }

    @Test
    void repeatOfALogoutThatHasTakenEffectRunsNoRuleWhileTheDatabaseIsAway() {
        setup.run(4, sim -> {
            game.log.clear();
            SimPlayer ann = sim.join("ann", HOME);
            sim.lose(message -> message instanceof ToConnection.Dismissed);
            long id = ann.id();
            ann.leave();
            sim.run(ofSeconds(3));

            sim.setStoreUnavailable(true);
            sim.crashPlayer(id);
            sim.run(ofSeconds(3));
            sim.setStoreUnavailable(false);
            sim.lose(message -> false);
            sim.run(ofSeconds(2));

            assertThat(game.log).containsExactly("leave");
            assertThat(levelAtNextLogin(sim)).isOne();
        });
    }

    private static long levelAtNextLogin(Simulation sim) {
        SimPlayer again = sim.join("ann", HOME);
        sim.run(ofSeconds(1));
        return ScriptedGame.stateOf(sim, again.id(), Ranger.class).getLevel();
    }
}
