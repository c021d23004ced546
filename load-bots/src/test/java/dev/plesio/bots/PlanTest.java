package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.run.BotSession;
import dev.plesio.bots.run.LoginTracker;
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
        LoginTracker loginTracker = twoServers();

        loginTracker.failed(new BotSession(0, 0));
        loginTracker.failed(new BotSession(2, 0));
        assertThat(loginTracker.noBotsLeft()).isNotDone();
        loginTracker.failed(new BotSession(1, 0));
        assertThat(loginTracker.noBotsLeft()).isDone();
    }

    @Test
    void rampEndsOnlyOnceEveryBotIsInOrHasFailed() {
        LoginTracker loginTracker = twoServers();
        loginTracker.reached();
        loginTracker.entered(new BotSession(0, 0));
        loginTracker.failed(new BotSession(1, 0));
        loginTracker.failed(new BotSession(2, 0));
        assertThat(loginTracker.allAnswered()).isNotDone();

        loginTracker.entered(new BotSession(3, 0));

        assertThat(loginTracker.allAnswered()).isDone();
        assertThat(loginTracker.noBotsLeft()).isNotDone();
    }

    private static LoginTracker twoServers() {
        List<URI> urls = List.of(URI.create("ws://one.invalid/play"), URI.create("ws://two.invalid/play"));
        return new LoginTracker(Plan.builder().urls(urls).count(4).build());
    }

    private static long cheatersAmong(int count) {
        Plan plan = Plan.builder().count(count).cheat(Cheat.SPEED).build();
        return IntStream.range(0, count).filter(plan::cheats).count();
    }
}
