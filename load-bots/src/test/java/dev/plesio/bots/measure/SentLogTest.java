package dev.plesio.bots.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.measure.SentLog.Sent;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import org.junit.jupiter.api.Test;

class SentLogTest {
    private static final int INSTANT_WALK_MS = 1;
    private final SentLog log = new SentLog();

    @Test
    void motionIsRecognisedThoughTheServerPutItsTimeBack() {
        log.add(0, standing(100, 1));
        Sent clamped = log.add(0, standing(200, 2));
        log.add(0, standing(300, 3));

        assertThat(log.match(standing(100, 2))).isSameAs(clamped);
        assertThat(log.match(standing(200, 9))).isNull();
    }

    @Test
    void heartbeatsOfAStandingBotAreToldApartByTime() {
        Sent first = log.add(0, standing(0, 1));
        Sent second = log.add(0, standing(5_000, 1));
        log.add(0, standing(10_000, 1));

        assertThat(log.match(standing(0, 1))).isSameAs(first);
        assertThat(log.match(standing(4_990, 1))).isSameAs(second);
    }

    @Test
    void motionThatIsSentAgainUnchangedIsNotAwaitedAgain() {
        log.addUnlessRepeated(1, standing(100, 1));
        Sent seen = log.match(standing(100, 1));

        log.addUnlessRepeated(2, standing(100, 1));
        assertThat(log.newest()).isSameAs(seen);

        log.addUnlessRepeated(3, standing(5_100, 1));
        assertThat(log.newest().dueNs).isEqualTo(3);
    }

    @Test
    void walkIsNotTakenForAnEarlierOneThatIsAlike() {
        Sent first = log.add(0, standing(100, 1).withWalkMs(INSTANT_WALK_MS));

        assertThat(log.match(standing(100, 1).withWalkMs(INSTANT_WALK_MS))).isSameAs(first);
        assertThat(log.match(standing(150, 1).withWalkMs(INSTANT_WALK_MS))).isNull();
    }

    @Test
    void motionTooOldToMatchIsStillKnownToBeOld() {
        for (int i = 0; i < 2 * SentLog.CAPACITY; i++) {
            log.add(i, standing(i, i));
        }

        assertThat(log.match(standing(3, 3))).isNull();
        assertThat(log.oldestIfAfter(standing(3, 3)).dueNs).isEqualTo(SentLog.CAPACITY + 1);
        assertThat(log.oldestIfAfter(standing(200, -1))).isNull();
    }

    private static Motion standing(long timeMs, double x) {
        return Motion.standing(timeMs, Vec3.of(x, 0));
    }
}
