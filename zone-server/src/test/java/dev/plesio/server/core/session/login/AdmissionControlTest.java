package dev.plesio.server.core.session.login;

import static dev.plesio.server.core.session.login.AdmissionControl.Rejection.LOGINS_REFUSED_FULL;
import static dev.plesio.server.core.session.login.AdmissionControl.Rejection.LOGINS_REFUSED_OVERLOADED;
import static dev.plesio.server.core.session.login.AdmissionControl.Rejection.RESUMES_REFUSED_FULL;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdmissionControlTest {
    private static final byte[] HOME = {10, 0, 0, 1};
    private static final long T0 = 1_000_000;

    private final AdmissionControl admissionControl = new AdmissionControl(2, 100, true);

    @Test
    void lastSlotGoesToTheFirstEnterAndResumesMayDoubleTheLimit() {
        assertThat(admissionControl.enter(false)).isEmpty();
        assertThat(admissionControl.checkHello(false, HOME, T0)).isEmpty();
        assertThat(admissionControl.enter(false)).isEmpty();

        assertThat(admissionControl.enter(false)).contains(LOGINS_REFUSED_FULL);
        assertThat(admissionControl.checkHello(false, HOME, T0)).contains(LOGINS_REFUSED_FULL);
        assertThat(admissionControl.enter(true)).isEmpty();
        assertThat(admissionControl.enter(true)).isEmpty();
        assertThat(admissionControl.checkHello(true, HOME, T0)).contains(RESUMES_REFUSED_FULL);

        admissionControl.leave();
        assertThat(admissionControl.checkHello(true, HOME, T0)).isEmpty();
    }

    @Test
    void overloadedNodeTakesOnlyResumes() {
        admissionControl.setOverloaded(true);

        assertThat(admissionControl.checkHello(false, HOME, T0)).contains(LOGINS_REFUSED_OVERLOADED);
        assertThat(admissionControl.checkHello(true, HOME, T0)).isEmpty();
    }

    @Test
    void floodOfLoginsFromOneNetworkIsHeldToTheRateAndKeepsNobodyElseOut() {
        int admitted = 0;
        for (int ms = 0; ms < 10_000; ms++) {
            byte[] flooder = new byte[16];
            flooder[0] = 0x20;
            flooder[14] = (byte) (ms >> 8);
            flooder[15] = (byte) ms;
            admitted += admissionControl.checkHello(false, flooder, T0 + ms).isEmpty() ? 1 : 0;
            if (ms % 20 == 0) {
                byte[] honest = {10, 1, (byte) (ms >> 8), (byte) ms};
                assertThat(admissionControl.checkHello(false, honest, T0 + ms)).isEmpty();
                admitted++;
            }
        }

        assertThat(admitted).isBetween(1_350, 1_450);
    }

    @Test
    void characterThatConnectsOverAndOverIsHeldToOneASecond() {
        long admitted = IntStream.range(0, 1_001)
                .filter(i -> admissionControl.checkCharacter(7, T0 + 10L * i).isEmpty())
                .count();

        assertThat(admitted).isBetween(29L, 30L);
        assertThat(admissionControl.checkCharacter(8, T0 + 10_000)).isEmpty();
    }

    @Test
    void burstFromOneAddressIsAdmittedAndWelcomedAtTheRate() {
        AdmissionControl usual = new AdmissionControl(10_000, 500, true);
        long[] turnsMs = new long[1_500];
        for (int i = 0; i < turnsMs.length; i++) {
            assertThat(usual.checkHello(false, HOME, T0)).isEmpty();
            turnsMs[i] = usual.nextTurnMs(T0, T0 + 10_000);
        }
        assertThat(turnsMs[100]).isEqualTo(T0);
        assertThat(turnsMs[600]).isEqualTo(T0 + 1_000);
        assertThat(usual.nextTurnMs(T0 + 3_000, T0 + 10_000)).isEqualTo(T0 + 3_000);
    }

    @Test
    void laggingLoopTakesNoPlayerUnlessOverloadIsIgnored() {
        assertThat(admissionControl.keepsUp(49)).isTrue();
        assertThat(admissionControl.keepsUp(50)).isFalse();
        assertThat(new AdmissionControl(2, 100, false).keepsUp(5_000)).isTrue();
    }

    @Test
    void turnThatWouldComeTooLateIsLeftForOthers() {
        for (int i = 0; i < 5_000; i++) {
            admissionControl.nextTurnMs(T0, T0 + 1_000);
        }
        assertThat(admissionControl.nextTurnMs(T0, T0 + 1_000)).isEqualTo(T0 + 1_010);
    }
}
