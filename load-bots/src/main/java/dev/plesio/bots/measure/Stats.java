package dev.plesio.bots.measure;

import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** The counters and histograms of one thread's bots, or the sum of several threads'. Not thread-safe. */
public final class Stats {
    /** The things that are counted. */
    public enum Count {
        DROPPED,
        RESUMES,
        /** Logins of bots that had left under churn. */
        REJOINS,
        MOVES,
        CORRECTIONS,
        HANDOFFS,
        MISSING,
        STALE,
        /** Checks of a bot that should be in another's view. */
        PAIRS_CHECKED,
        CHEATS_TRIED,
        CHEATS_ACCEPTED,
        /** Important messages that were predicted. */
        PREDICTED,
        /** Important messages that waited for their verdict. */
        AWAITED,
        ROLLED_BACK,
        /** Minor messages that came straight from a peer. */
        DIRECT,
        /** Minor messages that came from the server. */
        RELAYED,
        AUDITS,
        /** Replicas, summed over audits. */
        REPLICAS,
        DOWN_BYTES,
        /** The time, summed over bots, in which {@link #DOWN_BYTES} arrived. */
        METERED_MICROS
    }

    /** A summary of a distribution. */
    public record Spread(double p50, double p99, double max, long samples) {}

    private static final int SIGNIFICANT_DIGITS = 3;
    private static final int MAX_CAUSES = 8;

    private final long[] counts = new long[Count.values().length];
    private final Histogram latencyMicros = new Histogram(SIGNIFICANT_DIGITS);
    private final Histogram errorMm = new Histogram(SIGNIFICANT_DIGITS);
    private final Map<Refusal, Long> refusals = new TreeMap<>();
    private final Map<String, Long> disconnects = new TreeMap<>();

    @SuppressWarnings("EnumOrdinal") // The array never leaves this class.
    public void add(Count count, long amount) {
        counts[count.ordinal()] += amount;
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Count count) {
        return counts[count.ordinal()];
    }

    public void addCorrection(Refusal reason) {
        add(Count.CORRECTIONS, 1);
        refusals.merge(reason, 1L, Long::sum);
    }

    /** Notes why connections ended, or never came about. */
    public void addDisconnects(String cause, long amount) {
        boolean room = disconnects.size() < MAX_CAUSES || disconnects.containsKey(cause);
        disconnects.merge(room ? cause : "other causes", amount, Long::sum);
    }

    void addLatency(long nanos) {
        latencyMicros.recordValue(Math.max(0, nanos / 1000));
    }

    void addError(double metres) {
        errorMm.recordValue(Math.round(metres * 1000));
    }

    /** Resets the figures that should cover only the time after the ramp. */
    public void discardRampStats() {
        EnumSet.complementOf(EnumSet.of(Count.DROPPED, Count.RESUMES, Count.CORRECTIONS))
                .forEach(count -> add(count, -get(count)));
        latencyMicros.reset();
        errorMm.reset();
    }

    public void addAll(Stats other) {
        for (Count count : Count.values()) {
            add(count, other.get(count));
        }
        latencyMicros.add(other.latencyMicros);
        errorMm.add(other.errorMm);
        other.refusals.forEach((reason, amount) -> refusals.merge(reason, amount, Long::sum));
        other.disconnects.forEach(this::addDisconnects);
    }

    public Optional<Spread> latencyMs() {
        return thousandths(latencyMicros);
    }

    public Optional<Spread> errorM() {
        return thousandths(errorMm);
    }

    /** The latency at a percentile from 0 to 100, or NaN without any sample. */
    public double latencyMsAt(double percentile) {
        return thousandthsAt(latencyMicros, percentile);
    }

    /** The same for the error. */
    public double errorMAt(double percentile) {
        return thousandthsAt(errorMm, percentile);
    }

    /** The counts and samples that have been added since an earlier copy of these figures. */
    Stats since(Stats earlier) {
        Stats added = new Stats();
        for (Count count : Count.values()) {
            added.add(count, get(count) - earlier.get(count));
        }
        added.latencyMicros.add(latencyMicros);
        added.latencyMicros.subtract(earlier.latencyMicros);
        added.errorMm.add(errorMm);
        added.errorMm.subtract(earlier.errorMm);
        return added;
    }

    public Map<Refusal, Long> refusals() {
        return Collections.unmodifiableMap(refusals);
    }

    public Map<String, Long> disconnects() {
        return Collections.unmodifiableMap(disconnects);
    }

    private static double thousandthsAt(Histogram samples, double percentile) {
        return samples.getTotalCount() == 0 ? Double.NaN : samples.getValueAtPercentile(percentile) / 1000.0;
    }

    private static Optional<Spread> thousandths(Histogram samples) {
        if (samples.getTotalCount() == 0) {
            return Optional.empty();
        }
        return Optional.of(new Spread(
                samples.getValueAtPercentile(50) / 1000.0,
                samples.getValueAtPercentile(99) / 1000.0,
                samples.getMaxValue() / 1000.0,
                samples.getTotalCount()));
    }
}
