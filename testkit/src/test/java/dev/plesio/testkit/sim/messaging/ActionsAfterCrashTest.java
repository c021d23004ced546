package dev.plesio.testkit.sim.messaging;

import static dev.plesio.game.Transaction.because;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Holder;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.testkit.sim.EntityLookup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * A Player actor or a zone loses its state at the worst moment of an action. A random seed found each of these cases.
 */
class ActionsAfterCrashTest {

    private final ScriptedGame game = new ScriptedGame();
    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void actionSentAgainOverAnotherConnectionCommitsOnce() {
        game.setup().run(3, sim -> {
            SimPlayer ann = join(sim);
            grant(sim, ann, 100);
            sim.lose(message -> message instanceof ToConnection);
            Action bought = buy(ann);
            sim.runUntil(() -> count(sim, ann, "potion") == 1);

            crashPlayerAndZone(sim, ann);
            sim.lose(message -> message instanceof ToPlayer.Commands);
            sim.run(ofSeconds(2));
            ann.link().cut(ofMillis(300));
            sim.run(ofMillis(200));
            sim.lose(message -> false);
            ScriptedGame.await(sim, bought);

            assertThat(runs).hasValue(2);
            assertThat(bought.status()).isEqualTo(Action.Status.ACCEPTED);
            assertThat(count(sim, ann, "potion")).isEqualTo(1);
            assertThat(count(sim, ann, "gold")).isEqualTo(70);
        });
    }

    @Test
    void refusedActionThatRunsAgainStaysRefusedThoughTheGoldHasCome() {
        game.setup().run(3, sim -> {
            SimPlayer ann = join(sim);
            sim.lose(message -> message instanceof ToConnection.Status);
            Action bought = ScriptedGame.await(sim, buy(ann));
            grant(sim, ann, 100);

            crashPlayerAndZone(sim, ann);
            sim.settle();

            assertThat(runs).hasValue(2);
            assertThat(bought.reason()).isEqualTo("not enough gold");
            assertThat(count(sim, ann, "potion")).isZero();
        });
    }

    @Test
    void playerRestoredFromALateMessageCatchesUpWithItsConnection() {
        game.setup().run(3, sim -> {
            SimPlayer ann = join(sim);
            List<ToPlayer.Attach> late = capture(sim, ToPlayer.Attach.class);
            sim.runUntil(() -> !late.isEmpty());
            ann.walk(Vec3.of(70, 60));
            sim.run(ofSeconds(3));

            crashPlayerAndZone(sim, ann);
            sim.bus().toPlayer(ann.id(), late.get(0));
            ann.walk(Vec3.of(70, 70));
            sim.run(ofSeconds(5));
            sim.settle();

            assertThat(sim.owned(ann.id()).orElseThrow().motion().position().distanceTo(Vec3.of(70, 70)))
                    .isLessThan(0.3);
        });
    }

    @Test
    void lateReportFromTheZoneLeavesNoActionWaitingForALostVerdict() {
        game.setup().run(3, sim -> {
            SimPlayer ann = join(sim);
            List<ToPlayer.Here> late = new ArrayList<>();
            sim.lose(message -> {
                if (message instanceof ToPlayer.Here here
                        && !here.entity().gameplay().timers().deferred().isEmpty()) {
                    late.add(here);
                }
                return message instanceof ToConnection.Messages;
            });
            Action bought = buy(ann);
            sim.run(ofSeconds(1));

            sim.crashPlayer(ann.id());
            List<ToPlayer.Attach> attaches = new ArrayList<>();
            sim.lose(message -> {
                if (message instanceof ToPlayer.Attach attach) {
                    attaches.add(attach);
                }
                return message instanceof ToPlayer.Here here && !late.contains(here);
            });
            sim.runUntil(() -> !attaches.isEmpty());
            sim.run(ofMillis(100));
            sim.bus().toPlayer(ann.id(), late.get(0));
            sim.run(ofMillis(100));
            sim.settle();

            assertThat(bought.status()).isEqualTo(Action.Status.UNKNOWN);
        });
    }

    private SimPlayer join(Simulation sim) {
        runs.set(0);
        SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
        ann.link().setReconnectAllowed(true);
        sim.run(ofSeconds(1));
        return ann;
    }

    private Action buy(SimPlayer buyer) {
        return game.startAction(buyer, (zone, player) -> {
            runs.incrementAndGet();
            return Verdict.accept()
                    .ifCommitted(because("shop").burn(player, "gold", 30).mint(player, "potion", 1));
        });
    }

    private static void grant(Simulation sim, SimPlayer player, long gold) {
        new TestRules(sim).transact(because("grant").mint(Holder.character(player.id()), "gold", gold));
    }

    private static long count(Simulation sim, SimPlayer player, String stack) {
        return new EntityLookup(sim).holdings(Owner.character(player.id())).count(stack);
    }

    private static void crashPlayerAndZone(Simulation sim, SimPlayer player) {
        sim.crashZone(sim.owned(player.id()).orElseThrow().zone());
        sim.crashPlayer(player.id());
    }

    private static <M> List<M> capture(Simulation sim, Class<M> type) {
        List<M> received = new ArrayList<>();
        sim.lose(message -> {
            if (type.isInstance(message)) {
                received.add(type.cast(message));
            }
            return false;
        });
        return received;
    }
}
