package dev.plesio.server.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimerWheelTest {
    private final TimerWheel<String> wheel = new TimerWheel<>(10);
    private final TimerWheel<String>.Entry ann = wheel.newEntry("ann");
    private final TimerWheel<String>.Entry bob = wheel.newEntry("bob");

    TimerWheelTest() {
        wheel.advance(1_000);
    }

    @Test
    void memberIsDueInTheLastTickBeforeItsDeadline() {
        ann.scheduleBy(1_050);
        bob.scheduleBy(1_051);

        assertThat(dueAt(1_039)).isEmpty();
        assertThat(dueAt(1_040)).containsExactly("ann");
        assertThat(dueAt(1_050)).containsExactly("bob");
    }

    @Test
    void earliestDeadlineWinsAndTheMemberIsServedOnce() {
        ann.scheduleBy(1_085);
        ann.scheduleBy(1_025);
        ann.scheduleBy(1_055);

        assertThat(dueAt(1_020)).containsExactly("ann");
        ann.release(1_085);
        assertThat(dueAt(1_079)).isEmpty();
        assertThat(dueAt(1_080)).containsExactly("ann");
    }

    @Test
    void deadlineInThePastDoesNotOvertakeAnOverdueMember() {
        ann.scheduleBy(1_015);
        wheel.advance(1_500);
        bob.scheduleBy(0);

        assertThat(wheel.lagMs(1_500)).isEqualTo(490);
        assertThat(dueAt(1_500)).containsExactly("ann", "bob");
    }

    @Test
    void releasedMemberWaitsForTheNextTick() {
        ann.scheduleBy(0);
        assertThat(dueAt(1_000)).containsExactly("ann");
        ann.release(0);

        assertThat(dueAt(1_009)).isEmpty();
        assertThat(dueAt(1_010)).containsExactly("ann");
    }

    @Test
    void deadlineBeyondTheWheelIsServedEarly() {
        ann.scheduleBy(Long.MAX_VALUE);

        assertThat(dueAt(1_150)).containsExactly("ann");
    }

    private List<String> dueAt(long nowMs) {
        wheel.advance(nowMs);
        List<String> due = new ArrayList<>();
        while (wheel.hasNext()) {
            due.add(wheel.next());
        }
        return due;
    }
}
