package dev.plesio.client;

import static dev.plesio.client.ResumeTest.BUY;
import static dev.plesio.client.ResumeTest.arrival;
import static dev.plesio.client.ResumeTest.verdict;
import static dev.plesio.client.ResumeTest.welcome;
import static dev.plesio.client.Rig.T0;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A client that changes connections while it has one, or is turned away, against a scripted server. */
class ReconnectorTest {
    private Rig rig = ResumeTest.enter(Login.guest("ada"));
    private final Transport.Events old = rig.link;

    @Test
    void oldConnectionIsUsedUntilTheWelcomeAndStaysOpenUntilEntered() {
        rig.deliver(arrival(0, 11));
        askToMove("ws://other/play", "not a URL");
        assertThat(rig.suggested).containsExactly(URI.create("ws://other/play"));
        Action early = rig.client.messages().send(BUY);
        assertThat(rig.commands()).hasSize(1);

        onOld(ServerFrame.newBuilder().setSettled(101).addNotices(verdict(101)).setLastNotice(5));
        rig.deliver(welcome());
        assertThat(early.status()).isEqualTo(Action.Status.ACCEPTED);
        assertThat(lastSent().getEnter().getLastNotice()).isEqualTo(5);

        rig.sent.clear();
        rig.client.messages().send(BUY);
        onOld(ServerFrame.newBuilder().setPing(Wire.Ping.getDefaultInstance()));
        onOld(goodbye(Farewell.FAREWELL_REPLACED, 0));
        rig.frame(20);
        assertThat(rig.sent).isEmpty();
        assertThat(rig.closed).isFalse();

        rig.deliver(entered(101));
        rig.deliver(arrival(4, 11));
        rig.frame(1_500);
        assertThat(rig.commands()).extracting(Wire.Command::getNumber).containsExactly(102L);
        assertThat(rig.closed).isTrue();
        assertThat(rig.heard).containsExactly("appeared 11", "verdict ACCEPTED", "resumed WHOLE", "moved 11");
    }

    @Test
    void refusedTicketDoesNotEndTheActiveConnection() {
        rig.addresses = 2;
        askToMove();

        rig.deliver(goodbye(Farewell.FAREWELL_LOGIN_REFUSED, 0));

        assertThat(rig.dialledMs).hasSize(3);
        assertThat(rig.closed).isFalse();
        assertThat(rig.heard).isEmpty();
    }

    @Test
    void slowSwitchOfConnectionsIsReportedAsAnInterruptionAndCompletes() {
        askToMove();
        rig.deliver(welcome());

        for (int second = 0; second < 10; second++) {
            rig.pass(1_000);
            rig.deliver(ServerFrame.newBuilder().setPing(Wire.Ping.getDefaultInstance()));
        }
        rig.deliver(entered(100));

        assertThat(rig.heard).containsExactly("interrupted", "resumed WHOLE");
        assertThat(rig.dialledMs).hasSize(2);
    }

    @Test
    void crowdThatTakesSecondsToComeBackDoesNotFlicker() {
        for (int i = 0; i < 5; i++) {
            rig.deliver(arrival(i, 11 + i));
        }
        askToMove();
        rig.deliver(welcome());
        rig.deliver(entered(100));

        for (int i = 0; i < 5; i++) {
            rig.frame(600);
            rig.deliver(arrival(i, 11 + i));
        }

        assertThat(rig.heard).noneMatch(event -> event.startsWith("vanished"));
    }

    @Test
    void silenceOpensAnotherConnectionWhichIsDroppedIfTheFirstSpeaksAgain() {
        rig.frame(2_000);
        assertThat(rig.redialled).isEmpty();
        rig.frame(1);
        assertThat(rig.redialled).hasSize(1);

        onOld(ServerFrame.newBuilder());
        rig.frame(20);

        assertThat(rig.redialled).isEmpty();
        assertThat(rig.closed).isFalse();
        assertThat(rig.heard).isEmpty();
    }

    @Test
    void attemptThatHangsGivesWayToTheNextAddressAndLaterRoundsWaitLonger() {
        rig.addresses = 2;
        for (int i = 0; i < 1_200; i++) {
            rig.frame(10);
        }

        assertThat(rig.dialledMs).hasSize(5);
        assertThat(rig.dialledMs.get(2) - rig.dialledMs.get(1)).isEqualTo(2_010);
        assertThat(rig.dialledMs.get(4) - rig.dialledMs.get(3)).isEqualTo(4_010);
        assertThat(rig.redialled).hasSize(1);
    }

