package dev.plesio.client;

import static dev.plesio.client.Rig.FIRST_ECHO;
import static dev.plesio.client.Rig.START;
import static dev.plesio.client.Rig.T0;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.client.internal.net.CommandSender;
import dev.plesio.client.internal.session.PendingActions;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Capabilities;
import dev.plesio.protocol.wire.MotionCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A client whose connection is lost, against a scripted server. Its commands count from 101. */
class ResumeTest {
    static final ByteString TICKET = ByteString.copyFromUtf8("ticket");
    static final Message BUY = Wire.Patch.getDefaultInstance();
    private static final Message WAVE = Wire.Channels.getDefaultInstance();
    private static final Vec3 EAST = Vec3.of(5, 0);

    private Rig rig = enter(Login.guest("ada").clientVersion("1.2"));

    @Test
    void helloHoldsTheNewestTicketAndEnterTheLastNoticeThatTheGameHad() {
        rig.deliver(ServerFrame.newBuilder().setLastNotice(8));
        rig.receive(ServerFrame.newBuilder().setLastNotice(9));
        rig.receive(ServerFrame.newBuilder());

        cut();
        assertThat(rig.sent.get(0).getHello())
                .isEqualTo(Wire.Hello.newBuilder()
                        .setVersion(1)
                        .addAllCapabilities(Capabilities.ALL)
                        .setClientVersion("1.2")
                        .setResume(Wire.Resume.newBuilder().setTicket(TICKET))
                        .build());

        admit(resumed(100).setTicket(ByteString.copyFromUtf8("newer")));
        cut();
        assertThat(rig.sent.get(0).getHello().getResume().getTicket().toStringUtf8())
                .isEqualTo("newer");
        rig.deliver(welcome());
        assertThat(rig.sent.get(1).getEnter().getLastNotice()).isEqualTo(9);
    }

    @Test
    void commandsThatTheServerLacksAreSentAgainOnceAndInOrder() {
        Avatar avatar = rig.avatar();
        List<Action> bought = new ArrayList<>(List.of(send(BUY), send(BUY), send(BUY)));
        Wire.Command third = rig.commands().get(2);
        rig.deliver(ServerFrame.newBuilder().setSettled(101).addNotices(verdict(101)));

        cut();
        bought.add(send(BUY));
        assertThat(rig.commands()).isEmpty();
        rig.onHeard = event -> {
            if (event.startsWith("resumed")) {
                bought.add(send(BUY));
            }
        };
        admit(resumed(102));

        assertThat(rig.commands()).extracting(Wire.Command::getNumber).containsExactly(103L, 104L, 105L);
        assertThat(rig.commands().get(0)).isEqualTo(third);
        assertThat(rig.heard).containsExactly("verdict ACCEPTED", "interrupted", "resumed WHOLE");
        assertThat(rig.avatar()).isSameAs(avatar);
        for (long command = 102; command <= 105; command++) {
            rig.deliver(ServerFrame.newBuilder().addNotices(verdict(command)));
        }
        assertThat(bought).extracting(Action::status).containsOnly(Action.Status.ACCEPTED);
    }

    @Test
    void walkerGoesOnThroughAShortInterruption() {
        rig.link.closed("reset");
        rig.walk(EAST, 100);
        rig.awaitRedial();

        admit(resumed(100));

        assertThat(rig.avatar().position().x()).isGreaterThan(START.x() + 0.49);
        assertThat(rig.motions()).isNotEmpty().isEqualTo(rig.avatar().unverified());
        assertThat(rig.heard).containsExactly("interrupted", "resumed WHOLE");
    }

    @Test
    void avatarHoldsStillOnceItsMovesWouldBeTooOldAndMovesAgainAfterTheResume() {
        rig.link.closed("reset");
        rig.walk(EAST, 4_500);
        assertThat(rig.avatar().position().x()).isBetween(START.x() + 19.8, START.x() + 20.0);

        cut();
        admit(resumed(100));
        rig.walk(EAST, 1_000);

        assertThat(rig.avatar().position().x()).isBetween(START.x() + 24.8, START.x() + 25.1);
    }

