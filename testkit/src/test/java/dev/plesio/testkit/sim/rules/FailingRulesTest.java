package dev.plesio.testkit.sim.rules;

import static dev.plesio.game.Transaction.because;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.game.Game;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.scripted.ChannelText;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Rules fail closed: a rule that throws permits nothing, and neither does a missing rule. */
class FailingRulesTest {
    private static final Vec3 HOME = Vec3.of(20, 20);

    private final AtomicBoolean broken = new AtomicBoolean(true);

    @Test
    void moveIsRefusedIfOnMoveThrows() {
        playing(rules -> rules.onMove((zone, me, move) -> {
                    failIfBroken();
                    return true;
                }))
                .run(world -> {
                    TestPlayer ann = world.join("ann", HOME);

                    ann.walkTo(Vec3.of(30, 20));

                    assertThat(ann.position().distanceTo(HOME)).isLessThan(0.5);
                });
    }

    @Test
    void loginIsRefusedIfOnJoinThrowsAndTheSaveStaysIntact() {
        broken.set(false);
        playing(rules -> rules.onJoin((zone, me) -> failIfBroken())).run(world -> {
            TestPlayer bob = world.join("bob", HOME);
            TestPlayer ann = world.join("ann", Vec3.of(25, 20));
            ann.arrange(
                    (zone, me) -> me.setState(Ranger.newBuilder().setLevel(7).build()));
            ann.leave();
            broken.set(true);
            world.setLossy(true);

            Disconnect refusal = world.refusalOf(Login.guest("ann"));

            assertThat(refusal.farewell()).contains(Farewell.FAREWELL_LOGIN_REFUSED);
            assertThat(refusal.detail()).contains("a rule of the game's");
            assertThat(ann.exists()).isFalse();
            assertThat(bob.sees(ann)).isEmpty();
            broken.set(false);
            assertThat(world.join("ann").state(Ranger.class).getLevel()).isEqualTo(7);
            assertThat(ann.position()).isEqualTo(Vec3.of(25, 20));
        });
    }

    @Test
    void loginIsRefusedIfTheRuleForItsMessageThrowsAndNothingRemainsOfOnJoin() {
        TestWorld.of(withLoginMessage(
                        (zone, me) -> zone.transact(because("gift").mint(me, "gold", 1))))
                .onRuleFailure((rule, cause) -> {})
                .run(world -> {
                    assertThat(world.refusalOf(Login.guest("ann")).farewell())
                            .contains(Farewell.FAREWELL_LOGIN_REFUSED);

                    broken.set(false);
                    assertThat(world.join("ann").holdings().count("gold")).isEqualTo(1);
                });
    }

    @Test
    void loginEndsIfTheRuleForItsMessageThrowsInAnotherWorld() {
        Setup.DEFAULT
                .playing(withLoginMessage((zone, me) -> me.teleport(zone.world("cave"), HOME)))
                .map("cave", Terrain.flat(32, 100))
                .run(1, FailingRulesTest::assertLoginEnds);
    }

    @Test
    void loginEndsIfTheRuleForItsMessageThrowsForAnAvatarThatIsTakenOver() {
        broken.set(false);
        Setup.DEFAULT.playing(withLoginMessage((zone, me) -> {})).run(1, sim -> {
            sim.join("ann", HOME);
            broken.set(true);

            assertLoginEnds(sim);
        });
    }

    @Test
    void loginEndsIfOnResumeThrows() {
        Setup.DEFAULT
                .playing(rules -> rules.onResume((zone, me) -> failIfBroken()))
                .run(1, sim -> {
                    sim.join("ann", HOME);

                    assertLoginEnds(sim);
                });
    }

    @Test
    void logoutLingersIfOnDisconnectThrows() {
        playing(rules -> rules.onDisconnect((zone, me, parting) -> {
                    throw new IllegalStateException("a bug");
                }))
                .run(world -> {
                    TestPlayer ann = world.join("ann");
                    long startMs = world.nowMs();

                    ann.leave();

                    assertThat(world.nowMs() - startMs).isBetween(20_000L, 21_000L);
                });
    }

    @Test
    void routeWithoutARuleIsClosedEvenToAModifiedClient() {
        new ScriptedGame().setup().run(1, sim -> {
            SimPlayer bob = sim.join("bob", HOME);
            List<ChannelText> received = new ArrayList<>();
            bob.client().messages().on(ChannelText.class, (news, how) -> received.add(news));
            RawClient rawClient = sim.joinRaw("eve", HOME);

            rawClient.send(MessagingGame.raw(
                    ChannelText.newBuilder().setText("the server is closing").build()));
            sim.run(ofSeconds(1));

            assertThat(sim.count(Refusal.REFUSAL_NOT_FOR_CLIENTS)).isEqualTo(1);
            assertThat(received).isEmpty();
        });
    }

    private static void assertLoginEnds(Simulation sim) {
        SimPlayer ann = sim.connect("ann", Login.guest("ann"));
        sim.run(ofSeconds(2));

        assertThat(ann.client().disconnectCause().flatMap(Disconnect::farewell))
                .contains(Farewell.FAREWELL_LOGIN_REFUSED);
        assertThat(sim.owned()).isEmpty();
    }

    private Game withLoginMessage(Rules.EntityRule<Player> onJoin) {
        return rules -> {
            rules.players(Ranger.class).on(Hit.class, (zone, me, hit) -> failIfBroken());
            rules.onLogin(login -> Admission.as(login.account()).with(ScriptedGame.hit(1)));
            rules.onJoin(onJoin);
        };
    }

    private static TestSetup playing(Game more) {
        return TestWorld.of(rules -> {
                    rules.players(Ranger.class);
                    more.define(rules);
                })
                .onRuleFailure((rule, cause) -> {});
    }

    private void failIfBroken() {
        if (broken.get()) {
            throw new IllegalStateException("a bug");
        }
    }
}
