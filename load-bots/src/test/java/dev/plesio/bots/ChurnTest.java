package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Bots that leave and join all the time. */
class ChurnTest {
    private final Rig rig = new Rig(
                    Worlds.flat(200),
                    Plan.builder().count(6).behaviour(Behaviour.CROWD).churn(Duration.ofSeconds(4)))
            .ramp();

    @Test
    void botsComeAndGoAndAreAllBackAtTheEnd() {
        CompletableFuture<Void> allBack = rig.run(35).context.loginTracker.stopChurn();
        assertThat(allBack).isNotDone();

        rig.run(5);

        assertThat(allBack).isDone();
        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.figure("rejoins")).isBetween(24.0, 40.0).isEqualTo(rig.server.hellos.size() - 6.0);
    }

    @Test
    void everySecondBotComesBackAsANewAccount() {
        List<String> accounts = rig.run(30).server.hellos.stream()
                .map(hello -> hello.getGuestName())
                .toList();

        assertThat(accounts).containsOnlyOnce("bot-1", "bot-7", "bot-13").doesNotContain("bot-6");
        assertThat(accounts).filteredOn("bot-0"::equals).hasSizeGreaterThan(2);
    }

    @Test
    void botThatStaysInViewAfterItsLogoutIsStale() {
        rig.server.sendsLeaves = false;

        assertThat(rig.run(10).figure("stale")).isPositive();
    }

    @Test
    void botThatCannotComeBackIsDropped() {
        rig.run(10).server.answers = false;
        CompletableFuture<Void> allBack = rig.context.loginTracker.stopChurn();

        rig.run(25);

        assertThat(allBack).isDone();
        assertThat(rig.figure("dropped")).isPositive().isEqualTo(6 - rig.figure("connected"));
    }
}
