package dev.plesio.server.connection;

import static dev.plesio.server.connection.Turnstile.Closure.LOGINS_REFUSED_FULL;
import static dev.plesio.server.connection.Turnstile.Closure.LOGINS_REFUSED_OVERLOADED;
import static dev.plesio.server.connection.Turnstile.Closure.RESUMES_REFUSED_FULL;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnstileTest {
    private static final byte[] HOME = {10, 0, 0, 1};
    private static final long T0 = 1_000_000;

    private final Turnstile turnstile = new Turnstile(2, 100);

    @Test
    void lastPlaceGoesToWhoeverEntersFirstAndResumesHaveAsManyAgain() {
        assertThat(turnstile.enter(false)).isEmpty();
        assertThat(turnstile.knock(false, HOME, T0)).isEmpty();
        assertThat(turnstile.enter(false)).isEmpty();

        assertThat(turnstile.enter(false)).contains(LOGINS_REFUSED_FULL);
        assertThat(turnstile.knock(false, HOME, T0)).contains(LOGINS_REFUSED_FULL);
        assertThat(turnstile.enter(true)).isEmpty();
        assertThat(turnstile.enter(true)).isEmpty();
        assertThat(turnstile.knock(true, HOME, T0)).contains(RESUMES_REFUSED_FULL);

        turnstile.leave();
        assertThat(turnstile.knock(true, HOME, T0)).isEmpty();
    }

    @Test
    void overloadedNodeTakesOnlyResumes() {
        turnstile.setOverloaded(true);

        assertThat(turnstile.knock(false, HOME, T0)).contains(LOGINS_REFUSED_OVERLOADED);
        assertThat(turnstile.knock(true, HOME, T0)).isEmpty();
    }

    @Test
    void floodOfLoginsFromOneNetworkIsHeldToTheRateAndKeepsNobodyElseOut() {
        int admitted = 0;
        for (int ms = 0; ms < 10_000; ms++) {
            byte[] flooder = new byte[16];
            flooder[0] = 0x20;
            flooder[14] = (byte) (ms >> 8);
            flooder[15] = (byte) ms;
            admitted += turnstile.knock(false, flooder, T0 + ms).isEmpty() ? 1 : 0;
            if (ms % 20 == 0) {
                byte[] honest = {10, 1, (byte) (ms >> 8), (byte) ms};
                assertThat(turnstile.knock(false, honest, T0 + ms)).isEmpty();
                admitted++;
            }
        }

        assertThat(admitted).isBetween(1_150, 1_250);
    }

    @Test
    void characterThatConnectsOverAndOverIsHeldToOneASecond() {
        long admitted = IntStream.range(0, 1_001)
                .filter(i -> turnstile.recognise(7, T0 + 10L * i).isEmpty())
                .count();

        assertThat(admitted).isBetween(29L, 30L);
        assertThat(turnstile.recognise(8, T0 + 10_000)).isEmpty();
    }
}
