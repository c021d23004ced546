package dev.plesio.bots.run;

import dev.plesio.bots.Plan;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;

/**
 * Counts the bots that have entered and left the world, and so knows when the ramp and the run are over. Thread-safe.
 */
public final class LoginTracker {
    private final int count;
    private final int servers;
    private final BitSet unreachable = new BitSet();
    private final CompletableFuture<Void> allAnswered = new CompletableFuture<>();
    private final CompletableFuture<Void> noBotsLeft = new CompletableFuture<>();
    private final CompletableFuture<Void> allBack = new CompletableFuture<>();
    private boolean reached;
    private int entered;
    private int failed;
    private int dropped;
    private int interrupted;
    private int away;
    private boolean mayLeave = true;

    public LoginTracker(Plan plan) {
        count = plan.count();
        servers = Math.min(count, plan.urls().size());
    }

    /** Completes when every bot has entered or failed to. */
    public CompletableFuture<Void> allAnswered() {
        return allAnswered;
    }

    /** Completes when there is nothing more to wait for: no server could be reached, or no bot is left. */
    public CompletableFuture<Void> noBotsLeft() {
        return noBotsLeft;
    }

    public synchronized int connected() {
        return entered - dropped - interrupted - away;
    }

    /** Records that a server has answered, even if only with a refusal. */
    public synchronized void reached() {
        reached = true;
    }

    public synchronized void entered(BotSession session) {
        if (session.isFirst()) {
            entered++;
        } else {
            away--;
        }
        review();
    }

    public synchronized void failed(BotSession session) {
        if (session.isFirst()) {
            failed++;
            unreachable.set(session.bot() % servers);
        } else {
            away--;
            dropped++;
        }
        review();
    }

    /** Returns whether a bot may log out now, to come back later. If so, it counts as away. */
    synchronized boolean tryToLeave() {
        away += mayLeave ? 1 : 0;
        return mayLeave;
    }

    /** Stops bots from leaving. The result completes when those that are away have come back, or failed to. */
    public synchronized CompletableFuture<Void> stopChurn() {
        mayLeave = false;
        review();
        return allBack;
    }

    public synchronized void interrupted() {
        interrupted++;
    }

    /** The bot has resumed, or is about to be dropped. */
    public synchronized void interruptionEnded() {
        interrupted--;
    }

    public synchronized void dropped() {
        dropped++;
        review();
    }

    private void review() {
        if (!mayLeave && away == 0) {
            allBack.complete(null);
        }
        if (failed + dropped == count || (!reached && unreachable.cardinality() == servers)) {
            noBotsLeft.complete(null);
        }
        if (entered + failed == count) {
            allAnswered.complete(null);
        }
    }
}
