package dev.plesio.bots.bench.load;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Puts one load on a server. It has no thread: players move only while one of its methods runs. */
public final class LoadGenerator implements Load {
    private static final long REST_NS = 1_000_000;

    /** With this many sockets ready, more are probably waiting, so the loop does not rest. */
    private static final int BUSY_SOCKETS = 200;

    private static final int MAX_LOGINS_UNDER_WAY = 256;
    private static final long RETRY_NS = 1_000_000_000;
    private static final long RANK_EVERY_NS = 250_000_000;
    private static final int RANKS_PER_AUDIT = 4;
    private static final Duration LOGOUT_TIME = Duration.ofSeconds(10);

    final MinimalWebSockets sockets;
    private final ProtocolDriver driver;
    private final List<PlayerSlot> slots;
    private final ProbeScorer scorer;
    private final Queue<PlayerSlot> turning = new PriorityQueue<>(Comparator.comparingLong(slot -> slot.turnNs));
    private final Queue<PlayerSlot> retrying = new ArrayDeque<>();
    private final Histogram lateUs = new Histogram(3);

    private boolean retries = true;
    private int started;
    private int entered;
    private int dropped;
    private long corrections;
    private long inspections;
    private long inspectNs = System.nanoTime();
    private long beganNs;

    /** The generator owns the driver, and closes it. */
    public LoadGenerator(LoadSpec spec, ProtocolDriver driver) {
        this.driver = driver;
        this.sockets = new MinimalWebSockets(driver.tls());
        this.slots = IntStream.range(0, spec.players())
                .mapToObj(number -> new PlayerSlot(new Walker(number, spec.sideM()), this))
                .toList();
        this.scorer = new ProbeScorer(
                slots.stream().map(slot -> slot.walker).toList(), spec.probes(), spec.timedNeighbours());
    }

    @Override
    public boolean admit(int total, double perS, Duration limit) {
        long fromNs = System.nanoTime();
        int before = started;
        return runUntil(
                () -> {
                    double due = Math.min(total, before + 1 + (System.nanoTime() - fromNs) / 1e9 * perS);
                    while (started + 1 <= due && started - entered < MAX_LOGINS_UNDER_WAY) {
                        logIn(slots.get(started++));
                    }
                    return entered >= total;
                },
                limit);
    }

    @Override
    public boolean runUntil(BooleanSupplier done, Duration limit) {
        long endNs = System.nanoTime() + limit.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() >= endNs) {
                return false;
            }
            step();
        }
        return true;
    }

    @Override
    public void begin() {
        beganNs = System.nanoTime();
        sockets.bytes = 0;
        sockets.frames = 0;
        corrections = 0;
        lateUs.reset();
        scorer.begin();
    }

    @Override
    public Observed end() {
        long nowNs = System.nanoTime();
        double botSeconds = Math.max(1, entered - scorer.probeCount()) * (nowNs - beganNs) / 1e9;
        return new Observed(
                entered - dropped,
                corrections,
                sockets.bytes / botSeconds,
                sockets.frames / botSeconds,
                lateUs.getValueAtPercentile(99) / 1e3,
                scorer.end(nowNs));
    }

    @Override
    public boolean logOutAll() {
        // A server that has refused logins can take the next load, and need not compile its code again.
        retries = false;
        boolean whole = runUntil(() -> entered + retrying.size() == started, LOGOUT_TIME) && dropped == 0;
        turning.clear();
        for (PlayerSlot slot : slots) {
            if (slot.loadPlayer != null) {
                slot.loadPlayer.logOut();
            }
        }
        return whole && runUntil(() -> dropped == entered, LOGOUT_TIME);
    }

    @Override
    public void close() {
        driver.close();
        sockets.close();
    }

    void entered(PlayerSlot slot) {
        entered++;
        awaitTurn(slot);
    }

    void refused(PlayerSlot slot) {
        slot.retryNs = System.nanoTime() + RETRY_NS;
        retrying.add(slot);
    }

    void dropped() {
        dropped++;
    }

    void corrected() {
        corrections++;
    }

    private void step() {
        int served = sockets.poll(this::serveTimedWork);
        serveTimedWork();
        if (served < BUSY_SOCKETS) {
            LockSupport.parkNanos(REST_NS);
        }
    }

    /** Sends the moves that are due, and runs the probes. Any wait for this counts as the server's latency. */
    private void serveTimedWork() {
        long nowNs = System.nanoTime();
        while (!turning.isEmpty() && turning.element().turnNs <= nowNs) {
            turn(turning.remove());
        }
        while (retries && !retrying.isEmpty() && retrying.element().retryNs <= nowNs) {
            logIn(retrying.remove());
        }
        driver.tick();
        if (nowNs >= inspectNs && scorer.probeCount() > 0) {
            inspect(nowNs);
        }
    }

    private void turn(PlayerSlot slot) {
        Leg leg = slot.walker.turn();
        scorer.turned(slot.walker);
        if (slot.loadPlayer != null) {
            slot.loadPlayer.turn(leg);
            lateUs.recordValue((System.nanoTime() - leg.dueNs()) / 1_000);
        }
        awaitTurn(slot);
    }

    private void awaitTurn(PlayerSlot slot) {
        slot.turnNs = slot.walker.leg().endNs();
        turning.add(slot);
    }

    private void logIn(PlayerSlot slot) {
        int probe = scorer.probeOf(slot.walker.number);
        slot.loadPlayer = probe < 0 ? driver.bot(slot) : driver.probe(slot, probe, scorer);
    }

    /** One probe at a time, so that no move waits long for this. */
    private void inspect(long nowNs) {
        int probe = (int) (inspections % scorer.probeCount());
        scorer.rankNeighbours(probe, nowNs);
        if (inspections / scorer.probeCount() % RANKS_PER_AUDIT == 0) {
            scorer.audit(probe, nowNs);
        }
        inspections++;
        inspectNs = nowNs + RANK_EVERY_NS / scorer.probeCount();
    }
}
