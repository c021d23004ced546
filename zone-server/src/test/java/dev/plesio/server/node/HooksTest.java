package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Manifest.Hook;
import dev.plesio.server.core.rules.definition.GameManifest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class HooksTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);
    private static final Hook ENDLESS = () -> new CountDownLatch(1).await();

    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void stopHooksRunOnceInReverseAndPastAThrow() throws Exception {
        Hooks hooks = hooks(List.of(note("a"), note("b")), List.of(note("c"), HooksTest::fail, note("d")), PATIENT);

        hooks.start();
        hooks.stop(this::fault);
        hooks.stop(this::fault);

        assertThat(events).containsExactly("a", "b", "d", "The game's stop hook 2 failed: IOException", "c");
    }

    @Test
    void stopHooksDoNotRunWithoutAStart() {
        hooks(List.of(), List.of(note("stop")), PATIENT).stop(this::fault);

        assertThat(events).isEmpty();
    }

    @Test
    void stopHookThatNeverEndsIsLeftBehind() throws Exception {
        Hooks hooks = hooks(List.of(), List.of(ENDLESS, ENDLESS), Duration.ZERO);

        hooks.start();
        hooks.stop(this::fault);

        assertThat(events).hasSize(2).allMatch(event -> event.contains("did not end"));
    }

    @Test
    void stopInterruptsAStartHookAndSkipsTheRest() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        Hook waiting = () -> {
            entered.countDown();
            try {
                ENDLESS.run();
            } catch (InterruptedException e) {
                events.add("interrupted");
            }
        };
        Hooks hooks = hooks(List.of(waiting, note("late")), List.of(note("stop")), PATIENT);
        FutureTask<?> start = new FutureTask<>(() -> {
            hooks.start();
            return true;
        });
        new Thread(start).start();
        entered.await();

        hooks.stop(this::fault);

        assertThatThrownBy(start::get).hasCauseInstanceOf(StartException.class);
        assertThat(events).containsExactly("interrupted", "stop");
    }

    @Test
    void startHookThatThrowsKeepsTheNodeOutOfTheClusterAndIsNamed() throws Exception {
        try (Node node = Nodes.bind(rules -> {
            rules.onNodeStart(HooksTest::fail);
            rules.onNodeStart(note("late"));
            rules.onNodeStop(note("stop"));
        })) {
            assertThatThrownBy(node::join)
                    .isInstanceOf(StartException.class)
                    .hasMessage(
                            "the game's start hook 1 failed: java.io.IOException: no shop, caused by java.lang.Error: why");
            assertThat(node.status().members()).isEmpty();
            assertThat(events).containsExactly("stop");
        }
    }

    private static void fail() throws IOException {
        throw new IOException("no shop", new Error("why"));
    }

    private Hook note(String event) {
        return () -> events.add(event);
    }

    private void fault(String what, Throwable problem) {
        events.add(what + ": " + problem.getClass().getSimpleName());
    }

    private static Hooks hooks(List<Hook> start, List<Hook> stop, Duration limit) {
        return new Hooks(new GameManifest(1, 1, Map.of(), start, stop), limit);
    }
}
