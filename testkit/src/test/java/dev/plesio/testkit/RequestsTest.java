package dev.plesio.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Answer;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.scripted.Alarm;
import dev.plesio.testkit.scripted.Arrow;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Grab;
import dev.plesio.testkit.scripted.Guild;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.scripted.RunAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Actions that another entity or a group decides, and the rules for their answers. */
class RequestsTest {
    private static final Grab GRAB = Grab.getDefaultInstance();
    private static final PrivateText THANKS =
            PrivateText.newBuilder().setText("thanks").build();
    private static final Group.Key PARTY = Group.named(Party.class, "red");

    private final List<String> heard = new ArrayList<>();
    private Verdict forAction = Verdict.accept();
    private Supplier<Verdict> forRequest = Verdict::accept;

    private final Game game = rules -> {
        rules.messages(Grab.getDescriptor().getFile());
        rules.onAction(RunAction.class, (zone, player, action) -> forAction);
        rules.players(Ranger.class)
                .onRequest(Grab.class, (zone, player, grab) -> forRequest.get())
                .onReply(Grab.class, PrivateText.class, (zone, player, grab, text) -> heard.add(text.getText()))
                .onReply(Grab.class, Alarm.class, (zone, player, grab, alarm) -> heard.add("alarm"))
                .onAnswer(Grab.class, (zone, player, answer) -> heard.add(answer.outcome() + " " + answer.reason()));
        rules.npcs(Beast.class).onRequest(Grab.class, (zone, beast, grab) -> forRequest.get());
        rules.npcs(Arrow.class);
        rules.groups(Guild.class);
        rules.lasting(Guild.class);
        rules.groups(Party.class).onRequest(Grab.class, (party, grab) -> forRequest.get());
    };

    private final TestSetup setup =
            TestWorld.of(game).onRuleFailure((rule, problem) -> heard.add(problem.getMessage()));

    @Test
    void verdictOfAnNpcAPlayerOrAGroupBecomesTheActionsAndPaysOnce() {
        setup.seeds(3).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(127, 60));
            TestPlayer bob = world.join("bob", Vec3.of(129, 60));
            TestNpc beast = world.spawn(Beast.getDefaultInstance(), Vec3.of(130, 60));
            Holder purse = Holder.character(ann.id());
            world.setLossy(true);
            int coins = 0;

            for (Verdict asking :
                    List.of(Verdict.ask(beast.id(), GRAB), Verdict.ask(bob.id(), GRAB), Verdict.ask(PARTY, GRAB))) {
                assertThat(act(ann, asking, Verdict.accept().withReply(THANKS)).reply(PrivateText.class))
                        .contains(THANKS);
                assertThat(act(ann, asking, Verdict.refuse("mine")).reason()).isEqualTo("mine");

                Transaction gift = Transaction.because("gift").mint(purse, "coin", 1);
                Action paid =
                        act(ann, asking, Verdict.accept().withReply(THANKS).ifCommitted(gift));
                assertThat(paid.reply(PrivateText.class)).contains(THANKS);
                assertThat(ann.holdings().count("coin")).isEqualTo(++coins);

                Transaction toll = Transaction.because("toll").burn(purse, "coin", 9);
                Action unpaid =
                        act(ann, asking, Verdict.accept().withReply(THANKS).ifCommitted(toll));
                assertThat(unpaid.reason()).isEqualTo("not enough coin");
                assertThat(unpaid.reply(PrivateText.class)).isEmpty();
            }
            assertThat(heard).isEmpty();
        });
    }

    @Test
    void requestThatNobodyDecidesIsRefusedWithTheCause() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(127, 60));
            TestNpc beast = world.spawn(Beast.getDefaultInstance(), Vec3.of(130, 60));
            Verdict asking = Verdict.ask(beast.id(), GRAB);

            Action noRule = act(ann, Verdict.ask(beast.id(), Hit.getDefaultInstance()), Verdict.accept());
            Action deferred = act(ann, asking, Verdict.defer(Duration.ofSeconds(1)));
            Action noRoute = act(ann, asking, Verdict.accept().withReply(GRAB));
            beast.arrange((zone, npc) -> npc.remove());
            Action gone = act(ann, asking, Verdict.accept());

            assertThat(List.of(noRule, deferred, noRoute))
                    .extracting(action -> action.refusal().orElseThrow())
                    .containsOnly(Refusal.REFUSAL_RULE_FAILED);
            assertThat(heard)
                    .containsExactly(
                            "no kind has a rule for scripted.v1.Hit. To reach a client, use deliver.",
                            "the verdict on a request cannot defer, ask or rewrite",
                            "scripted.v1.Grab has no route in a file that the game named");
            assertThat(gone.reason()).isEqualTo("gone");
        });
    }

    @Test
    void requestToAKindWithoutARuleForItIsRefusedWithTheNamesOfBoth() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(127, 60));
            TestNpc arrow = world.spawn(Arrow.getDefaultInstance(), Vec3.of(130, 60));

            Action ofNpc = act(ann, Verdict.ask(arrow.id(), GRAB), Verdict.accept());
            Action ofGroup = act(ann, Verdict.ask(Group.named(Guild.class, "red"), GRAB), Verdict.accept());

            assertThat(ofNpc.reason()).isEqualTo("scripted.v1.Arrow has no rule for scripted.v1.Grab");
            assertThat(ofGroup.reason()).isEqualTo("scripted.v1.Guild has no rule for scripted.v1.Grab");
        });
    }

    @Test
    void everyRuleForAnAnswerRunsInOrderAndARuleForAReplyOnlyForItsType() {
        setup.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(127, 60));

            for (Verdict verdict : List.of(Verdict.accept().withReply(THANKS), Verdict.refuse("mine"))) {
                forRequest = () -> verdict;
                ann.arrange((zone, me) -> zone.ask(PARTY, GRAB));
            }

            assertThat(heard).containsExactly("thanks", Answer.Outcome.DONE + " ", Answer.Outcome.REFUSED + " mine");
        });
    }

    private Action act(TestPlayer player, Verdict asking, Verdict decision) {
        forAction = asking;
        forRequest = () -> decision;
        return player.act(RunAction.getDefaultInstance());
    }
}
