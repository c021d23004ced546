package dev.plesio.server.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DeadlineQueueTest {
    private final DeadlineQueue<String> deadlines = new DeadlineQueue<>();
    private final DeadlineQueue<String>.Entry ada = deadlines.newEntry("ada");
    private final DeadlineQueue<String>.Entry bob = deadlines.newEntry("bob");

    @Test
    void earliestDeadlineGoesFirstAndOnlyOnce() {
        ada.scheduleBy(30);
        bob.scheduleBy(20);
        ada.scheduleBy(10);
        bob.scheduleBy(40);

        assertThat(deadlines.next(10)).isNull();
        assertThat(deadlines.next(100)).isEqualTo("ada");
        assertThat(deadlines.next(100)).isEqualTo("bob");
        assertThat(deadlines.next(100)).isNull();
    }

    @Test
    void memberThatIsBeingServedIsScheduledOnlyByItsRelease() {
        ada.scheduleBy(30);
        ada.scheduleBy(10);
        assertThat(deadlines.next(100)).isEqualTo("ada");
        ada.scheduleBy(5);
        ada.release(50);

        assertThat(deadlines.next(50)).isNull();
        assertThat(deadlines.next(51)).isEqualTo("ada");
    }

    @Test
    void deadlineInThePastDoesNotOvertakeOverdueMembers() {
        bob.scheduleBy(90);
        deadlines.advance(100);
        ada.scheduleBy(0);

        assertThat(deadlines.next(101)).isEqualTo("bob");
        assertThat(deadlines.firstDeadlineMs()).isEqualTo(100);
    }
}
