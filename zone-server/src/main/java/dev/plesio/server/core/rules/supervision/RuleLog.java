package dev.plesio.server.core.rules.supervision;

/** Receives reports of rules that fail or run too long. Thread-safe. */
public interface RuleLog {
    /** The clock for timing rules. Only the log and a counter depend on it. */
    long nanos();

    void failed(String rule, Throwable problem);

    void overran(String rule, long tookMs);

    /** The rule exceeded its budget and was stopped. The cause has its stack trace. */
    default void stopped(String rule, Throwable cause) {
        failed(rule, cause);
    }

    /** The rule exceeded its budget and cannot be stopped, so it keeps its thread. Called from another thread. */
    default void stuck(String rule, Throwable cause) {}

    /**
     * Something that a rule asked for was not done because of a limit, and the rule could not be told.
     *
     * @param source such as "The rule for onJoin". Use few distinct values, because each is counted separately.
     */
    default void overLimit(String source, String outcome) {}

    /** A rule as the source of {@link #overLimit}. */
    static String sourceOf(String rule) {
        return "The rule for " + rule;
    }

    /** A client has sent a type that the game has neither a rule for nor opened to clients. */
    default void closedType(String type) {}

    /** Returns a log that names this character in its reports. */
    default RuleLog about(long character, String name) {
        return this;
    }

    /** Returns a log that names something else in its reports, such as "the zone main/0,1". */
    default RuleLog about(String entity) {
        return this;
    }

    /** What this log is about, spelt the same on every node, or empty. */
    default String entity() {
        return "";
    }

    /** The watchdog that stops runaway rules. */
    default Supervisor supervisor() {
        return Supervisor.NONE;
    }
}
