package dev.plesio.server.watchdog;

/**
 * Ends a run that is over its limit. It is an {@link Error}, so that a rule that catches exceptions does not stop it.
 */
final class RuleStopped extends Error {
    private static final long serialVersionUID = 1;

    /** Whether the run has only been waiting, which may be the fault of whatever it waits for. */
    final boolean waited;

    RuleStopped(String cause, boolean waited, StackTraceElement[] stack) {
        // A rule that catches this for ever could otherwise fill it with suppressed exceptions.
        super(cause, null, false, true);
        this.waited = waited;
        setStackTrace(stack);
    }
}
