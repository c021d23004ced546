package dev.plesio.examples.arena;

import static dev.plesio.examples.arena.Stories.DEN;
import static dev.plesio.examples.arena.Stories.arena;
import static dev.plesio.examples.arena.Stories.den;
import static dev.plesio.examples.arena.Stories.heard;
import static dev.plesio.examples.arena.Stories.joinParty;
import static dev.plesio.examples.arena.Stories.self;
import static dev.plesio.examples.arena.Stories.slay;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.client.Contact;
import dev.plesio.examples.arena.v1.Party;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.sim.SimPlayer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PartiesTest {
    private static final PartyChat LINE = PartyChat.newBuilder().setText("psst").build();

    @Test
    void partyHasItsChatToItselfAndItsMembersFollowEachOther() {
        arena().run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(20, 20));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            List<PartyChat> chat = heard(ann, PartyChat.class);
            List<PartyChat> overheard = heard(sim.join("outsider", Vec3.of(22, 20)), PartyChat.class);
            joinParty(sim, ann, "red");
            joinParty(sim, bob, "red");
            sim.run(ofSeconds(2));

            bob.client().messages().sendOn("party/red", LINE);
            Action toEveryone = bob.client().messages().send(LINE);
            sim.run(ofSeconds(1));

            assertThat(chat).containsExactly(LINE);
            assertThat(overheard).isEmpty();
            assertThat(toEveryone.reason()).isEqualTo("party chat needs a party");
            assertThat(ann.client().lists().contacts()).extracting(Contact::id).containsExactly(bob.id());
            assertThat(bob.client().lists().contacts()).extracting(Contact::id).containsExactly(ann.id());

            joinParty(sim, bob, "");
            Action afterLeaving = bob.client().messages().sendOn("party/red", LINE);
            sim.run(ofSeconds(2));

            assertThat(afterLeaving.refusal()).contains(Refusal.REFUSAL_WRONG_ADDRESS);
            assertThat(ann.client().lists().contacts()).isEmpty();
        });
    }

    @Test
    void fullPartyHasRoomAgainOnceAMemberLogsOut() {
        arena().with("game-settings.party-size=1").run(2, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(20, 20));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            joinParty(sim, ann, "red");
            assertThat(joinParty(sim, bob, "red").reason()).isEqualTo("the party has no room");
            assertThat(joinParty(sim, bob, "r".repeat(33)).reason()).contains("at most 32 characters");

            ann.leave();
            sim.run(ofSeconds(5));

            assertThat(joinParty(sim, bob, "red").refusal()).isEmpty();
            assertThat(self(bob).getParty()).isEqualTo("red");
        });
    }

    @Test
    void membersSeeThePartysKillsFromAfar() {
        arena(den(Map.of("wolves", "1"))).run(1, sim -> {
            SimPlayer ann = sim.join("ann", DEN);
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            joinParty(sim, ann, "red");
            joinParty(sim, bob, "red");

            slay(sim, ann, 1);
            sim.run(ofSeconds(1));

            assertThat(bob.client().lists().groups().iterator().next().state().as(Party.class))
                    .contains(Party.newBuilder().setKills(1).build());
        });
    }

    @Test
    void talkIsTrimmedAndSilenceIsRefused() {
        arena().run(1, sim -> {
            SimPlayer talker = sim.join("talker", Vec3.of(20, 20));
            List<Say> said = heard(sim.join("witness", Vec3.of(22, 20)), Say.class);
            sim.settle();

            Action silence = talker.client()
                    .messages()
                    .send(Say.newBuilder().setText("  ").build());
            talker.client().messages().send(Say.newBuilder().setText(" hello ").build());
            sim.settle();

            assertThat(silence.reason()).isEqualTo("nothing to say");
            assertThat(said).extracting(Say::getText).containsExactly("hello");
        });
    }
}
