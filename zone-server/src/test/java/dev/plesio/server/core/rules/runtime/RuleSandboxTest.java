package dev.plesio.server.core.rules.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.rules.supervision.RuleLog;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RuleSandboxTest implements RuleLog {
    private final List<String> logged = new ArrayList<>();
    private final List<Enum<?>> counted = new ArrayList<>();
    private final RuleSandbox sandbox = new RuleSandbox(this, counted::add, 50);
    private long nanos;

    @Test
    void ruleThatOverrunsTheTickIsNamedAndCountedAndItsResultStands() {
        assertThat(sandbox.run("quick", null, () -> nanos += 50_000_000)).isNotNull();
        assertThat(sandbox.run("slow", null, () -> nanos += 51_000_000)).isNotNull();

        assertThat(logged).containsExactly("slow took 51");
        assertThat(counted).containsExactly(RuleSandbox.Fault.RULES_OVERRAN);
    }

    @Test
    void ruleThatThrowsIsNamedAndCounted() {
        Object result = sandbox.run("deep", null, () -> {
            throw new StackOverflowError("too deep");
        });

        assertThat(result).isNull();
        assertThat(logged).containsExactly("deep threw too deep");
        assertThat(counted).containsExactly(RuleSandbox.Fault.RULES_FAILED);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public void failed(String rule, Throwable problem) {
        logged.add(rule + " threw " + problem.getMessage());
    }

    @Override
    public void overran(String rule, long tookMs) {
        logged.add(rule + " took " + tookMs);
    }
}
