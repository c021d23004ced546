package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.testkit.messaging.EditLists;
import dev.plesio.testkit.messaging.LocalChat;
import dev.plesio.testkit.messaging.PrivateReply;
import dev.plesio.testkit.messaging.RemoteChat;
import dev.plesio.testkit.messaging.SetState;
import dev.plesio.testkit.messaging.Toss;
import dev.plesio.testkit.messaging.Visitor;
import dev.plesio.testkit.messaging.Wave;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.RecordingPlayer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Routes limit what a client may send, and field options limit what it may see. */
class RouteGuardsTest {
    static Stream<Arguments> badMessages() {
        Wire.Send.Builder wave = MessagingGame.raw(RecordingPlayer.wave(1));
        // A negative int32 that was sent in five bytes is re-encoded in ten.
        ByteString growing = ByteString.fromHex("10ffffffff0f18ffffffff0f");
        return Stream.of(
                bad("an unknown route", wave.clone().setRoute(999), Refusal.REFUSAL_NOT_FOR_CLIENTS),
                bad("route zero", wave.clone().setRoute(0), Refusal.REFUSAL_NOT_FOR_CLIENTS),
                bad(
                        "the server's type",
                        MessagingGame.raw(PrivateReply.getDefaultInstance()),
                        Refusal.REFUSAL_NOT_FOR_CLIENTS),
                bad(
                        "a byte too many",
                        wave.clone().setPayload(ByteString.copyFrom(new byte[17])),
                        Refusal.REFUSAL_TOO_LARGE),
                bad("too large once written again", wave.clone().setPayload(growing), Refusal.REFUSAL_TOO_LARGE),
                bad("cut short", wave.clone().setPayload(ByteString.fromHex("08")), Refusal.REFUSAL_UNREADABLE),
                bad(
                        "text that is not UTF-8",
                        MessagingGame.raw(RecordingPlayer.localChat(1, 0)).setPayload(ByteString.fromHex("1201ff")),
                        Refusal.REFUSAL_UNREADABLE),
                bad("local, to a player", wave.clone().setTo(5), Refusal.REFUSAL_WRONG_ADDRESS),
                bad(
                        "remote, on a channel",
                        MessagingGame.raw(RecordingPlayer.remoteChat(1, 0)).setChannel("guild"),
                        Refusal.REFUSAL_WRONG_ADDRESS),
                bad(
                        "on too long a channel",
                        MessagingGame.raw(RecordingPlayer.globalChat(1, 0)).setChannel("c".repeat(65)),
                        Refusal.REFUSAL_WRONG_ADDRESS),
                bad(
                        "important, claiming peers",
                        MessagingGame.raw(Toss.getDefaultInstance()).addReached(5),
                        Refusal.REFUSAL_WRONG_ADDRESS));
    }

    @ParameterizedTest
    @MethodSource("badMessages")
    void badMessageIsRefusedByNameAndTheNextOnePasses(Wire.Send.Builder bad, Refusal expected) {
        MessagingGame.SETUP.run(1, sim -> {
            RecordingPlayer witness = RecordingPlayer.join(sim, "witness", 22, 20);
            RawClient rawClient = sim.joinRaw("forger", Vec3.of(20, 20));
            sim.run(ofSeconds(1));

            long command = rawClient.send(bad);
            rawClient.send(MessagingGame.raw(RecordingPlayer.wave(2)));
            sim.run(ofSeconds(1));

            assertThat(verdicts(rawClient))
                    .containsExactly(Wire.Verdict.newBuilder()
                            .setCommand(command)
                            .setRefusal(expected)
                            .build());
            assertThat(witness.received)
                    .extracting(RecordingPlayer.Received::number)
                    .containsExactly(2);
            assertThat(sim.count(expected)).isEqualTo(1);
        });
    }

    @Test
    void eachTypeHasARateOfItsOwnWithFiveSecondsOfBurst() {
        MessagingGame.SETUP.run(1, sim -> {
            RecordingPlayer witness = RecordingPlayer.join(sim, "witness", 22, 20);
            RawClient rawClient = sim.joinRaw("forger", Vec3.of(20, 20));
            sim.run(ofSeconds(1));

            RecordingPlayer.upTo(150)
                    .forEach(number -> rawClient.send(MessagingGame.raw(RecordingPlayer.wave(number))));
            rawClient.send(MessagingGame.raw(RecordingPlayer.localChat(1, 0)));
            sim.run(ofSeconds(1));
            assertThat(witness.numbers(Wave.class)).isEqualTo(RecordingPlayer.upTo(100));
            assertThat(witness.numbers(LocalChat.class)).containsExactly(1);
            assertThat(verdicts(rawClient)).hasSize(50).allMatch(it -> it.getRefusal() == Refusal.REFUSAL_TOO_OFTEN);

            RecordingPlayer.upTo(150)
                    .forEach(number -> rawClient.send(MessagingGame.raw(RecordingPlayer.wave(number))));
            sim.run(ofSeconds(1));
            assertThat(witness.numbers(Wave.class)).hasSizeBetween(119, 121);
        });
    }

