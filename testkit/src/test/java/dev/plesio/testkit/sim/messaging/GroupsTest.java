package dev.plesio.testkit.sim.messaging;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Group;
import dev.plesio.game.Stateful;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import dev.plesio.testkit.wilds.Band;
import dev.plesio.testkit.wilds.Errand;
import dev.plesio.testkit.wilds.News;
import dev.plesio.testkit.wilds.Word;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Groups: their state, their members, and what they send. */
class GroupsTest {
    private static final Group.Key BAND = Group.named(Band.class, "merry/men");

    private final ScriptedGame scriptedGame = new ScriptedGame();

    @Test
    void membersAnywhereSeeTheGroupUntilTheyAreRemoved() {
        scriptedGame.setup().run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            SimPlayer outsider = sim.join("outsider", Vec3.of(50, 50));
            sim.setFaults(NetworkFaults.HARSH);

            order(sim, ann, group -> List.of(ann, bob).forEach(member -> group.add(member.id())));
            order(
                    sim,
                    ann,
                    group -> group.setState(Band.newBuilder()
                            .setMotto("onward")
                            .setSecret("lost")
                            .build()));
            sim.settle();
            assertThat(List.of(ann, bob))
                    .allSatisfy(member -> assertThat(member.client().lists().groups())
                            .singleElement()
                            .satisfies(band -> {
                                assertThat(band.name()).isEqualTo(BAND.name());
                                assertThat(band.members()).containsExactly(ann.id(), bob.id());
                                assertThat(band.state().as(Band.class))
                                        .contains(Band.newBuilder()
                                                .setMotto("onward")
                                                .build());
                            }));
            assertThat(outsider.client().lists().groups()).isEmpty();

            order(sim, ann, group -> group.remove(ann.id()));
            SimPlayer bobAgain = sim.join("bob", Vec3.of(400, 400));
            sim.settle();
            assertThat(ann.client().lists().groups()).isEmpty();
            assertThat(bobAgain.client().lists().groups())
                    .singleElement()
                    .satisfies(band -> assertThat(band.members()).containsExactly(bob.id()));
        });
    }

    @Test
    void groupAnswersQuestionsOneAtATimeAndEndsWhenItHasNothing() {
        Setup setup = scriptedGame.setup(kinds -> {
            kinds.bands().onQuestion(Word.class, (group, word) -> {
                if (group.state(Band.class).getMotto().isEmpty()) {
                    group.setState(Band.newBuilder().setMotto(word.getText()).build());
                    group.after(
                            Duration.ofSeconds(20),
                            scriptedGame.request(
                                    Group.class, (later, self) -> self.setState(Band.getDefaultInstance())));
                }
                return word(group.state(Band.class).getMotto());
            });
            kinds.rangers()
                    .onAnswer(
                            Word.class,
                            (zone, player, answer) -> scriptedGame.log.add(
                                    answer.reply(Word.class).orElseThrow().getText()));
        });
        setup.run(2, sim -> {
            List<SimPlayer> rivals = IntStream.range(0, 4)
                    .mapToObj(i -> sim.join("rival" + i, Vec3.of(50 + 128 * i, 50)))
                    .toList();
            sim.setFaults(NetworkFaults.HARSH);

            rivals.forEach(rival -> scriptedGame.begin(rival, (zone, player) -> {
                zone.ask(BAND, word(player.name()));
                return Verdict.accept();
            }));
            sim.settle();

            assertThat(scriptedGame.log).hasSize(4).containsOnly(scriptedGame.log.get(0));
            rivals.forEach(SimPlayer::leave);
            sim.runUntil(sim::isEmpty);
        });
    }

    @Test
    void groupsAndNpcsReachRulesAndClientsOnce() {
        scriptedGame.setup().run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            bob.client().messages().on(Word.class, (word, how) -> scriptedGame.log.add(word.getText()));
            bob.client().messages().on(News.class, (news, how) -> scriptedGame.log.add(news.getText()));
            long crow = scriptedGame.spawn(sim, ann, beast("crow"), Vec3.of(50, 50), npc -> {});
            Errand request = scriptedGame.request(Stateful.class, (context, self) -> {
                context.send(bob.id(), hit(1));
                context.deliver(bob.id(), word("psst"));
                context.announce(News.newBuilder().setText("hear ye").build());
            });
            sim.setFaults(NetworkFaults.HARSH);

            scriptedGame.act(sim, ann, (zone, player) -> {
                zone.send(BAND, request);
                zone.send(crow, request);
            });
            sim.settle();

            assertThat(scriptedGame.hits).containsExactly(1, 1);
            assertThat(scriptedGame.log).containsExactlyInAnyOrder("psst", "psst", "hear ye", "hear ye");
        });
    }

    private void order(Simulation sim, SimPlayer by, Consumer<Group> change) {
        scriptedGame.act(
                sim,
                by,
                (zone, player) ->
                        zone.send(BAND, scriptedGame.request(Group.class, (context, group) -> change.accept(group))));
    }
}