    @Test
    void loginTriesTheOtherAddressAtOnceAndTheFullOneOnlyAfterItsTime() {
        logIn(Login.guest("ada"));

        rig.deliver(goodbye(Farewell.FAREWELL_FULL, 7_000));
        rig.link.closed("refused");
        rig.frame(0);
        rig.awaitRedial();
        rig.deliver(welcome());
        rig.deliver(entered(0));

        assertThat(rig.dialledMs).containsExactly(T0, T0, T0 + 7_000);
        assertThat(rig.sent.get(0).getHello().getGuestName()).isEqualTo("ada");
        assertThat(rig.heard).containsExactly("delayed FAREWELL_FULL: no", "entered 42");
    }

    @Test
    void loginThatIsNeverLetInEndsWithTheServersReasonAndTime() {
        logIn(Login.guest("ada").retryFor(Duration.ofSeconds(3)));
        rig.deliver(goodbye(Farewell.FAREWELL_FULL, 7_000));
        rig.deliver(goodbye(Farewell.FAREWELL_FULL, 7_000));

        rig.frame(3_000);

        Disconnect end = rig.client.disconnectCause().orElseThrow();
        assertThat(end).hasToString("FAREWELL_FULL: not let in within 3000 ms: no");
        assertThat(end.retryAfter()).contains(Duration.ofSeconds(7));
    }

    @Test
    void loginThatReachesNoServerEndsAfterOneRound() {
        logIn(Login.guest("ada"));

        for (int address = 0; address < 2; address++) {
            rig.link.closed("refused");
            rig.frame(10);
        }

        assertThat(rig.dialledMs).hasSize(2);
        assertThat(rig.heard).containsExactly("disconnected");
    }

    @Test
    void loginThatHangsMovesOnToTheNextAddress() {
        logIn(Login.guest("ada"));

        rig.frame(5_001);

        assertThat(rig.closed).isTrue();
        assertThat(rig.redialled).hasSize(1);
    }

    @Test
    void lostConnectionIsResumedOnTheNodesThatWereListedLast() {
        list("ws://gone/play");
        list("ws://new/play", "not a URL");

        rig.link.closed("reset");
        rig.frame(10);

        assertThat(rig.suggested).containsExactly(URI.create("ws://new/play"));
    }

    @Test
    void silentConnectionIsResumedOnTheListedNodes() {
        list("ws://new/play");

        rig.frame(2_500);

        assertThat(rig.suggested).containsExactly(URI.create("ws://new/play"));
        assertThat(rig.redialled).hasSize(1);
    }

    @Test
    void previousNodesAddressListIsForgotten() {
        list("ws://gone/play");
        askToMove();
        rig.deliver(welcome());
        rig.deliver(entered(100));

        rig.link.closed("reset");
        rig.frame(10);

        assertThat(rig.suggested).isEmpty();
    }

    private void list(String... urls) {
        rig.deliver(ServerFrame.newBuilder().setNodes(Wire.NodeList.newBuilder().addAllUrls(List.of(urls))));
    }

    private void logIn(Login login) {
        rig = new Rig(login);
        rig.redials = true;
        rig.addresses = 2;
    }

    private void askToMove(String... urls) {
        Wire.Relocate.Builder request = Wire.Relocate.newBuilder();
        for (String url : urls) {
            request.addUrls(url);
        }
        rig.deliver(ServerFrame.newBuilder().setRelocate(request));
        rig.link.opened();
    }

    private void onOld(ServerFrame.Builder frame) {
        old.received(frame.build().toByteArray());
    }

    private ClientFrame lastSent() {
        return rig.sent.get(rig.sent.size() - 1);
    }

    private ServerFrame.Builder entered(long settled) {
        return ServerFrame.newBuilder()
                .setEntered(Wire.Entered.newBuilder()
                        .setId(42)
                        .setTicket(ResumeTest.TICKET)
                        .setResumed(true)
                        .setSettled(settled)
                        .setCorrection(Rig.FIRST_ECHO)
                        .setMotion(MotionCodec.write(Motion.standing(rig.nowMs, Rig.START))));
    }

    private static ServerFrame.Builder goodbye(Farewell reason, int retryAfterMs) {
        return ServerFrame.newBuilder()
                .setGoodbye(Wire.Goodbye.newBuilder()
                        .setReason(reason)
                        .setDetail("no")
                        .setRetryAfterMs(retryAfterMs));
    }
}
