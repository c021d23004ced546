package dev.plesio.server.watchdog;

/**
 * The time that one run may use. Computing and waiting share it: half of each uses it up.
 *
 * @param computeMs in CPU time, so that neither a pause nor a loaded host counts
 * @param holdsActor whether the run blocks the thread of a zone, a player or a group
 */
record TimeLimit(long computeMs, long waitMs, boolean holdsActor) {
    static final TimeLimit RULE = new TimeLimit(1_200, 1_200, true);

    /** For a rule that has been stopped before. */
    static final TimeLimit PROBATION = new TimeLimit(200, 200, true);

    /** For a request such as a login, which may hash a password. A client waits 20 s to enter. */
    static final TimeLimit REQUEST = new TimeLimit(2_000, 20_000, false);

    /** For a game's slow work, whose caller waits for 30 s. */
    static final TimeLimit SLOW_WORK = new TimeLimit(30_000, Long.MAX_VALUE, false);

    /** The share that is used. */
    double used(long computedMs, long waitedMs) {
        return (double) computedMs / computeMs + (double) waitedMs / waitMs;
    }
}
