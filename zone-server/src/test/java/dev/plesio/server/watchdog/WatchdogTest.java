package dev.plesio.server.watchdog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.rules.supervision.Supervisor;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real threads run code with checkpoints. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WatchdogTest implements RuleLog {
    private final Supervisor supervisor = new RuleSupervisor();
    private final List<Throwable> stops = new CopyOnWriteArrayList<>();
    private final List<Throwable> stuck = new CopyOnWriteArrayList<>();
    private final List<Enum<?>> counted = new CopyOnWriteArrayList<>();
    private final RuleSandbox sandbox = new RuleSandbox(this, counted::add, 50);
    private final ClassLoader game = new ClassLoader(getClass().getClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(Misbehaving.class.getName())) {
                return super.loadClass(name, resolve);
            }
            try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] code = Instrumenter.instrument(in.readAllBytes());
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    };

    @ParameterizedTest
    @ValueSource(
            strings = {
                "loop",
                "recursion",
                "catching",
                "catching a stack overflow",
                "returning after a catch",
                "sleeping",
                "joining",
                "regex",
                "endless stream",
                "random stream",
                "long range"
            })
    void ruleThatDoesNotReturnIsStoppedWithItsStackAndDoesNotRunAgain(String how) throws Exception {
        putOnProbation();

        assertThat(sandbox.runUntimed("rule", code(how))).isNull();
        assertThat(sandbox.runUntimed("rule", code(how))).isNull();

        assertThat(counted).containsExactly(RuleSandbox.Fault.RULES_STOPPED, RuleSandbox.Fault.RULES_SKIPPED);
        assertThat(stops.get(0)).hasMessageContaining("it computed for");
        assertThat(stops.get(0).getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Misbehaving.class.getName()));
        assertThat(Thread.interrupted()).isFalse();
        assertThat(sandbox.runUntimed("another", code("table"))).isEqualTo(10);
    }

    @Test
    void ruleThatRetainsMemoryIsStoppedBeforeTheHeapIsFull() throws Exception {
        Callable<?> hoarding = code("hoarding");
        WatchedRun run = beginWithoutTimeLimit();

        Throwable thrown = catchThrowable(hoarding::call);

        assertThat(run.end()).isSameAs(thrown).hasMessageContaining("MiB of memory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"huge array", "huge grid", "huge cube", "huge list", "huge text"})
    void ruleThatAsksForTooMuchMemoryAtOnceIsStopped(String how) throws Exception {
        assertThat(sandbox.runUntimed("rule", code(how))).isNull();

        assertThat(stops).singleElement().satisfies(stop -> assertThat(stop).hasMessageContaining("MiB"));
    }

    @Test
    void watchdogSleepsWhileNoRuleRunsAndTheNextRuleWakesIt() throws Exception {
        putOnProbation();
        await().forever()
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> thread.getName().equals("plesio-watchdog")
                                && thread.getState() == Thread.State.WAITING));

        assertThat(sandbox.runUntimed("rule", code("loop"))).isNull();

        assertThat(counted).containsExactly(RuleSandbox.Fault.RULES_STOPPED);
    }

    @Test
    void garbageIsNotHeldAgainstARule() throws Exception {
        Callable<?> garbage = code("garbage");
        WatchedRun run = beginWithoutTimeLimit();

        Throwable thrown = catchThrowable(garbage::call);

        assertThat(run.end()).isNull();
        assertThat(thrown).isNull();
    }

    @Test
    void checkpointsChangeNoResult() throws Exception {
        assertThat(sandbox.runUntimed("rule", code("honest"))).isEqualTo(new Misbehaving("honest").call());
    }

    @Test
    void ruleWithoutCheckpointsOnItsWayIsNamedAndSuspendedWhileItHoldsItsThread() {
        putOnProbation();
        Semaphore never = new Semaphore(0);
        CompletableFuture<Object> result = CompletableFuture.supplyAsync(() -> sandbox.runUntimed("rule", () -> {
            never.acquireUninterruptibly();
            return "late";
        }));

        await().atMost(Duration.ofSeconds(60))
                .until(() -> supervisor.suspensions().size() == 2);
        assertThat(stuck).hasSize(1);
        assertThat(sandbox.runUntimed("rule", () -> "again")).isNull();

        never.release();
        assertThat(result.join()).isNull();
    }

    @Test
    void loginMayWaitForLongerThanARule() {
        putOnProbation();
        Callable<Object> outlastsARule = () -> CompletableFuture.supplyAsync(() -> {
                    sandbox.runUntimed("rule", new CompletableFuture<>()::get);
                    return "waited";
                })
                .get();

        assertThat(sandbox.runRequest("rule", "the account ann", outlastsARule)).isEqualTo("waited");
        assertThat(stops).hasSize(1);
    }

    /** It then has 200 ms, which keeps these tests short. */
    private void putOnProbation() {
        supervisor.adopt(new Supervisor.Suspension("rule", "somebody else", 600_000));
    }

    /** Where the system is slow to provide memory, a rule's time would run out before it had allocated enough. */
    private WatchedRun beginWithoutTimeLimit() {
        return new WatchedRun(
                "rule", new Supervisor.Budget(Long.MAX_VALUE, Long.MAX_VALUE, true), () -> this, new RuleSupervisor());
    }

    private Callable<?> code(String how) throws ReflectiveOperationException {
        return (Callable<?>) game.loadClass(Misbehaving.class.getName())
                .getConstructor(String.class)
                .newInstance(how);
    }

    @Override
    public long nanos() {
        return 0;
    }

    @Override
    public void failed(String rule, Throwable problem) {
        throw new AssertionError(problem);
    }

    @Override
    public void overran(String rule, long tookMs) {}

    @Override
    public void stopped(String rule, Throwable cause) {
        stops.add(cause);
    }

    @Override
    public void stuck(String rule, Throwable cause) {
        stuck.add(cause);
    }

    @Override
    public String entity() {
        return "the character 1";
    }

    @Override
    public Supervisor supervisor() {
        return supervisor;
    }
}
