package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Figures;
import dev.plesio.server.game.Stage;
import java.util.LinkedHashMap;
import java.util.Map;

/** One zone's subscriptions to the zones around it, which keep its ghosts and its knowledge of their doors up. */
final class Neighbours {
    private static final long RENEW_MS = 1_000;
    private static final long AFRESH_RETRY_MS = 200;

    /** A fresh start may take several batches. */
    private static final long DOUBT_MS = 200;

    private static final class Source {
        boolean inStep;
        long incarnation;
        long sequence;
        long askMs;
    }

    private final ZoneKey key;
    private final Stage stage;
    private final Post post;
    private final Counters counters;
    private final Map<ZoneKey, Source> sources = new LinkedHashMap<>();

    Neighbours(Stage stage, Post post, Counters counters) {
        this.key = stage.key();
        this.stage = stage;
        this.post = post;
        this.counters = counters;
    }

    /** Begins to listen, unless it does already. */
    void open(long nowMs) {
        if (!sources.isEmpty()) {
            return;
        }
        LocalList.around(key, stage.world()).forEach(zone -> sources.put(zone, new Source()));
        sources.replaceAll((zone, source) -> ask(zone, source, nowMs));
    }

    /** The neighbours find out when their leases end. */
    void close(long nowMs) {
        sources.keySet().stream()
                .filter(zone -> !zone.equals(key))
                .forEach(zone -> stage.figures().doubt(zone, nowMs));
        sources.clear();
    }

    /** Whether this batch is the next, or a fresh start. After a gap, one of those is asked for. */
    boolean accepts(ToZone.Ghosts batch, long nowMs) {
        Source source = sources.get(batch.from());
        if (source == null
                || batch.incarnation() < source.incarnation
                || (batch.incarnation() == source.incarnation && batch.sequence() <= source.sequence)) {
            return false;
        }
        if (batch.afresh()
                || (source.inStep
                        && batch.incarnation() == source.incarnation
                        && batch.sequence() == source.sequence + 1)) {
            source.inStep = true;
            source.incarnation = batch.incarnation();
            source.sequence = batch.sequence();
            return true;
        }
        if (source.inStep) {
            counters.count(Counters.Event.MISSED_GHOSTS);
            source.inStep = false;
            ask(batch.from(), source, nowMs);
        }
        return false;
    }

    void apply(ToZone.Ghosts batch, long nowMs) {
        Figures figures = stage.figures();
        if (batch.afresh()) {
            figures.doubt(batch.from(), nowMs + DOUBT_MS);
        }
        batch.ghosts().forEach(ghost -> figures.put(ghost, batch.from(), stage.world(), nowMs));
        batch.departures()
                .forEach(gone -> figures.depart(gone.id(), gone.epoch(), batch.from(), gone.handedOver(), nowMs));
    }

    void wake(long nowMs) {
        if (dueMs() <= nowMs) {
            stage.figures().tidy(nowMs);
            sources.forEach((zone, source) -> {
                if (source.askMs <= nowMs) {
                    ask(zone, source, nowMs);
                }
            });
        }
    }

    long dueMs() {
        long dueMs = Machine.NEVER;
        for (Source source : sources.values()) {
            dueMs = Math.min(dueMs, source.askMs);
        }
        return dueMs;
    }

    private Source ask(ZoneKey zone, Source source, long nowMs) {
        source.askMs = nowMs + (source.inStep || zone.equals(key) ? RENEW_MS : AFRESH_RETRY_MS);
        if (!zone.equals(key)) {
            post.toZone(zone, new ToZone.Listen(key, !source.inStep));
        }
        return source;
    }
}