    @Test
    void missedCorrectionIsFollowedAndEchoed() {
        cut();

        admit(resumed(100).setCorrection(FIRST_ECHO + 1).setMotion(standingAt(Vec3.of(7, 7))));

        assertThat(rig.avatar().position()).isEqualTo(Vec3.of(7, 7));
        assertThat(rig.heard).containsExactly("interrupted", "displaced", "resumed WHOLE");
        rig.walk(EAST, 200);
        assertThat(rig.commands())
                .extracting(command -> command.getMove().getEcho())
                .containsOnly(FIRST_ECHO + 1);
    }

    @Test
    void worldIsKeptUntilEnteredSaysThatItIsTheMainOneAgain() {
        Wire.World.Builder cave = Wire.World.newBuilder()
                .setMap("cave")
                .setGround(welcome().getWelcome().getGround());
        rig.deliver(ServerFrame.newBuilder()
                .setCorrection(Wire.Correction.newBuilder()
                        .setNumber(FIRST_ECHO + 1)
                        .setMotion(standingAt(START))
                        .setWorld(cave)));
        rig.deliver(arrival(3, 11));
        rig.heard.clear();
        cut();

        rig.deliver(welcome());
        assertThat(rig.client.worldKey().map()).isEqualTo("cave");

        rig.deliver(ServerFrame.newBuilder().setEntered(resumed(100).setCorrection(FIRST_ECHO + 2)));
        assertThat(rig.heard)
                .containsExactly("interrupted", "in " + WorldKey.MAIN, "displaced", "vanished 11", "resumed WHOLE");
    }

    @Test
    void entityThatIsStillInViewKeepsItsReplicaAndTheRestVanish() {
        rig.deliver(arrival(0, 11));
        rig.deliver(arrival(1, 12));
        Replica stays = rig.client.replica(12).orElseThrow();
        rig.heard.clear();
        cut();
        admit(resumed(100));

        rig.deliver(arrival(0, 12));
        rig.frame(1_000);

        assertThat(rig.heard).containsExactly("interrupted", "resumed WHOLE", "moved 12", "vanished 11");
        assertThat(rig.client.replicas()).containsExactly(stays);
        assertThat(stays.motion().timeMs()).isEqualTo(rig.nowMs - 1_000);
    }

    @Test
    void clockIsNotSetByAConnectionThatIsStillMeasuring() {
        cut();

        rig.deliver(ServerFrame.newBuilder().setTimeModifiedMs(-T0 - 9_000));
        assertThat(rig.client.worldTimeMs()).isEqualTo(rig.nowMs);

        rig.deliver(welcome().setTimeModifiedMs(-T0 - 30));
        assertThat(rig.client.worldTimeMs()).isEqualTo(rig.nowMs + 30);
    }

    @Test
    void cacheStartsAgainWithTheMessagesThatAreResent() {
        send(WAVE);
        Message second = Wire.Channels.newBuilder().addNames("again").build();
        send(second);
        cut();
        admit(resumed(101).setCacheKey(TICKET));

        rig.receive(ServerFrame.newBuilder()
                .setPing(Wire.Ping.newBuilder()
                        .setChallenge(Wire.Challenge.newBuilder()
                                .setCache(Wire.Cache.CACHE_SENT)
                                .setCount(1))));

        Wire.Delivery entry = Wire.Delivery.newBuilder()
                .setRoute(2)
                .setPayload(second.toByteString())
                .build();
        assertThat(rig.sent.get(rig.sent.size() - 1).getPong().getAnswer().getDigest())
                .isEqualTo(Hmacs.ofCache(TICKET.toByteArray(), 0, List.of(entry)));
    }

    @Test
    void lostNoticesLeaveOnlyAcknowledgedActionsUnknownAndNoWalkWaiting() {
        Action judged = send(BUY);
        rig.avatar().walkTo(Vec3.of(510, 500), 5);
        Action unsettled = send(BUY);
        cut();

        admit(resumed(102).setNoticesLost(true).setMotion(standingAt(Vec3.of(510, 500))));

        assertThat(rig.heard).containsExactly("interrupted", "led 102", "verdict UNKNOWN", "resumed NOTICES_LOST");
        assertThat(judged.status()).isEqualTo(Action.Status.UNKNOWN);
        assertThat(unsettled.status()).isEqualTo(Action.Status.PENDING);
        rig.walk(EAST, 200);
        Rig.assertNear(rig.avatar().position(), Vec3.of(511, 500));
    }

