package dev.plesio.server.game;

/** Hears of rules that go wrong. Any thread may call it. */
public interface RuleLog {
    /** A clock by which rules are timed. Nothing but the log and a counter depends on it. */
    long nanos();

    void failed(String rule, Throwable problem);

    void overran(String rule, long tookMs);

    /** This log, for rules that run for one character. */
    default RuleLog about(long character, String name) {
        return this;
    }
}
