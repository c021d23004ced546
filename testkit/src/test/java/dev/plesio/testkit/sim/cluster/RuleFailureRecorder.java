package dev.plesio.testkit.sim.cluster;

import dev.plesio.server.core.rules.supervision.RuleLog;
import java.util.ArrayList;
import java.util.List;

/** Records the rules that throw, for tests that expect some to. */
public final class RuleFailureRecorder implements RuleLog {
    public final List<String> seen = new ArrayList<>();

    @Override
    public long nanos() {
        return 0;
    }

    @Override
    public void failed(String rule, Throwable problem) {
        seen.add(rule + ": " + problem.getMessage());
    }

    @Override
    public void overran(String rule, long tookMs) {}
}
