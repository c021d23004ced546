package dev.plesio.bots.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the probes of a chaos run share: the longest wait for a zone, and the transfer logs. The trading bots form a
 * ring, in which each gives coins to the next. Thread-safe.
 */
public final class ProbeRun {
    /** One bot's wait for a verdict. */
    public record Wait(long fromNs, long lengthNs) {
        private Wait orLonger(Wait other) {
            return other.lengthNs > lengthNs ? other : this;
        }
    }

    static final long NOT_WAITING = Long.MAX_VALUE;

    private final AtomicLongArray waitingSinceNs;
    private final AtomicReference<Wait> longest = new AtomicReference<>(new Wait(0, 0));
    private final int[] traders;
    private final List<TransferLog> logs = new ArrayList<>();
    private volatile long measuredFromNs = Long.MAX_VALUE;
    private volatile boolean ramping;
    private volatile boolean closing;

    public ProbeRun(int bots, IntPredicate trades) {
        waitingSinceNs = new AtomicLongArray(
                IntStream.range(0, bots).mapToLong(bot -> NOT_WAITING).toArray());
        traders = IntStream.range(0, bots).filter(trades).toArray();
        IntStream.of(traders).forEach(bot -> logs.add(new TransferLog()));
    }

    /** Creates the probes for one login of an honest bot. */
    public BotProbe probe(int bot, RandomGenerator random) {
        return new BotProbe(new OutageProber(bot, this), traderFor(bot, random));
    }

    /** During the ramp each bot probes only once a second, to leave the nodes CPU for JIT compilation. */
    public void setRamping(boolean nowRamping) {
        ramping = nowRamping;
    }

    /** Sets when measuring starts. Only the part of a wait after this time counts. */
    public void measureFrom(long timeNs) {
        measuredFromNs = timeNs;
    }

    /** Ends the transfers, and makes the traders count their inventories. */
    public void startFinalCount() {
        closing = true;
    }

    public boolean areOpeningCountsDone() {
        return logs.stream().allMatch(TransferLog::isOpen);
    }

    public boolean areFinalCountsDone() {
        return logs.stream().allMatch(TransferLog::isClosed);
    }

    /** How many bots have been waiting for their zones since before this. */
    public int waitingSince(long timeNs) {
        return (int) IntStream.range(0, waitingSinceNs.length())
                .filter(bot -> waitingSinceNs.get(bot) < timeNs)
                .count();
    }

    /** The longest wait for a verdict, including those still in progress. */
    public Wait outage(long nowNs) {
        return IntStream.range(0, waitingSinceNs.length())
                .mapToObj(bot -> measured(waitingSinceNs.get(bot), nowNs))
                .reduce(longest.get(), Wait::orLonger);
    }

    public InventoryErrors inventoryErrors() {
        return logs.stream().map(TransferLog::balance).reduce(InventoryErrors.NONE, InventoryErrors::plus);
    }

    /** The mean pause between a bot's transfers: a second, or longer to keep the ring within 40 transfers a second. */
    long meanTradePauseNs() {
        return Math.max(40, traders.length) * 25_000_000L;
    }

    boolean isRamping() {
        return ramping;
    }

    boolean isClosing() {
        return closing;
    }

    void waits(int bot, long sinceNs) {
        waitingSinceNs.set(bot, sinceNs);
    }

    void waited(long sinceNs, long nowNs) {
        longest.accumulateAndGet(measured(sinceNs, nowNs), Wait::orLonger);
    }

    private Wait measured(long sinceNs, long nowNs) {
        long fromNs = Math.min(nowNs, Math.max(sinceNs, measuredFromNs));
        return new Wait(fromNs, nowNs - fromNs);
    }

    private @Nullable Trader traderFor(int bot, RandomGenerator random) {
        int place = Arrays.binarySearch(traders, bot);
        return place < 0
                ? null
                : new Trader(logs.get(place), logs.get(Math.floorMod(place - 1, logs.size())), this, random);
    }
}
