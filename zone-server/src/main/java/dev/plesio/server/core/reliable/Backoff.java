package dev.plesio.server.core.reliable;

/**
 * How long to wait for an answer before asking again. It grows while answers are late, and shrinks once they come in
 * time. With a fixed wait, a cluster that has fallen behind is sent everything several times, and never catches up.
 */
public final class Backoff {
    private static final int MAX_FACTOR = 4;

    private final long leastMs;
    private int factor = 1;
    private boolean askedAgain;

    public Backoff(long leastMs) {
        this.leastMs = leastMs;
    }

    public long waitMs() {
        return leastMs * factor;
    }

    /** The wait is over without an answer. The first time, that is taken for a loss and not for slowness. */
    public void runOut() {
        factor = askedAgain ? Math.min(MAX_FACTOR, 2 * factor) : factor;
        askedAgain = true;
    }

    /** An answer after a second asking may be a late one to the first, and so proves nothing. */
    public void answered() {
        factor = askedAgain ? factor : Math.max(1, factor / 2);
        askedAgain = false;
    }
}
