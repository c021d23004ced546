package dev.plesio.server.core.zone.ghosts;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.rules.query.EntityIndex;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.LinkedHashMap;
import java.util.Map;

/** One zone's subscriptions to the zones around it, which keep its ghosts and its knowledge of their doors up. */
public final class GhostSubscriber {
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
    private final ZoneEnvironment environment;
    private final MessageBus bus;
    private final Counters counters;
    private final Map<ZoneKey, Source> sources = new LinkedHashMap<>();

    public GhostSubscriber(ZoneEnvironment environment, MessageBus bus, Counters counters) {
        this.key = environment.key();
        this.environment = environment;
        this.bus = bus;
        this.counters = counters;
    }

    /** Begins to listen, unless it does already. */
    public void open(long nowMs) {
        if (!sources.isEmpty()) {
            return;
        }
        ZoneRange.around(key, environment.world()).forEach(zone -> sources.put(zone, new Source()));
        sources.replaceAll((zone, source) -> ask(zone, source, nowMs));
    }

    /** The neighbours find out when their leases end. */
    public void close(long nowMs) {
        sources.keySet().stream()
                .filter(zone -> !zone.equals(key))
                .forEach(zone -> environment.index().doubt(zone, nowMs));
        sources.clear();
    }

    /** Whether this batch is the next, or a fresh start. After a gap, one of those is asked for. */
    public boolean accepts(ToZone.Ghosts batch, long nowMs) {
        Source source = sources.get(batch.from());
        if (source == null
                || batch.incarnation() < source.incarnation
                || (batch.incarnation() == source.incarnation && batch.sequence() <= source.sequence)) {
            return false;
        }
        if (batch.resync()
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

    public void apply(ToZone.Ghosts batch, long nowMs) {
        EntityIndex index = environment.index();
        if (batch.resync()) {
            index.doubt(batch.from(), nowMs + DOUBT_MS);
        }
        batch.ghosts().forEach(ghost -> index.put(ghost, batch.from(), environment.world(), nowMs));
        batch.departures()
                .forEach(gone -> index.depart(gone.id(), gone.epoch(), batch.from(), gone.handedOver(), nowMs));
    }

    public void wake(long nowMs) {
        if (dueMs() <= nowMs) {
            environment.index().tidy(nowMs);
            sources.forEach((zone, source) -> {
                if (source.askMs <= nowMs) {
                    ask(zone, source, nowMs);
                }
            });
        }
    }

    public long dueMs() {
        long dueMs = StateMachine.NEVER;
        for (Source source : sources.values()) {
            dueMs = Math.min(dueMs, source.askMs);
        }
        return dueMs;
    }

    private Source ask(ZoneKey zone, Source source, long nowMs) {
        source.askMs = nowMs + (source.inStep || zone.equals(key) ? RENEW_MS : AFRESH_RETRY_MS);
        if (!zone.equals(key)) {
            bus.toZone(zone, new ToZone.SubscribeGhosts(key, !source.inStep));
        }
        return source;
    }
}
