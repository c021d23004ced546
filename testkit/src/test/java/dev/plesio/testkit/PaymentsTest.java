package dev.plesio.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Answer;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Player;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.masonry.Wall;
import dev.plesio.testkit.scripted.Alarm;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Boss;
import dev.plesio.testkit.scripted.Grab;
import dev.plesio.testkit.scripted.Guild;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.scripted.RunAction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody pays for nothing, nothing appears unpaid, and what is built buries no NPC. */
class PaymentsTest {
    private static final Vec3 HOME = Vec3.of(20, 20);
    private static final Vec3 SPOT = Vec3.of(25, 20);
    private static final Wall WALL = Wall.getDefaultInstance();
    private static final Alarm ALARM = Alarm.getDefaultInstance();
    private static final Grab GRAB = Grab.getDefaultInstance();

    private final List<String> failures = new ArrayList<>();
    private BiFunction<Zone, Player, Verdict> forAction = (zone, me) -> Verdict.accept();

    private final Game game = rules -> {
        rules.onAction(RunAction.class, (zone, me, action) -> forAction.apply(zone, me));
        rules.players(Ranger.class)
                .onMount((zone, me, ride) -> zone.transact(fee(me), GRAB))
                .onAnswer(Grab.class, (zone, me, answer) -> {
                    if (answer.outcome() != Answer.Outcome.DONE) {
                        me.dismount();
                    }
                });
        rules.npcs(Wall.class).solid(2, 2, 3);
        rules.npcs(Beast.class).seat("back", Vec3.ZERO);
        rules.npcs(Boss.class).on(Alarm.class, (zone, boss, alarm) -> {});
        rules.groups(Guild.class)
                .on(
                        Grab.class,
                        (guild, grab) ->
                                guild.transact(Transaction.because("wait").after(ofSeconds(1), ALARM)));
        List.of(Wall.class, Boss.class, Guild.class, Alarm.class).forEach(rules::lasting);
    };

    private final TestSetup setup =
            TestWorld.of(game).onRuleFailure((rule, problem) -> failures.add(problem.getMessage()));

    @Test
    void actionThatWaitsForASeatAndATransactionFailsAndGetsNeither() {
        setup.run(world -> {
            TestPlayer ann = withOneCoin(world);
            TestNpc beast = world.spawn(Beast.getDefaultInstance(), SPOT);

            act(ann, (zone, me) -> {
                me.ride(zone.find(beast.id()).orElseThrow(), "back");
                return Verdict.accept().ifCommitted(fee(me));
            });
            world.run(ofSeconds(1));

            assertThat(failures).singleElement().asString().contains("both a seat and a transaction");
            assertThat(ann.riding()).isEmpty();
            assertThat(ann.holdings().count("coin")).isEqualTo(1);
        });
    }

    @Test
    void fareInOnMountIsPaidOnlyForASeatAndKeepsOnlyThoseWhoPay() {
        setup.run(world -> {
            TestPlayer ann = withOneCoin(world);
            TestNpc beast = world.spawn(Beast.getDefaultInstance(), SPOT);
            for (boolean canPay : List.of(true, false)) {
                act(ann, (zone, me) -> {
                    me.ride(zone.find(beast.id()).orElseThrow(), "back");
                    return Verdict.accept();
                });
                world.run(ofSeconds(1));

                assertThat(ann.riding().isPresent()).isEqualTo(canPay);
                assertThat(ann.holdings().count("coin")).isZero();
                ann.arrange((zone, me) -> me.dismount());
            }
        });
    }

    @Test
    void npcOfATransactionThatNeverStartsDoesNotAppearAndLeavesItsSpotFree() {
        setup.run(world -> {
            act(withOneCoin(world), (zone, me) -> {
                fee(me).spawn(zone.spawn(Boss.getDefaultInstance(), HOME)).spawn(zone.spawn(WALL, SPOT));
                zone.spawn(WALL, SPOT.plus(Vec3.of(1, 0)));
                return Verdict.refuse("no");
            });
            world.run(ofSeconds(1));

            assertThat(failures).isEmpty();
            assertThat(world.npcs(Boss.class)).isEmpty();
            assertThat(world.npcs(Wall.class)).map(TestNpc::position).containsExactly(Vec3.of(26, 20));
        });
    }

    @Test
    void timerThatItsOwnerHasNoRuleForCannotBePaidFor() {
        setup.run(world -> {
            TestPlayer ann = withOneCoin(world);
            TestNpc wall = world.spawn(WALL, SPOT);

            act(
                    ann,
                    (zone, me) -> Verdict.accept()
                            .ifCommitted(fee(me).after(zone.find(wall.id()).orElseThrow(), ofSeconds(1), ALARM)));
            act(ann, (zone, me) -> Verdict.accept().ifCommitted(fee(me).after(ofSeconds(1), ALARM)));
            ann.arrange((zone, me) -> zone.send(Group.named(Guild.class, "red"), GRAB));
            world.run(ofSeconds(1));

            assertThat(failures)
                    .zipSatisfy(
                            List.of("Wall", "Ranger", "Guild"),
                            (failure, kind) ->
                                    assertThat(failure).endsWith(kind + " has no rule for scripted.v1.Alarm"));
            assertThat(ann.holdings().count("coin")).isEqualTo(1);
        });
    }

    /** Near the builder the NPC is awake when the wall appears, and far away it sleeps. */
    @ParameterizedTest
    @ValueSource(doubles = {25, 450})
    void lastingNpcOnWhichASolidWasBuiltReturnsBesideIt(double x) {
        setup.run(world -> {
            TestPlayer ann = withOneCoin(world);
            Vec3 spot = Vec3.of(x, x);
            ann.arrange((zone, me) -> zone.spawn(Boss.getDefaultInstance(), spot));
            world.run(ofSeconds(100));
            act(ann, (zone, me) -> Verdict.accept().ifCommitted(fee(me).spawn(WALL, spot)));
            world.run(ofSeconds(100));

            world.restart(ofSeconds(1));
            world.join("bob", Vec3.of(x - 5, x));
            world.run(ofSeconds(1));

            assertThat(failures).isEmpty();
            assertThat(world.npcs(Wall.class)).map(TestNpc::position).containsExactly(spot);
            assertThat(world.npcs(Boss.class).get(0).position().distanceTo(spot))
                    .isBetween(1.0, 3.0);
        });
    }

    private static Transaction fee(Player player) {
        return Transaction.because("fee").burn(player, "coin", 1);
    }

    private static TestPlayer withOneCoin(TestWorld world) {
        TestPlayer ann = world.join("ann", HOME);
        world.transact(Transaction.because("gift").mint(Holder.character(ann.id()), "coin", 1));
        return ann;
    }

    private void act(TestPlayer player, BiFunction<Zone, Player, Verdict> rule) {
        forAction = rule;
        player.act(RunAction.getDefaultInstance());
    }
}
