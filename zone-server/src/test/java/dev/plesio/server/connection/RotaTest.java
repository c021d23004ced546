package dev.plesio.server.connection;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RotaTest {
    private final Rota<String> rota = new Rota<>();
    private final Rota<String>.Place ada = rota.placeFor("ada");
    private final Rota<String>.Place bob = rota.placeFor("bob");

    @Test
    void earliestDeadlineGoesFirstAndOnlyOnce() {
        ada.askBy(30);
        bob.askBy(20);
        ada.askBy(10);
        bob.askBy(40);

        assertThat(rota.next(10)).isNull();
        assertThat(rota.next(100)).isEqualTo("ada");
        assertThat(rota.next(100)).isEqualTo("bob");
        assertThat(rota.next(100)).isNull();
    }

    @Test
    void nextTurnIsTheOneNamedAtTheEndOfThisOne() {
        ada.askBy(30);
        ada.askBy(10);
        assertThat(rota.next(100)).isEqualTo("ada");
        ada.askBy(5);
        ada.release(50);

        assertThat(rota.next(50)).isNull();
        assertThat(rota.next(51)).isEqualTo("ada");
    }

    @Test
    void askingForThePastDoesNotOvertakeThoseWhoAreOverdue() {
        bob.askBy(90);
        rota.advance(100);
        ada.askBy(0);

        assertThat(rota.next(101)).isEqualTo("bob");
        assertThat(rota.firstDeadlineMs()).isEqualTo(100);
    }
}
