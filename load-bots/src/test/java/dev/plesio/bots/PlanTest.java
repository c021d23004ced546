package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.cheat.Cheat;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void defaultRampAllowsAHundredLoginsASecondWithinBounds() {
        assertThat(Plan.builder().count(10_000).build().ramp()).isEqualTo(Duration.ofSeconds(30));
        assertThat(Plan.builder().count(1_500).build().ramp()).isEqualTo(Duration.ofSeconds(15));
        assertThat(Plan.builder().count(3).build().ramp()).isEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void oneBotInTenCheatsAndAtLeastOne() {
        assertThat(cheatersAmong(1)).isEqualTo(1);
        assertThat(cheatersAmong(9)).isEqualTo(1);
        assertThat(cheatersAmong(205)).isEqualTo(20);
    }

    @Test
    void runIsGivenUpOnceNoServerCouldBeReached() {
        Attendance attendance = twoServers();

        attendance.failed(new Visit(0, 0));
        attendance.failed(new Visit(2, 0));
        assertThat(attendance.deserted()).isNotDone();
        attendance.failed(new Visit(1, 0));
        assertThat(attendance.deserted()).isDone();
    }

    @Test
    void rampEndsOnlyOnceEveryBotIsInOrHasFailed() {
        Attendance attendance = twoServers();
        attendance.reached();
        attendance.entered(new Visit(0, 0));
        attendance.failed(new Visit(1, 0));
        attendance.failed(new Visit(2, 0));
        assertThat(attendance.allAnswered()).isNotDone();

        attendance.entered(new Visit(3, 0));

        assertThat(attendance.allAnswered()).isDone();
        assertThat(attendance.deserted()).isNotDone();
    }

    private static Attendance twoServers() {
        List<URI> urls = List.of(URI.create("ws://one.invalid/play"), URI.create("ws://two.invalid/play"));
        return new Attendance(Plan.builder().urls(urls).count(4).build());
    }

    private static long cheatersAmong(int count) {
        Plan plan = Plan.builder().count(count).cheat(Cheat.SPEED).build();
        return IntStream.range(0, count).filter(plan::cheats).count();
    }
}
