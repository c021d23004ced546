package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.mock.MockServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bots whose connections are cut. */
class ResumeTest {
    private final Plan.Builder plan = Plan.builder().count(10).behaviour(Behaviour.CROWD);

    @ParameterizedTest
    @EnumSource(SyncMode.class)
    void botsThatAreCutOffResumeAndTheRunPasses(SyncMode mode) {
        Rig rig = ramped(plan.sync(mode).latency(Duration.ofMillis(30)));

        cutAll(rig).run(5);
        double movesBefore = cutAll(rig).figure("moves");
        rig.run(5);

        assertThat(rig.report().failures()).isEmpty();
        assertThat(rig.figure("resumes")).isEqualTo(20);
        assertThat(rig.figure("moves")).isGreaterThan(movesBefore + 10);
        assertThat(rig.figure("in_view")).isEqualTo(9);
    }

    @Test
    void viewIsAuditedAndMeteredAgainAfterAResume() {
        Rig rig = ramped(plan);
        rig.server.paddingBytes = 100;
        rig.server.hides = (viewer, other) -> viewer == 2 && other == 7;

        cutAll(rig).run(20);

        assertThat(rig.report().failures()).containsExactly("bots missing from a view: 1");
        assertThat(rig.figure("down_bytes_per_bot_s")).isGreaterThan(4_500);
    }

    @Test
    void cheaterGoesOnCheating() {
        Rig rig = ramped(plan.cheat(Cheat.SPEED)).run(0.1);
        double triedBefore = cutAll(rig).run(0.5).figure("cheats.tried");

        assertThat(rig.run(10).figure("cheats.tried")).isGreaterThan(triedBefore + 10);
        assertThat(rig.report().failures()).isEmpty();
    }

    @Test
    void botThatIsNotBackWhenTheRunEndsIsDropped() {
        Rig rig = ramped(plan);
        rig.server.answers = false;
        rig.server.links.get(3).cut();

        assertThat(rig.run(1).report().failures())
                .hasSize(2)
                .contains("connections dropped: 1")
                .anyMatch(failure -> failure.startsWith("9 of 10") && failure.contains("not yet resumed"));
    }

    @Test
    void runEndsOnceItsBotsHaveGivenUp() {
        Rig rig = ramped(plan);
        rig.server.answers = false;

        cutAll(rig).run(29);
        assertThat(rig.context.loginTracker.noBotsLeft()).isNotDone();

        rig.run(2);
        assertThat(rig.context.loginTracker.noBotsLeft()).isDone();
        assertThat(rig.figure("connected")).isZero();
        assertThat(rig.figure("dropped")).isEqualTo(10);
    }

    private static Rig ramped(Plan.Builder plan) {
        Rig rig = new Rig(Worlds.flat(200), plan);
        rig.server.givesTickets = true;
        return rig.ramp();
    }

    private static Rig cutAll(Rig rig) {
        rig.server.links.forEach(MockServer.Link::cut);
        return rig;
    }
}
