package dev.plesio.testkit.sim.persistence;

import static dev.plesio.game.Transaction.because;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Login;
import dev.plesio.game.Context;
import dev.plesio.game.Group;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.testkit.scripted.Grab;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.scripted.RunRule;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import org.junit.jupiter.api.Test;

/**
 * A player pays a cost, asks a question, and logs out. The avatar must stay until the answer's rule has refunded the
 * cost.
 */
class LogoutWithPendingAnswerTest {
    private static final Vec3 HOME = Vec3.of(60, 60);
    private static final Group.Key RED = Group.named(Party.class, "red");

    private final ScriptedGame game = new ScriptedGame();
    private final Setup setup = game.setup(kinds -> {
        kinds.rules()
                .onLeave((zone, me) ->
                        game.log.add("left at level " + me.state(Ranger.class).getLevel()));
        kinds.rangers()
                .onAnswer(Grab.class, (zone, me, answer) -> setLevel(me, 5))
                .onAnswer(Hit.class, (zone, me, answer) -> zone.ask(RED, answer.question()));
    });

    @Test
    void transactionIsAnsweredBeforeTheLeaveRuleRuns() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.setFaults(NetworkFaults.HARSH);
            sim.setStoreUnavailable(true);
            game.act(sim, ann, (zone, me) -> {
                setLevel(me, 4);
                zone.transact(because("fee").burn(me, "gold", 1), Grab.getDefaultInstance());
            });

            ann.leave();
            sim.run(ofSeconds(5));
            sim.setStoreUnavailable(false);

            assertRefunded(sim, ann);
        });
    }

    @Test
    void questionThatOnlyTheZoneKnowsOfIsAnsweredToo() {
        RunRule ask = game.messageRunning(Player.class, (zone, me) -> ask(zone, me));
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, me) -> me.after(ofSeconds(1), ask));
            sim.lose(message -> message instanceof ToPlayer.Here || message instanceof ToAnyActor.Messages);
            sim.run(ofSeconds(2));

            ann.leave();
            sim.run(ofSeconds(1));
            sim.lose(message -> false);

            assertRefunded(sim, ann);
        });
    }

    @Test
    void timerOfADeferredActionFires() {
        RunRule refund = game.messageRunning(Player.class, (zone, me) -> {
            setLevel(me, 5);
            me.decide(Verdict.refuse("missed"));
        });
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.startAction(ann, (zone, me) -> {
                setLevel(me, 4);
                me.after(ofSeconds(4), refund);
                return Verdict.defer(ofSeconds(5));
            });
            sim.run(ofSeconds(1));

            ann.leave();

            assertRefunded(sim, ann);
        });
    }

    @Test
    void loginThatReplacesTheAvatarWaitsForItsAnswer() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.lose(message -> message instanceof ToAnyActor.Messages);
            game.act(sim, ann, LogoutWithPendingAnswerTest::ask);

            SimPlayer again = sim.connect("ann", Vec3.of(70, 70));
            sim.run(ofSeconds(2));
            sim.lose(message -> false);
            sim.runUntil(again::isPlaying);

            assertThat(ScriptedGame.stateOf(sim, ann.id(), Ranger.class).getLevel())
                    .isEqualTo(5);
        });
    }

    @Test
    void playerWhoseRulesAskForEverLeavesAfterAMinute() {
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.lose(message -> message instanceof ToAnyActor.Messages);
            game.act(sim, ann, (zone, me) -> zone.ask(RED, ScriptedGame.hit(1)));

            ann.leave();
            sim.run(ofSeconds(59));
            assertThat(game.log).isEmpty();
            sim.run(ofSeconds(2));

            assertThat(game.log).containsExactly("left at level 0");
            sim.lose(message -> false);
        });
    }

    @Test
    void nobodySeesAnAvatarThatOnlyAwaitsItsAnswer() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            SimPlayer bob = sim.join("bob", HOME);
            long id = ann.id();
            sim.runUntil(() -> bob.sees(id).isPresent());
            logOutUnanswered(sim, ann);

            game.act(sim, bob, (zone, me) -> zone.send(id, ScriptedGame.hit(1)));
            sim.run(ofSeconds(1));

            assertThat(sim.owned(id)).isPresent();
            assertThat(bob.sees(id)).isEmpty();
            sim.setStoreUnavailable(false);
        });
    }

    @Test
    void avatarThatAwaitsItsAnswerIsSeenAgainOnceItsPlayerIsBack() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            SimPlayer bob = sim.join("bob", HOME);
            long id = ann.id();
            sim.lose(message -> message instanceof ToAnyActor.Messages);
            game.act(sim, ann, (zone, me) -> zone.ask(RED, Grab.getDefaultInstance()));
            ann.leave();
            sim.run(ofSeconds(2));
            assertThat(bob.sees(id)).isEmpty();

            sim.join("ann", Login.guest("ann"));
            sim.run(ofSeconds(2));

            assertThat(bob.sees(id)).isPresent();
            assertThat(game.log).isEmpty();
            sim.lose(message -> false);
        });
    }

    private void logOutUnanswered(Simulation sim, SimPlayer ann) {
        sim.setStoreUnavailable(true);
        game.act(sim, ann, (zone, me) -> zone.transact(because("fee").burn(me, "gold", 1), Grab.getDefaultInstance()));
        ann.leave();
        sim.run(ofSeconds(1));
    }

    private void assertRefunded(Simulation sim, SimPlayer ann) {
        long id = ann.id();
        sim.runUntil(() -> sim.owned(id).isEmpty());
        sim.settle();
        sim.restart(ofSeconds(1));

        assertThat(game.log).containsExactly("left at level 5");
        assertThat(ScriptedGame.stateOf(sim, sim.join("ann", HOME).id(), Ranger.class)
                        .getLevel())
                .isEqualTo(5);
    }

    private static void ask(Context zone, Player player) {
        setLevel(player, 4);
        zone.ask(RED, Grab.getDefaultInstance());
    }

    private static void setLevel(Player player, int level) {
        player.setState(Ranger.newBuilder().setLevel(level).build());
    }
}
