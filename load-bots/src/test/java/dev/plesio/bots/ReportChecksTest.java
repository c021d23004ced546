package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.mock.MockServer;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verifier.Verdict;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import org.junit.jupiter.api.Test;

/** Each check of the report, against a server that is broken in just that way. */
class ReportChecksTest {
    private final Rig crowd = new Rig(Worlds.flat(200), Plan.builder().count(10).behaviour(Behaviour.CROWD));

    @Test
    void correctServerPasses() {
        crowd.ramp().run(20);

        assertThat(crowd.report().passed()).isTrue();
        assertThat(crowd.report().text()).contains("10 of 10 connected", "Passed.");
        assertThat(crowd.figure("latency_ms.max")).isLessThanOrEqualTo(21);
        assertThat(crowd.figure("error_m.p99")).isBetween(0.001, 1.0);
    }

    @Test
    void everyMoveIsTimedAtEveryObserverEvenIfSuperseded() {
        crowd.server.tickMs = 900;
        crowd.ramp().run(60);

        assertThat(crowd.figure("latency_ms.samples") / 9).isBetween(crowd.figure("moves") - 20, crowd.figure("moves"));
        assertThat(crowd.figure("latency_ms.p50")).isBetween(350.0, 550.0);
        assertThat(crowd.figure("latency_ms.max")).isBetween(800.0, 901.0);
    }

    @Test
    void latencyCountsFromWhenALateFrameWasDue() {
        crowd.ramp().run(1).stall(1.8).run(1);

        assertThat(crowd.figure("latency_ms.max")).isBetween(1750.0, 1830.0);
    }

    @Test
    void motionsThatNeverArriveCountAsLate() {
        crowd.ramp().server.sendsUpdates = false;

        assertThat(crowd.run(10).figure("latency_ms.p99")).isGreaterThan(8_000);
    }

    @Test
    void motionSentBeforeTheMoverCameIntoViewIsNotTimed() {
        crowd.server.hides = (viewer, other) -> true;
        crowd.ramp().run(5).server.hides = (viewer, other) -> false;

        assertThat(crowd.run(5).figure("latency_ms.max")).isLessThanOrEqualTo(21);
    }

    @Test
    void replicaDrawnInTheWrongPlaceShowsAsError() {
        crowd.server.shift = Vec3.of(3, 0);

        assertThat(crowd.ramp().run(10).figure("error_m.p50")).isBetween(2.9, 3.1);
    }

    @Test
    void unseenPairIsCountedMissingOnceForEachSpan() {
        crowd.ramp();
        hideOnePairFor(5);
        hideOnePairFor(1.4);

        assertThat(crowd.report().failures()).containsExactly("bots missing from a view: 2");
    }

    @Test
    void pairUnseenForUnderASecondIsNotMissing() {
        crowd.ramp();
        hideOnePairFor(0.9);
        hideOnePairFor(0.9);

        assertThat(crowd.figure("missing")).isZero();
    }

    @Test
    void pairMayStayUnseenForTenSecondsWhileTheBudgetBinds() {
        crowd.server.paddingBytes = Worlds.BUDGET_BYTES_PER_S / 50;
        crowd.ramp();

        hideOnePairFor(9);
        assertThat(crowd.figure("missing")).isZero();
        hideOnePairFor(11);
        assertThat(crowd.figure("missing")).isEqualTo(1);
    }

    @Test
    void halfABudgetOfTrafficGetsNoExtraGracePeriod() {
        crowd.server.paddingBytes = Worlds.BUDGET_BYTES_PER_S / 100;
        crowd.ramp();
        hideOnePairFor(2);

        assertThat(crowd.figure("missing")).isEqualTo(1);
        // 50 frames a second of 160 bytes, with 4 of header, 6 of tags and time, and a few motions.
        assertThat(crowd.figure("down_bytes_per_bot_s")).isBetween(50 * 170.0, 50 * 175.0);
    }

    @Test
    void lostBotIsDroppedAndIsStaleWhereItIsStillShown() {
        crowd.ramp().server.sendsLeaves = false;
        crowd.server.links.get(3).close();

        assertThat(crowd.run(0.9).figure("stale")).isZero();
        assertThat(crowd.run(5).report().failures())
                .containsExactly(
                        "9 of 10 bots were connected at the end (1 x the link broke)",
                        "connections dropped: 1",
                        "stale bots in a view: 9");
    }

    @Test
    void botStillShownFarBeyondTheMarginIsStale() {
        Rig rig = new Rig(Worlds.flat(120), Plan.builder().count(10).behaviour(Behaviour.ROUTE));
        rig.server.sendsLeaves = false;

        assertThat(rig.ramp().run(30).figure("stale")).isPositive();
    }

    @Test
    void runWhoseBotsNeverSeeEachOtherSaysThatNoViewWasChecked() {
        Rig apart = new Rig(Worlds.flat(4_000), Plan.builder().count(2)).ramp().run(2);

        assertThat(apart.figure("pairs_checked")).isZero();
        assertThat(apart.report().text()).contains("not checked: no bot came into sight of another");
        assertThat(crowd.ramp().run(2).figure("pairs_checked")).isEqualTo(10 * 9 * 8);
    }

    @Test
    void entityThatIsNoBotOfTheRunIsIgnored() {
        Rig rig = new Rig(Worlds.flat(30), Plan.builder().count(2));
        Login login = Login.guest("visitor").spawnAt(Vec3.of(15, 15));
        Client visitor = Client.connect(rig.server.connect(), login, Listener.NONE, rig.time::nowNs);
        rig.run(0.1);
        visitor.update();

        assertThat(rig.ramp().run(5).report().failures()).isEmpty();
        assertThat(rig.figure("in_view")).isEqualTo(2);
    }

    @Test
    void wronglyRefusedMoveIsOneCorrectionWithItsReason() {
        crowd.ramp();
        MockServer.Judge sound = crowd.server.judge;
        crowd.server.judge = (last, move, arrivalMs) -> {
            crowd.server.judge = sound;
            Motion back = Motion.standing(arrivalMs, Vec3.of(90, 90));
            return new Verdict(new VerifierState(back, 0, 0, last.correction() + 1), Refusal.REFUSAL_JUMP);
        };

        assertThat(crowd.run(10).report().failures()).containsExactly("honest moves corrected: 1 (1 x JUMP)");
        assertThat(crowd.figure("refusals.JUMP")).isEqualTo(1);
    }

    @Test
    void botsGiveUpOnAServerThatNeverAnswers() {
        crowd.server.answers = false;

        crowd.ramp().run(20);

        assertThat(crowd.context.loginTracker.noBotsLeft()).isDone();
        assertThat(crowd.report().failures()).singleElement().asString().contains("0 of 10", "did not let the bot in");
        assertThat(crowd.report().json().at("/latency_ms/p99").isNull()).isTrue();
    }

    @Test
    void runThatEndsBeforeItsBotsAreInSaysSo() {
        assertThat(crowd.report().failures())
                .containsExactly("0 of 10 bots were connected at the end (10 x not yet in when the run ended)");
    }

    private void hideOnePairFor(double seconds) {
        crowd.server.hides = (viewer, other) -> viewer == 2 && other == 7;
        crowd.run(seconds).server.hides = (viewer, other) -> false;
        crowd.run(0.1);
    }
}
