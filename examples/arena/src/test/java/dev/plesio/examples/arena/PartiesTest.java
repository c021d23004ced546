package dev.plesio.examples.arena;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.client.Contact;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Party;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Receipt;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.examples.arena.v1.Whisper;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import org.junit.jupiter.api.Test;

class PartiesTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena());
    private static final PartyChat LINE = PartyChat.newBuilder().setText("psst").build();

    @Test
    void partyHasItsChatToItselfAndItsMembersFollowEachOther() {
        ARENA.seeds(2).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            TestPlayer bob = world.join("bob", Vec3.of(400, 400));
            TestPlayer outsider = world.join("outsider", Vec3.of(22, 20));
            ann.act(party("red"));
            bob.act(party("red"));
            world.run(ofSeconds(2));

            bob.client().messages().sendOn("party/red", LINE);
            Action toEveryone = bob.act(LINE);
            world.run(ofSeconds(1));

            assertThat(ann.received(PartyChat.class)).containsExactly(LINE);
            assertThat(outsider.received(PartyChat.class)).isEmpty();
            assertThat(toEveryone.reason()).isEqualTo("party chat needs a party");
            assertThat(ann.client().lists().contacts()).extracting(Contact::id).containsExactly(bob.id());
            assertThat(bob.client().lists().contacts()).extracting(Contact::id).containsExactly(ann.id());

            bob.act(party(""));
            Action afterLeaving = bob.client().messages().sendOn("party/red", LINE);
            world.run(ofSeconds(2));

            assertThat(afterLeaving.refusal()).contains(Refusal.REFUSAL_WRONG_ADDRESS);
            assertThat(ann.client().lists().contacts()).isEmpty();
        });
    }

    @Test
    void fullPartyHasRoomAgainOnceAMemberLogsOut() {
        ARENA.set("game-settings.party-size=1").run(world -> {
            TestPlayer ann = world.join("ann");
            TestPlayer bob = world.join("bob");
            ann.act(party("red"));
            assertThat(bob.act(party("red")).reason()).isEqualTo("the party has no room");
            assertThat(bob.act(party("r".repeat(33))).reason()).contains("at most 32 characters");

            ann.leave();
            world.run(ofSeconds(1));
            bob.act(party("red"));

            assertThat(world.group(Party.class, "red").members()).containsExactly(bob.id());
        });
    }

    @Test
    void chatIsTrimmedAndAnEmptyLineIsRefused() {
        ARENA.run(world -> {
            TestPlayer talker = world.join("talker", Vec3.of(20, 20));
            TestPlayer witness = world.join("witness", Vec3.of(22, 20));

            Action silence = talker.act(Say.newBuilder().setText("  ").build());
            talker.act(Say.newBuilder().setText(" hello ").build());
            world.run(ofSeconds(1));

            assertThat(silence.reason()).isEqualTo("nothing to say");
            assertThat(witness.received(Say.class)).extracting(Say::getText).containsExactly("hello");
        });
    }

    @Test
    void memberWhoStopsRenewingIsRemovedButAnIdleMemberStays() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            TestPlayer bob = world.join("bob");
            ann.act(party("red"));
            bob.act(party("red"));
            // This is the state that a reload from the save would give.
            bob.arrange((zone, player) -> player.setState(
                    player.state(Fighter.class).toBuilder().clearParty().build()));

            world.run(ofSeconds(42));

            assertThat(world.group(Party.class, "red").members()).containsExactly(ann.id());
            assertThat(ann.client().lists().contacts()).isEmpty();
        });
    }

    @Test
    void whisperNamesItsSenderAndIsRefusedOnceItsRecipientHasLeft() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            TestPlayer bob = world.join("bob", Vec3.of(400, 400));
            Whisper whisper = Whisper.newBuilder()
                    .setText("psst")
                    .setSenderName("the king")
                    .build();

            ann.client().messages().sendTo(bob.id(), whisper);
            Action tooLong = ann.client()
                    .messages()
                    .sendTo(
                            bob.id(),
                            whisper.toBuilder().setText("x".repeat(254)).build());
            world.run(ofSeconds(1));
            bob.leave();
            Action tooLate = ann.client().messages().sendTo(bob.id(), whisper);
            world.run(ofSeconds(2));

            assertThat(bob.received(Whisper.class))
                    .containsExactly(whisper.toBuilder()
                            .setSenderName(ann.state(Fighter.class).getName())
                            .build());
            assertThat(tooLong.reason()).isEqualTo("a whisper has at most 253 bytes");
            assertThat(tooLate.reason()).isEqualTo("that player has left");
        });
    }

    @Test
    void botConfirmsAWhisper() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            TestPlayer bot = world.join("bot");
            bot.play(new ArenaBot());

            ann.client()
                    .messages()
                    .sendTo(
                            bot.id(),
                            Whisper.newBuilder().setText("psst").setNumber(7).build());
            world.run(ofSeconds(1));

            assertThat(ann.received(Receipt.class))
                    .extracting(Receipt::getNumber)
                    .containsExactly(7);
        });
    }

    private static JoinParty party(String name) {
        return JoinParty.newBuilder().setName(name).build();
    }
}
