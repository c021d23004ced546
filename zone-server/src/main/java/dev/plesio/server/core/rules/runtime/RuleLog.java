package dev.plesio.server.core.rules.runtime;

/** Hears of rules that go wrong. Any thread may call it. */
public interface RuleLog {
    /** A clock by which rules are timed. Nothing but the log and a counter depends on it. */
    long nanos();

    void failed(String rule, Throwable problem);

    void overran(String rule, long tookMs);

    /** The rule has used up its budget, and has ended. The cause has its stack. */
    default void stopped(String rule, Throwable cause) {
        failed(rule, cause);
    }

    /** The same for one that will not end, and keeps its thread. Another thread calls this. */
    default void stuck(String rule, Throwable cause) {}

    /**
     * Something that a rule has asked for was not done, and the rule could not be told.
     *
     * @param source such as "The rule for onJoin". One of a few, since each is counted.
     */
    default void overLimit(String source, String outcome) {}

    /** A client has sent a type that the game has neither a rule for nor opened to clients. */
    default void closedType(String type) {}

    /** This log, for rules that run for one character. */
    default RuleLog about(long character, String name) {
        return this;
    }

    /** This log, for rules that run for anything else, such as "the zone main/0,1". */
    default RuleLog about(String entity) {
        return this;
    }

    /** Whom this log is about, in the same words on every node; or else empty. */
    default String entity() {
        return "";
    }

    /** What finds the rules that must be stopped. */
    default Supervisor supervisor() {
        return Supervisor.NONE;
    }
}
