package dev.plesio.server.node;

import dev.plesio.game.Manifest.Hook;
import dev.plesio.server.core.rules.definition.GameManifest;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a game's start and stop hooks for one run of a node. Each gets its own thread, so none can block a shutdown. */
public final class Hooks {
    private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

    private record Run(Thread thread, FutureTask<?> outcome) {}

    private final GameManifest game;
    private final Duration stopLimit;
    private @Nullable Run starting;
    private boolean begun;
    private boolean stopped;

    public Hooks(GameManifest game) {
        this(game, STOP_LIMIT);
    }

    Hooks(GameManifest game, Duration stopLimit) {
        this.game = game;
        this.stopLimit = stopLimit;
    }

    /** Runs the start hooks, up to the first that throws or until {@link #stop}. */
    public void start() throws StartException, InterruptedException {
        synchronized (this) {
            begun = true;
        }
        for (int i = 0; i < game.startHooks().size(); i++) {
            try {
                awaitStart(launchStart(game.startHooks().get(i)), i + 1);
            } catch (ExecutionException e) {
                throw new StartException("the game's start hook " + (i + 1) + " failed: " + causes(e), e);
            }
        }
    }

    /**
     * Interrupts a start hook that still runs, and then runs the stop hooks. Does nothing without a start, or twice.
     *
     * @param faults gets a message and the cause for each hook that throws or overruns
     */
    public void stop(BiConsumer<String, Throwable> faults) {
        Run unfinished;
        synchronized (this) {
            boolean due = begun && !stopped;
            stopped = true;
            if (!due) {
                return;
            }
            unfinished = starting;
        }
        if (unfinished != null && !unfinished.outcome.isDone()) {
            unfinished.thread.interrupt();
            // The start reports its own failure.
            await(unfinished, "start hook", (what, problem) -> {});
        }
        for (int i = game.stopHooks().size(); i > 0; i--) {
            await(launch(game.stopHooks().get(i - 1)), "stop hook " + i, faults);
        }
    }

    /**
     * A start hook has no time limit, because it delays only a node that has not joined. Its stack is logged meanwhile.
     */
    private void awaitStart(Run run, int number) throws ExecutionException, InterruptedException {
        for (Duration wait = stopLimit; ; wait = wait.multipliedBy(2)) {
            try {
                run.outcome.get(wait.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                e.setStackTrace(run.thread.getStackTrace());
                LOG.warn("The game's start hook {} has not yet returned, and this node waits for it", number, e);
            }
        }
    }

    private synchronized Run launchStart(Hook hook) throws StartException {
        if (stopped) {
            throw new StartException("the node stopped before it had started");
        }
        starting = launch(hook);
        return starting;
    }

    private static Run launch(Hook hook) {
        FutureTask<?> outcome = new FutureTask<>(() -> {
            hook.run();
            return true;
        });
        Thread thread = new Thread(outcome, "plesio-hook");
        thread.setDaemon(true);
        // Libraries use the context class loader to find their drivers and files.
        thread.setContextClassLoader(hook.getClass().getClassLoader());
        thread.start();
        return new Run(thread, outcome);
    }

    /** Waits even on an interrupted thread, because an interrupt is one way to ask for a shutdown. */
    private void await(Run run, String name, BiConsumer<String, Throwable> faults) {
        boolean interrupted = Thread.interrupted();
        try {
            run.outcome.get(stopLimit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            faults.accept("The game's " + name + " failed", Objects.requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException e) {
            e.setStackTrace(run.thread.getStackTrace());
            run.thread.interrupt();
            faults.accept("The game's " + name + " did not end within " + stopLimit.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Lists the nested causes, because the helpful one is often wrapped. The limit guards against a cycle. */
    private static String causes(ExecutionException failure) {
        return Stream.iterate(failure.getCause(), Objects::nonNull, Throwable::getCause)
                .limit(4)
                .map(Throwable::toString)
                .collect(Collectors.joining(", caused by "));
    }
}