    @Test
    void fieldsThatTheGameLacksAreNotPassedOn() {
        MessagingGame.SETUP.run(1, sim -> {
            RawClient witness = sim.joinRaw("witness", Vec3.of(22, 20));
            RawClient rawClient = sim.joinRaw("forger", Vec3.of(20, 20));
            sim.run(ofSeconds(1));

            ByteString known = RecordingPlayer.localChat(1, 3).toByteString();
            rawClient.send(MessagingGame.raw(RecordingPlayer.localChat(1, 3))
                    .setPayload(known.concat(ByteString.fromHex("7801"))));
            sim.run(ofSeconds(1));

            assertThat(witness.notices())
                    .filteredOn(Wire.Notice::hasDelivery)
                    .extracting(it -> it.getDelivery().getPayload())
                    .containsExactly(known);
        });
    }

    @Test
    void clientSkipsWhatItDoesNotKnowOrHasNoHandlerFor() {
        MessagingGame.SETUP.run(1, sim -> {
            SimPlayer older = sim.join("older", Vec3.of(20, 20));
            List<Integer> notes = new ArrayList<>();
            older.client().messages().on(RemoteChat.class, (note, delivery) -> notes.add(note.getNumber()));
            UnknownFieldSet novelty = UnknownFieldSet.newBuilder()
                    .addField(
                            99, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                    .build();
            ClientMessage clientMessage = ClientMessage.of(
                    ClientMessage.Kind.OTHER,
                    sim.nowMs(),
                    Wire.Notice.newBuilder().setUnknownFields(novelty),
                    notice(MessagingGame.raw(RecordingPlayer.remoteChat(1, 0)).setRoute(999)),
                    notice(MessagingGame.raw(RecordingPlayer.globalChat(2, 0))),
                    notice(MessagingGame.raw(RecordingPlayer.remoteChat(3, 0)).setPayload(ByteString.fromHex("08"))),
                    notice(MessagingGame.raw(RecordingPlayer.remoteChat(4, 0))));

            sim.bus()
                    .toPlayer(
                            older.id(),
                            new ToAnyActor.Messages(
                                    new ActorAddress.OfPlayer(404),
                                    List.of(new ActorMessage(1, new ActorMessage.ForClient(clientMessage, "a rule")))));
            sim.run(ofSeconds(1));

            assertThat(notes).containsExactly(4);
            assertThat(older.isPlaying()).isTrue();
        });
    }

    @Test
    void ownerFieldsReachOnlyTheOwnerAndServerFieldsReachNoClient() {
        Visitor secrets = Visitor.newBuilder()
                .setPublicText("PUBLIC")
                .setOwnerText("OWNER")
                .setServerText("SERVER")
                .build();
        MessagingGame.SETUP.run(10, sim -> {
            RawClient owner = sim.joinRaw("owner", Vec3.of(120, 20));
            RawClient neighbour = sim.joinRaw("neighbour", Vec3.of(140, 20));
            RawClient follower = sim.joinRaw("follower", Vec3.of(400, 400));
            sim.setFaults(NetworkFaults.HARSH);
            follower.send(MessagingGame.raw(
                    EditLists.newBuilder().addFollow(owner.id()).build()));
            owner.send(
                    MessagingGame.raw(SetState.newBuilder().setVisitor(secrets).build()));
            sim.settle();
            RawClient latecomer = sim.joinRaw("latecomer", Vec3.of(122, 20));
            sim.settle();
            // A position off the map is ignored, so this login takes over the avatar.
            RawClient ownerAgain = sim.joinRaw("owner", Vec3.of(-1, -1));
            sim.settle();

            assertThat(List.of(owner, ownerAgain))
                    .allSatisfy(it ->
                            assertThat(textOf(it)).contains("PUBLIC", "OWNER").doesNotContain("SERVER"));
            assertThat(List.of(neighbour, follower, latecomer))
                    .allSatisfy(it -> assertThat(textOf(it)).contains("PUBLIC").doesNotContain("OWNER", "SERVER"));
            assertThat(sim.owned(owner.id())
                            .orElseThrow()
                            .gameplay()
                            .encodedState()
                            .whole())
                    .asString(StandardCharsets.ISO_8859_1)
                    .contains("SERVER");
        });
    }

    private static Arguments bad(String what, Wire.Send.Builder message, Refusal refusal) {
        return arguments(named(what, message), refusal);
    }

    private static Wire.Notice.Builder notice(Wire.Send.Builder message) {
        return Wire.Notice.newBuilder()
                .setDelivery(
                        Wire.Delivery.newBuilder().setRoute(message.getRoute()).setPayload(message.getPayload()));
    }

    private static List<Wire.Verdict> verdicts(RawClient rawClient) {
        return rawClient.notices().stream()
                .filter(Wire.Notice::hasVerdict)
                .map(Wire.Notice::getVerdict)
                .toList();
    }

    private static String textOf(RawClient rawClient) {
        return new String(rawClient.receivedBytes(), StandardCharsets.ISO_8859_1);
    }
}
