package dev.plesio.testkit.sim.messaging;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Group;
import dev.plesio.game.Stateful;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.scripted.ChannelText;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.scripted.RunRule;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Groups: their state, their members, and what they send. */
class GroupsTest {
    private static final Group.Key PARTY = Group.named(Party.class, "merry/men");

    private final ScriptedGame game = new ScriptedGame();

    @Test
    void membersAnywhereSeeTheGroupUntilTheyAreRemoved() {
        game.setup().run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            SimPlayer outsider = sim.join("outsider", Vec3.of(50, 50));
            sim.setFaults(NetworkFaults.HARSH);

            order(sim, ann, group -> List.of(ann, bob).forEach(member -> group.add(member.id())));
            order(
                    sim,
                    ann,
                    group -> group.setState(Party.newBuilder()
                            .setMotto("onward")
                            .setSecret("lost")
                            .build()));
            sim.settle();
            assertThat(List.of(ann, bob))
                    .allSatisfy(member -> assertThat(member.client().lists().groups())
                            .singleElement()
                            .satisfies(party -> {
                                assertThat(party.name()).isEqualTo(PARTY.name());
                                assertThat(party.members()).containsExactly(ann.id(), bob.id());
                                assertThat(party.state().as(Party.class))
                                        .contains(Party.newBuilder()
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
                    .satisfies(party -> assertThat(party.members()).containsExactly(bob.id()));
        });
    }

    @Test
    void groupAnswersQuestionsOneAtATimeAndEndsWhenItHasNothing() {
        Setup setup = game.setup(kinds -> {
            kinds.parties().onQuestion(PrivateText.class, (group, privateText) -> {
                if (group.state(Party.class).getMotto().isEmpty()) {
                    group.setState(
                            Party.newBuilder().setMotto(privateText.getText()).build());
                    group.after(
                            Duration.ofSeconds(20),
                            game.messageRunning(
                                    Group.class, (later, self) -> self.setState(Party.getDefaultInstance())));
                }
                return privateText(group.state(Party.class).getMotto());
            });
            kinds.rangers()
                    .onAnswer(
                            PrivateText.class,
                            (zone, player, answer) -> game.log.add(answer.reply(PrivateText.class)
                                    .orElseThrow()
                                    .getText()));
        });
        setup.run(2, sim -> {
            List<SimPlayer> rivals = IntStream.range(0, 4)
                    .mapToObj(i -> sim.join("rival" + i, Vec3.of(50 + 128 * i, 50)))
                    .toList();
            sim.setFaults(NetworkFaults.HARSH);

            rivals.forEach(rival -> game.startAction(rival, (zone, player) -> {
                zone.ask(PARTY, privateText(player.name()));
                return Verdict.accept();
            }));
            sim.settle();

            assertThat(game.log).hasSize(4).containsOnly(game.log.get(0));
            rivals.forEach(SimPlayer::leave);
            sim.runUntil(sim::isEmpty);
        });
    }

    @Test
    void groupsAndNpcsReachRulesAndClientsOnce() {
        game.setup().run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            bob.client().messages().on(PrivateText.class, (privateText, how) -> game.log.add(privateText.getText()));
            bob.client().messages().on(ChannelText.class, (news, how) -> game.log.add(news.getText()));
            long crow = game.spawn(sim, ann, beast("crow"), Vec3.of(50, 50), npc -> {});
            RunRule request = game.messageRunning(Stateful.class, (context, self) -> {
                context.send(bob.id(), hit(1));
                context.deliver(bob.id(), privateText("psst"));
                context.announce(ChannelText.newBuilder().setText("hear ye").build());
            });
            sim.setFaults(NetworkFaults.HARSH);

            game.act(sim, ann, (zone, player) -> {
                zone.send(PARTY, request);
                zone.send(crow, request);
            });
            sim.settle();

            assertThat(game.hits).containsExactly(1, 1);
            assertThat(game.log).containsExactlyInAnyOrder("psst", "psst", "hear ye", "hear ye");
        });
    }

    private void order(Simulation sim, SimPlayer by, Consumer<Group> change) {
        game.act(
                sim,
                by,
                (zone, player) ->
                        zone.send(PARTY, game.messageRunning(Group.class, (context, group) -> change.accept(group))));
    }
}