    @Test
    void newStartSendsNothingAgainAndForgetsTheLogin() {
        rig.deliver(ServerFrame.newBuilder()
                .setLastNotice(9)
                .addNotices(Wire.Notice.newBuilder()
                        .setGroup(Wire.Group.newBuilder().setName("red"))));
        Action old = send(BUY);
        rig.heard.clear();
        cut();

        admit(resumed(100).setResumed(false).setMotion(standingAt(Vec3.of(7, 7))));
        assertThat(rig.commands()).isEmpty();
        assertThat(rig.heard)
                .containsExactly("interrupted", "left red", "displaced", "verdict UNKNOWN", "resumed NEW_START");
        assertThat(rig.avatar().position()).isEqualTo(Vec3.of(7, 7));

        Action sameNumber = send(BUY);
        rig.deliver(ServerFrame.newBuilder().addNotices(verdict(101)));
        assertThat(List.of(old.status(), sameNumber.status()))
                .containsExactly(Action.Status.UNKNOWN, Action.Status.ACCEPTED);
        cut();
        rig.deliver(welcome());
        assertThat(rig.sent.get(1).getEnter().getLastNotice()).isZero();
    }

    @Test
    void serverThatHasForgottenAcknowledgedCommandsIsSentNoGap() {
        send(BUY);
        send(BUY);
        rig.deliver(ServerFrame.newBuilder().setSettled(101));
        cut();

        admit(resumed(100));
        send(BUY);

        assertThat(rig.commands()).extracting(Wire.Command::getNumber).containsExactly(101L);
        assertThat(rig.heard).endsWith("verdict UNKNOWN", "verdict UNKNOWN", "resumed NOTICES_LOST");
    }

    @ParameterizedTest
    @EnumSource(value = Farewell.class, names = "UNRECOGNIZED", mode = EnumSource.Mode.EXCLUDE)
    void onlyFourFarewellsAreResumed(Farewell reason) {
        rig.deliver(
                ServerFrame.newBuilder().setGoodbye(Wire.Goodbye.newBuilder().setReason(reason)));

        boolean resumable = reason.name().matches(".*_(TIMED_OUT|UNAVAILABLE|SHUTTING_DOWN|FULL)");
        assertThat(rig.heard).containsExactly(resumable ? "interrupted" : "disconnected");
        assertThat(rig.client.isInterrupted()).isEqualTo(resumable);
    }

    @Test
    void refusedResumeEndsTheClientAndItsActionsAreUnknown() {
        send(BUY);
        cut();

        rig.deliver(
                ServerFrame.newBuilder().setGoodbye(Wire.Goodbye.newBuilder().setReason(Farewell.FAREWELL_EXPIRED)));

        assertThat(rig.heard).containsExactly("interrupted", "verdict UNKNOWN", "disconnected");
        assertThat(rig.client.disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_EXPIRED);
        assertThat(send(BUY).status()).isEqualTo(Action.Status.UNKNOWN);
    }

    @Test
    void silentConnectionIsClosedWithoutALogoutAndWhatItBringsLaterIsIgnored() {
        Transport.Events silent = rig.link;
        rig.frame(5_000);
        assertThat(rig.heard).isEmpty();

        rig.frame(1);
        assertThat(rig.closed).isTrue();
        assertThat(rig.sent).noneMatch(Wire.ClientFrame::getLogout);
        rig.link.opened();
        admit(resumed(100));
        silent.received(arrival(0, 11).build().toByteArray());
        silent.closed("reset");
        rig.frame(20);

        assertThat(rig.heard).containsExactly("interrupted", "resumed WHOLE");
    }

    @Test
    void pausesGrowAndDifferUntilTheClientGivesUp() {
        while (rig.client.disconnectCause().isEmpty()) {
            rig.link.closed("refused");
            rig.frame(10);
        }

        List<Long> pauses = new ArrayList<>();
        for (int i = 1; i < rig.dialledMs.size(); i++) {
            pauses.add(rig.dialledMs.get(i) - rig.dialledMs.get(i - 1));
        }
        assertThat(pauses.get(0)).isLessThan(270);
        assertThat(pauses.subList(1, 5)).isSorted();
        Set<Long> longest = new HashSet<>(pauses.subList(4, pauses.size()));
        assertThat(longest).hasSizeGreaterThan(5).allMatch(ms -> ms >= 2_000 && ms <= 4_020);
        assertThat(rig.nowMs - T0).isBetween(300_000L, 300_020L);
        assertThat(rig.client.disconnectCause().orElseThrow()).hasToString("not resumed within 300000 ms: refused");
        assertThat(rig.heard).containsExactly("interrupted", "disconnected");
    }

