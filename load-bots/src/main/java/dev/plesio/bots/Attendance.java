package dev.plesio.bots;

import java.util.BitSet;
import java.util.concurrent.CompletableFuture;

/** Who has got into the world and who has left it, and so when the ramp and the run are over. Safe for any thread. */
final class Attendance {
    private final int count;
    private final int servers;
    private final BitSet unreachable = new BitSet();
    private final CompletableFuture<Void> allAnswered = new CompletableFuture<>();
    private final CompletableFuture<Void> deserted = new CompletableFuture<>();
    private boolean reached;
    private int entered;
    private int failed;
    private int dropped;
    private int interrupted;

    Attendance(Plan plan) {
        count = plan.count();
        servers = Math.min(count, plan.urls().size());
    }

    /** Completes when every bot has entered or failed to. */
    CompletableFuture<Void> allAnswered() {
        return allAnswered;
    }

    /** Completes when there is nothing more to wait for: no server could be reached, or no bot is left. */
    CompletableFuture<Void> deserted() {
        return deserted;
    }

    synchronized int connected() {
        return entered - dropped - interrupted;
    }

    /** A server has spoken the protocol, if only to refuse a bot. */
    synchronized void reached() {
        reached = true;
    }

    synchronized void entered() {
        entered++;
        review();
    }

    synchronized void failed(int bot) {
        failed++;
        unreachable.set(bot % servers);
        review();
    }

    synchronized void interrupted() {
        interrupted++;
    }

    /** The bot has resumed, or is about to be dropped. */
    synchronized void interruptionEnded() {
        interrupted--;
    }

    synchronized void dropped() {
        dropped++;
        review();
    }

    private void review() {
        if (failed + dropped == count || (!reached && unreachable.cardinality() == servers)) {
            deserted.complete(null);
        }
        if (entered + failed == count) {
            allAnswered.complete(null);
        }
    }
}
