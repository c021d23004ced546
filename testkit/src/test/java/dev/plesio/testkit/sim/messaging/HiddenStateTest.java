package dev.plesio.testkit.sim.messaging;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Group;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.LocalText;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Hidden fields and hidden entities never appear in the bytes that a client receives. */
class HiddenStateTest {
    private final ScriptedGame game = new ScriptedGame();

    @Test
    void rawBytesHoldNoHiddenFieldAndNoHiddenEntity() {
        game.setup(kinds -> kinds.beasts().every(Duration.ofMillis(300), (zone, npc) -> {
                    npc.show(LocalText.newBuilder()
                            .setText("howl of " + npc.state(Beast.class).getName())
                            .build());
                    npc.walkTo(Vec3.of(zone.random().nextDouble(115, 141), 50));
                }))
                .run(3, sim -> {
                    RawClient eve = sim.joinRaw("eve", Vec3.of(125, 55));
                    RawClient friend = sim.joinRaw("friend", Vec3.of(125, 55));
                    SimPlayer ann = sim.join("ann", Vec3.of(120, 50));
                    sim.setFaults(NetworkFaults.HARSH);

                    long shade = game.spawn(
                            sim,
                            ann,
                            beast("shade"),
                            Vec3.of(127, 50),
                            npc -> npc.setVisibility(Visibility.only(List.of(friend.id()))));
                    long boar = game.spawn(
                            sim,
                            ann,
                            beast("boar").toBuilder()
                                    .setDiary("owner's field")
                                    .setSecret("server's field")
                                    .build(),
                            Vec3.of(127, 50),
                            npc -> {});
                    game.act(sim, ann, (zone, player) -> {
                        player.setState(
                                Ranger.newBuilder().setSecret("server's field").build());
                        zone.send(
                                eve.id(),
                                game.messageRunning(
                                        Player.class,
                                        (later, self) -> self.setState(Ranger.newBuilder()
                                                .setSecret("server's field")
                                                .build())));
                        zone.send(Group.named(Party.class, "b"), game.messageRunning(Group.class, (later, party) -> {
                            party.setState(Party.newBuilder()
                                    .setMotto("motto")
                                    .setSecret("server's field")
                                    .build());
                            party.add(friend.id());
                        }));
                    });
                    sim.run(Duration.ofSeconds(15));

                    assertThat(text(eve))
                            .contains("howl of boar", bytesOf(boar))
                            .doesNotContain("shade", bytesOf(shade), "motto", "'s field");
                    assertThat(text(friend))
                            .contains("howl of shade", bytesOf(shade), "motto")
                            .doesNotContain("'s field");
                });
    }

    @Test
    void playerWhoHidesLeavesViewsAndRemoteListsAndComesBack() {
        game.setup().run(2, sim -> {
            SimPlayer rogue = sim.join("rogue", Vec3.of(125, 50));
            SimPlayer guard = sim.join("guard", Vec3.of(130, 55));
            guard.client().messages().on(LocalText.class, (howl, how) -> game.log.add(howl.getText()));
            game.act(sim, guard, (zone, player) -> player.follow(rogue.id()));
            sim.run(Duration.ofSeconds(1));

            game.act(sim, rogue, (zone, player) -> {
                player.setVisibility(Visibility.except(List.of(guard.id())));
                player.show(LocalText.newBuilder().setText("unheard").build());
            });
            rogue.walk(Vec3.of(140, 50));
            sim.run(Duration.ofSeconds(3));
            assertThat(guard.sees(rogue.id())).isEmpty();
            assertThat(guard.client().lists().contact(rogue.id()).orElseThrow().online())
                    .isFalse();
            assertThat(game.<List<Boolean>>query(
                            sim,
                            guard,
                            (zone, player) -> List.of(
                                    zone.find(rogue.id()).isPresent(),
                                    zone.asSeenBy(player).find(rogue.id()).isPresent())))
                    .containsExactly(true, false);

            game.act(sim, rogue, (zone, player) -> player.setVisibility(Visibility.EVERYONE));
            sim.settle();
            assertThat(guard.client().lists().contact(rogue.id()).orElseThrow().position())
                    .isEqualTo(Vec3.of(140, 50));
            assertThat(game.log).isEmpty();
        });
    }

    @Test
    void onlyTheFieldsThatChangeAreSent() {
        game.setup().run(1, sim -> {
            RawClient eve = sim.joinRaw("eve", Vec3.of(50, 55));
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            long boar = game.spawn(sim, ann, beast("Old Tusker"), Vec3.of(52, 50), npc -> {});

            for (int wounds : new int[] {1, 2, 0}) {
                sim.run(Duration.ofSeconds(1));
                Beast changed =
                        beast("Old Tusker").toBuilder().setWounds(wounds).build();
                game.act(
                        sim,
                        ann,
                        (zone, player) ->
                                zone.send(boar, game.messageRunning(Npc.class, (later, npc) -> npc.setState(changed))));
                sim.run(Duration.ofMillis(300));
                assertThat(ann.client().replica(boar).orElseThrow().state().as(Beast.class))
                        .contains(changed);
            }

            assertThat(text(eve)).containsOnlyOnce("Old Tusker");
        });
    }

    private static String text(RawClient client) {
        return new String(client.receivedBytes(), StandardCharsets.ISO_8859_1);
    }

    private static String bytesOf(long id) {
        return new String(
                ByteBuffer.allocate(Long.BYTES).putLong(Long.reverseBytes(id)).array(), StandardCharsets.ISO_8859_1);
    }
}