    @Test
    void commandsQueuedWithoutAConnectionHaveALimit() {
        cut();

        for (int i = 0; i <= CommandSender.MAX_RESENT; i++) {
            send(WAVE);
        }
        rig.frame(20);

        assertThat(rig.client.disconnectCause().orElseThrow().detail()).contains("over 1900 commands");
    }

    @Test
    void unacknowledgedCommandsHaveALimit() {
        for (int i = 0; i <= 4_096; i++) {
            send(WAVE);
        }
        rig.frame(20);

        assertThat(rig.client.disconnectCause().orElseThrow().detail()).contains("over 4096 commands");
    }

    @Test
    void oldestOfTooManyActionsWhoseVerdictsNeverComeIsUnknown() {
        List<Action> actions = new ArrayList<>();
        for (int i = 0; i <= PendingActions.MAX_IMPORTANT; i++) {
            actions.add(send(BUY));
            rig.deliver(ServerFrame.newBuilder().setSettled(101L + i));
        }

        assertThat(rig.heard).containsExactly("verdict UNKNOWN");
        assertThat(actions.get(0).status()).isEqualTo(Action.Status.UNKNOWN);
    }

    @Test
    void loginCanAskNeverToResume() {
        rig = enter(Login.guest("ada").resumeFor(Duration.ZERO));

        rig.link.closed("reset");
        rig.frame(20);

        assertThat(rig.heard).containsExactly("disconnected");
    }

    @Test
    void gameThatClosesOnTheInterruptionIsNotReconnected() {
        rig.onHeard = event -> rig.client.close();

        rig.link.closed("reset");
        rig.frame(20);
        rig.frame(1_000);

        assertThat(rig.heard).containsExactly("interrupted", "disconnected");
        assertThat(rig.dialledMs).hasSize(1);
    }

    static Rig enter(Login login) {
        Rig rig = Rig.entered(
                login,
                welcome(),
                Wire.Entered.newBuilder().setTicket(TICKET).setMotion(MotionCodec.write(Motion.standing(T0, START))));
        rig.redials = true;
        return rig;
    }

    private void cut() {
        rig.link.closed("reset");
        rig.awaitRedial();
    }

    private void admit(Wire.Entered.Builder entered) {
        rig.deliver(welcome());
        rig.deliver(ServerFrame.newBuilder().setEntered(entered));
    }

    private Action send(Message message) {
        return rig.client.messages().send(message);
    }

    private Wire.Entered.Builder resumed(long settled) {
        return Wire.Entered.newBuilder()
                .setId(42)
                .setTicket(TICKET)
                .setResumed(true)
                .setSettled(settled)
                .setCorrection(FIRST_ECHO)
                .setMotion(standingAt(START));
    }

    private Wire.Motion standingAt(Vec3 place) {
        return MotionCodec.write(Motion.standing(rig.nowMs, place));
    }

    static ServerFrame.Builder welcome() {
        ServerFrame.Builder frame = Rig.welcome(Rig.world(Terrain.flat(1_000, 100), Rig.RULES));
        Wire.Route.Builder route = Wire.Route.newBuilder().setFromClient(true).setMaxBytes(100);
        frame.getWelcomeBuilder()
                .addRoutes(route.setId(2).setName("plesio.v1.Channels"))
                .addRoutes(route.setId(1).setName("plesio.v1.Patch").setImportant(true));
        return frame;
    }

    static ServerFrame.Builder arrival(int handle, long id) {
        return ServerFrame.newBuilder()
                .addArrivals(Wire.Arrival.newBuilder().setHandle(handle).setId(id))
                .addAllMotions(List.of(handle, 0, 0b11, 50_000, 50_000));
    }

    static Wire.Notice.Builder verdict(long command) {
        return Wire.Notice.newBuilder().setVerdict(Wire.Verdict.newBuilder().setCommand(command));
    }
}
