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

    private final AdmissionControl admissionControl = new AdmissionControl(2, 100);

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

        assertThat(admitted).isBetween(1_150, 1_250);
    }

    @Test
    void characterThatConnectsOverAndOverIsHeldToOneASecond() {
        long admitted = IntStream.range(0, 1_001)
                .filter(i -> admissionControl.checkCharacter(7, T0 + 10L * i).isEmpty())
                .count();

        assertThat(admitted).isBetween(29L, 30L);
        assertThat(admissionControl.checkCharacter(8, T0 + 10_000)).isEmpty();
    }
}
