package dev.plesio.examples.arena;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.client.Contact;
import dev.plesio.examples.arena.social.Parties;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each run kills a different one of three nodes, so one run kills the node that has the party. */
class PartyFailoverTest {
    private static final Setup ARENA =
            Setup.DEFAULT.nodes(3).playing(new Arena()).with("game-settings.party-size=3");

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void afterACrashSpeakersFollowANewMemberAndThePartyKeepsItsSize(int node) {
        ARENA.run(1, sim -> {
            List<SimPlayer> all = List.of("ann", "bob", "cat", "dan").stream()
                    .map(name -> sim.join(name, Vec3.of(20, 20)))
                    .toList();
            all.forEach(player -> player.link().setReconnectAllowed(true));
            SimPlayer ann = all.get(0);
            SimPlayer cat = all.get(2);
            joinParty(sim, ann);
            joinParty(sim, all.get(1));
            List<String> read = new ArrayList<>();
            cat.client().messages().on(PartyChat.class, (chat, from) -> read.add(chat.getText()));

            sim.killNode(node);
            sim.runUntil(() -> all.stream().noneMatch(player -> player.client().isInterrupted()));
            joinParty(sim, cat);
            ann.client()
                    .messages()
                    .sendOn("party/red", PartyChat.newBuilder().setText("psst").build());
            sim.runUntil(() -> !read.isEmpty());
            sim.run(ofSeconds(1));
            assertThat(contactsOf(ann)).contains(cat.id());

            joinParty(sim, all.get(3));
            sim.run(Parties.RENEW_EVERY.multipliedBy(2));
            List<SimPlayer> members =
                    all.stream().filter(PartyFailoverTest::isInParty).toList();
            assertThat(members)
                    .hasSize(3)
                    .allSatisfy(member -> assertThat(contactsOf(member))
                            .containsExactlyInAnyOrderElementsOf(members.stream()
                                    .filter(other -> !other.equals(member))
                                    .map(SimPlayer::id)
                                    .toList()));
        });
    }

    private static void joinParty(Simulation sim, SimPlayer player) {
        Action join = player.client()
                .messages()
                .send(JoinParty.newBuilder().setName("red").build());
        sim.runUntil(() -> join.status() != Action.Status.PENDING);
    }

    private static boolean isInParty(SimPlayer player) {
        return player.client()
                .avatar()
                .orElseThrow()
                .state()
                .as(Fighter.class)
                .orElseThrow()
                .getParty()
                .equals("red");
    }

    private static List<Long> contactsOf(SimPlayer player) {
        return player.client().lists().contacts().stream().map(Contact::id).toList();
    }
}
