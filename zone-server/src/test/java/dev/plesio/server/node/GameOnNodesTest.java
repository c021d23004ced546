package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Empty;
import com.google.protobuf.Int64Value;
import com.google.protobuf.UInt32Value;
import dev.plesio.client.Client;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sample.Samples.Purse;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GameOnNodesTest {
    /** Has every character that Pekko must escape in an actor's name. */
    private static final String NAME = "a/b, é@%+";

    @Test
    void slowWorkHoldsNobodyUpAndItsResultFollowsThePlayerToAGroupAndAnInstance() throws Exception {
        CountDownLatch service = new CountDownLatch(1);
        Game game = rules -> {
            rules.onCall(Empty.class, request -> {
                service.await();
                return Purse.newBuilder().setCoins(7).build();
            });
            rules.onJoin((zone, player) -> zone.call(Empty.getDefaultInstance()));
            rules.players(UInt32Value.class).onAnswer(Empty.class, (zone, player, answer) -> {
                zone.send(
                        Group.named(Purse.class, NAME),
                        answer.reply(Purse.class).orElseThrow());
                zone.send(Group.named(Purse.class, NAME), Int64Value.of(player.id()));
                player.teleport(zone.world().instance(NAME), Vec3.of(10, 10));
            });
            rules.groups(Purse.class)
                    .on(Purse.class, Group::setState)
                    .on(Int64Value.class, (group, id) -> group.add(id.getValue()));
        };
        try (Node first = Nodes.bind(game);
                TestClients testClients = new TestClients()) {
            first.join();
            try (Node second = Nodes.bind(game, "cluster.join=" + first.clusterAddress())) {
                second.join();
                Client walker = testClients.enter(first, "walker", Vec3.of(126, 64));
                Client subscriber = testClients.enter(second, "watcher", Vec3.of(128, 66));
                testClients.walk(walker, Vec3.of(134, 64), subscriber);

                service.countDown();

                testClients.playUntil(
                        "both are in the group, and together in the instance",
                        () -> Stream.of(walker, subscriber)
                                .allMatch(client -> client.worldKey().instance().equals(NAME)
                                        && client.replicas().size() == 1
                                        && client.lists().groups().stream()
                                                .anyMatch(
                                                        group -> group.members().size() == 2)));
                assertThat(walker.lists().groups()).singleElement().satisfies(group -> {
                    assertThat(group.name()).isEqualTo(NAME);
                    assertThat(group.state().as(Purse.class))
                            .map(Purse::getCoins)
                            .contains(7);
                });
            }
        }
    }
}
