package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Contact;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.testkit.messaging.EditLists;
import dev.plesio.testkit.messaging.GlobalChat;
import dev.plesio.testkit.messaging.Toss;
import dev.plesio.testkit.messaging.Visitor;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.RecordingPlayer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The remote and global broadcast lists: presence subscriptions and channel subscriptions. */
class BroadcastListsTest {
    @Test
    void followerLearnsWhereAPlayerIsItsPublicStateAndWhetherItIsOnline() {
        MessagingGame.SETUP.run(10, sim -> {
            RecordingPlayer follower = RecordingPlayer.join(sim, "fan", 20, 20);
            RecordingPlayer followed = RecordingPlayer.join(sim, "star", 380, 400);
            sim.setFaults(NetworkFaults.HARSH);
            follower.follow(followed);
            followed.act(Toss.newBuilder().setCoins(7).build());
            followed.player.walk(Vec3.of(395, 400));
            sim.runUntil(followed.player::hasArrived);
            sim.settle();

            Contact contact = follower.contact(followed).orElseThrow();
            assertThat(contact.online()).isTrue();
            assertThat(contact.position().groundDistanceTo(Vec3.of(395, 400))).isLessThan(0.3);
            assertThat(contact.state().as(Visitor.class))
                    .contains(Visitor.newBuilder().setTossed(7).build());
            assertThat(followed.contact(follower)).isEmpty();

            followed.player.leave();
            sim.run(ofSeconds(2));
            assertThat(follower.contact(followed).orElseThrow().online()).isFalse();

            sim.run(ofSeconds(40));
            RecordingPlayer.join(sim, "star", 300, 300);
            sim.run(ofSeconds(2));
            assertThat(follower.contact(followed).orElseThrow().online()).isTrue();
        });
    }

    @Test
    void presenceIsSentAboutOnceASecondWhileItChangesAndStopsOnUnfollow() {
        MessagingGame.SETUP.run(3, sim -> {
            RecordingPlayer followed = RecordingPlayer.join(sim, "star", 300, 400);
            RawClient follower = sim.joinRaw("fan", Vec3.of(20, 20));
            follower.send(editLists(EditLists.newBuilder().addFollow(followed.id())));
            sim.run(ofSeconds(20));
            assertThat(presences(follower)).hasSize(1);

            followed.player.walk(Vec3.of(500, 400));
            sim.run(ofSeconds(20));
            assertThat(presences(follower)).hasSizeBetween(20, 29);

            follower.send(editLists(EditLists.newBuilder().addUnfollow(followed.id())));
            sim.run(ofSeconds(5));
            assertThat(presences(follower)).last().matches(Wire.Presence::getRemoved);
        });
    }

    @Test
    void channelMessagesArriveExactlyWhileTheChannelIsOnTheClientsList() {
        MessagingGame.SETUP.run(30, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "crier", 20, 20);
            RecordingPlayer client = RecordingPlayer.join(sim, "guest", 400, 400);
            sender.joinChannel("guild");
            sender.await(sender.messages().sendOn("guild", RecordingPlayer.globalChat(1, 0)));
            sim.settle();
            sim.setFaults(NetworkFaults.HARSH);

            client.joinChannel("guild");
            sim.setFaults(NetworkFaults.NONE);
            sender.messages().sendOn("guild", RecordingPlayer.globalChat(2, 0));
            sim.settle();
            sim.setFaults(NetworkFaults.HARSH);
            client.act(EditLists.newBuilder().addLeave("guild").build());
            sim.runUntil(() -> client.channels().isEmpty());
            sim.setFaults(NetworkFaults.NONE);
            sender.messages().sendOn("guild", RecordingPlayer.globalChat(3, 0));
            sim.settle();

            assertThat(client.numbers(GlobalChat.class)).containsExactly(2);
            assertThat(sender.numbers(GlobalChat.class)).containsExactly(1, 2, 3);
        });
    }

    @Test
    void leavingAChannelAndJoiningAgainAtOnceDoublesNothing() {
        MessagingGame.SETUP.run(5, sim -> {
            RecordingPlayer client = RecordingPlayer.join(sim, "guest", 20, 20);
            client.player.link().delay(1, 0);
            client.joinChannel("guild");

            client.messages().sendOn("guild", RecordingPlayer.globalChat(1, 0));
            sim.run(ofMillis(15));
            client.messages().send(EditLists.newBuilder().addLeave("guild").build());
            sim.run(ofMillis(10));
            client.joinChannel("guild");
            sim.settle();

            assertThat(client.numbers(GlobalChat.class)).containsExactly(1);
        });
    }

    @Test
    void secondLoginTakesOverStateAndLists() {
        MessagingGame.SETUP.run(10, sim -> {
            RecordingPlayer followed = RecordingPlayer.join(sim, "star", 400, 400);
            RecordingPlayer first = RecordingPlayer.join(sim, "fan", 20, 20);
            first.follow(followed);
            first.joinChannel("guild");
            first.act(Toss.newBuilder().setCoins(7).build());
            sim.setFaults(NetworkFaults.HARSH);

            RecordingPlayer second = RecordingPlayer.rejoin(sim, "fan");
            sim.settle();

            assertThat(second.channels()).containsExactly("guild");
            assertThat(second.contact(followed)).isPresent();
            assertThat(second.state().getTossed()).isEqualTo(7);
        });
    }

    @Test
    void everyActorStopsOnceEveryoneHasLeft() {
        MessagingGame.SETUP.run(10, sim -> {
            RecordingPlayer one = RecordingPlayer.join(sim, "one", 120, 120);
            RecordingPlayer other = RecordingPlayer.join(sim, "other", 140, 140);
            sim.setFaults(NetworkFaults.HARSH);
            one.follow(other);
            other.follow(one);
            one.act(EditLists.newBuilder().addFollow(404).addJoin("guild").build());
            one.messages().send(RecordingPlayer.remoteChat(1, 0));
            one.messages().sendOn("guild", RecordingPlayer.globalChat(2, 0));
            other.act(RecordingPlayer.globalChat(3, 0));
            assertThat(sim.isEmpty()).isFalse();

            one.player.leave();
            other.player.leave();
            sim.run(ofSeconds(90));

            assertThat(sim.isEmpty()).isTrue();
        });
    }

    private static Wire.Send.Builder editLists(EditLists.Builder changes) {
        return MessagingGame.raw(changes.build());
    }

    private static List<Wire.Presence> presences(RawClient rawClient) {
        return rawClient.notices().stream()
                .filter(Wire.Notice::hasPresence)
                .map(Wire.Notice::getPresence)
                .toList();
    }
}
