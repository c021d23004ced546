package dev.plesio.testkit;

import dev.plesio.game.Game;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.rules.supervision.Supervisor;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.TestRules;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;

/** The configuration of a {@link TestWorld}. Immutable, so tests can share one. */
public final class TestSetup {
    /** The body of a test, which is given a new world. */
    @FunctionalInterface
    public interface Story {
        void play(TestWorld world) throws Exception;
    }

    private final Game game;
    private final Setup setup;
    private final long firstSeed;
    private final int seeds;
    private final BiConsumer<String, Throwable> onRuleFailure;

    TestSetup(Game game) {
        this(Objects.requireNonNull(game, "game"), Setup.DEFAULT, 1, 1, (rule, problem) -> {
            throw new AssertionError("the rule for " + rule + " threw " + problem, problem);
        });
    }

    private TestSetup(Game game, Setup setup, long firstSeed, int seeds, BiConsumer<String, Throwable> onRuleFailure) {
        this.game = game;
        this.setup = setup;
        this.firstSeed = firstSeed;
        this.seeds = seeds;
        this.onRuleFailure = onRuleFailure;
    }

    /** Replaces the main map with flat, open ground that extends 512 m from the origin in x and y. */
    public TestSetup onFlatGround(Place... places) {
        return on(Terrain.flat(512, 100), places);
    }

    /** Replaces the main map, for example with one from {@link Terrain#drawn}. */
    public TestSetup on(Terrain terrain, Place... places) {
        return with(setup.on(terrain, places));
    }

    /** Adds a map, or replaces the game's map that has this name. */
    public TestSetup map(String name, Terrain terrain, Place... places) {
        return with(setup.map(name, terrain, places));
    }

    /**
     * Adds settings in the form of {@code --set}, such as {@code view.radius=20m} or {@code game-settings.wolves=3}.
     */
    public TestSetup set(String... settings) {
        return with(setup.with(settings));
    }

    /**
     * Sets the number of nodes, which is 3 by default. With two or more, adjacent zones are always on different nodes.
     */
    public TestSetup nodes(int count) {
        return with(setup.nodes(count));
    }

    /** Sets the first seed, which is 1 by default. The seed determines every delay, loss and random number. */
    public TestSetup seed(long seed) {
        return new TestSetup(game, setup, seed, seeds, onRuleFailure);
    }

    /** Runs each story this many times, each time in a new world with the next seed. */
    public TestSetup seeds(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a story is played with at least one seed, not " + count);
        }
        return new TestSetup(game, setup, firstSeed, count, onRuleFailure);
    }

    /**
     * Handles the game's rules that throw, which otherwise fail the test. The handler gets the rule's name and the
     * exception.
     */
    public TestSetup onRuleFailure(BiConsumer<String, Throwable> handler) {
        return new TestSetup(game, setup, firstSeed, seeds, handler);
    }

    /**
     * Runs a story once per seed, between the game's start and stop hooks. It runs on its own thread, and this call
     * waits for it.
     *
     * @throws AssertionError if the story, a rule or a hook throws, or a rule does not return. If a story or rule
     *     failed, the message names the seed, which {@code -Dplesio.seed} replays.
     * @throws IllegalArgumentException if the game's definition, a map or a setting is invalid
     */
    public void run(Story story) {
        Setup playing = setup.playing(game);
        CompletableFuture<Optional<Throwable>> failure = new CompletableFuture<>();
        // The watchdog cannot stop a test's classes, so a rule that loops for ever is abandoned with this thread.
        Thread thread = new Thread(() -> failure.complete(play(playing, story, new Log(failure))), "plesio-story");
        thread.setDaemon(true);
        thread.start();
        try {
            failure.get().ifPresent(TestSetup::rethrow);
        } catch (InterruptedException | ExecutionException e) {
            thread.interrupt();
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted in a story", e);
        }
    }

    private Optional<Throwable> play(Setup playing, Story story, Log log) {
        try {
            playing.run(firstSeed, seeds, log, sim -> {
                try {
                    story.play(new TestWorld(sim, playing));
                } catch (Exception e) {
                    throw new AssertionError(e.toString(), e);
                }
            });
            return Optional.empty();
        } catch (Throwable e) {
            return Optional.of(e);
        }
    }

    private static void rethrow(Throwable problem) {
        if (problem instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        throw problem instanceof Error error ? error : new AssertionError(problem.toString(), problem);
    }

    private TestSetup with(Setup changed) {
        return new TestSetup(game, changed, firstSeed, seeds, onRuleFailure);
    }

    /** Turns rule failures into test failures. Its clock stands still, so no rule overruns, even at a breakpoint. */
    private final class Log implements RuleLog {
        private final RuleLog serverLog = new FaultLog();
        private final CompletableFuture<Optional<Throwable>> failure;

        Log(CompletableFuture<Optional<Throwable>> failure) {
            this.failure = failure;
        }

        @Override
        public long nanos() {
            return 0;
        }

        @Override
        public void failed(String rule, Throwable problem) {
            if (rule.equals(TestRules.RULE)) {
                throw new AssertionError("the test's own rule threw " + problem, problem);
            }
            onRuleFailure.accept(rule, problem);
        }

        @Override
        public void overran(String rule, long tookMs) {}

        @Override
        public void stuck(String rule, Throwable cause) {
            failure.complete(Optional.of(
                    new AssertionError("the rule for " + rule + " does not return: " + cause.getMessage(), cause)));
        }

        @Override
        public void overLimit(String source, String outcome) {
            serverLog.overLimit(source, outcome);
        }

        @Override
        public void closedType(String type) {
            serverLog.closedType(type);
        }

        @Override
        public Supervisor supervisor() {
            return serverLog.supervisor();
        }
    }
}
