package dev.plesio.server.core.interest.solids;

import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.messages.SolidEntry;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.StreamSubscriber;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.ZoneRange;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One gateway loop's copy of the solid entities of the zones that its clients can see into. */
public final class SolidReplica {
    /** Longer than for motions, since a snapshot may be large. */
    private static final long SNAPSHOT_RETRY_MS = 500;

    private static final class Subscription {
        final StreamSubscriber<SolidEntry> stream;

        /** Null until the first snapshot. */
        @Nullable
        Long2ObjectMap<SolidEntry> entries;

        Subscription(StreamSubscriber<SolidEntry> stream) {
            this.stream = stream;
        }
    }

    private final WorldInfo world;
    private final double reachM;
    private final long node;
    private final int loop;
    private final ActorBus bus;
    private final Counters counters;
    private final Map<ZoneKey, Subscription> subscriptions = new LinkedHashMap<>();
    private final Long2ObjectMap<SolidCell> cells = new Long2ObjectOpenHashMap<>();

    /** Who waits for a zone's first snapshot. */
    private final Set<LongConsumer> waiting = new LinkedHashSet<>();

    /** The reach is how far any kind's box extends from its entity's position. */
    public SolidReplica(WorldInfo world, double reachM, long node, int loop, ActorBus bus, Counters counters) {
        this.world = world;
        this.reachM = reachM;
        this.node = node;
        this.loop = loop;
        this.bus = bus;
        this.counters = counters;
    }

    /** The caller must {@link #follow} the zones that the view needs. */
    public SolidView openView(WorldKey key, SolidView.Output output, long nowMs) {
        return new SolidView(this, key, world, reachM, output, nowMs);
    }

    /** Subscribes to a zone, unless it has already. */
    public void follow(ZoneKey zone, long nowMs) {
        subscriptions.computeIfAbsent(zone, this::subscriptionTo).stream.renewIfDue(nowMs);
    }

    /** Forgets a zone's solids. The zone stops sending when the lease expires. */
    public void drop(ZoneKey zone, long nowMs) {
        Subscription subscription = subscriptions.remove(zone);
        if (subscription != null && subscription.entries != null) {
            subscription.entries.values().forEach(entry -> remove(entry, nowMs));
        }
    }

    public void tick(long nowMs) {
        subscriptions.values().forEach(subscription -> subscription.stream.renewIfDue(nowMs));
    }

    public void receive(ToLoop.SolidUpdate message, long nowMs) {
        Subscription subscription = subscriptions.get(message.zone());
        Update<SolidEntry> update = subscription == null ? null : subscription.stream.receive(message.update(), nowMs);
        if (subscription == null || update == null) {
            return;
        }
        Long2ObjectMap<SolidEntry> before =
                subscription.entries == null ? new Long2ObjectOpenHashMap<>() : subscription.entries;
        Long2ObjectMap<SolidEntry> after = update.isSnapshot() ? new Long2ObjectOpenHashMap<>() : before;
        subscription.entries = after;
        for (SolidEntry entry : update.changes()) {
            put(entry, before.remove(entry.id()), nowMs);
            after.put(entry.id(), entry);
        }
        update.departures().forEach(departure -> remove(after.remove(departure.id()), nowMs));
        if (update.isSnapshot()) {
            before.values().forEach(missing -> remove(missing, nowMs));
            waiting.forEach(view -> view.accept(nowMs));
            waiting.clear();
        }
    }

    /** Whether it has the solids of all these zones. If not, {@code onSnapshot} is given the time of the next snapshot. */
    boolean has(ZoneRange zones, LongConsumer onSnapshot) {
        List<ZoneKey> missing = new ArrayList<>(0);
        zones.forEach(zone -> {
            Subscription subscription = subscriptions.get(zone);
            if (subscription != null && subscription.entries == null) {
                missing.add(zone);
            }
        });
        if (!missing.isEmpty()) {
            waiting.add(onSnapshot);
        }
        return missing.isEmpty();
    }

    void stopWaiting(LongConsumer onSnapshot) {
        waiting.remove(onSnapshot);
    }

    /** The cell stays until it is {@linkplain #dropIfUnused dropped}. */
    SolidCell cell(int column, int row) {
        return cells.computeIfAbsent(SolidCell.keyOf(column, row), key -> new SolidCell(column, row));
    }

    void dropIfUnused(SolidCell cell) {
        if (cell.isUnused()) {
            cells.remove(cell.key());
        }
    }

    private void put(SolidEntry entry, @Nullable SolidEntry old, long nowMs) {
        if (old != null && (old.xCm() != entry.xCm() || old.yCm() != entry.yCm())) {
            remove(old, nowMs);
        }
        SolidCell cell = cellOf(entry);
        cell.put(entry);
        if (old != null) {
            // An entry repeats its entity's latest events in case of loss.
            long last = old.events().stream()
                    .mapToLong(event -> event.clientMessage().number())
                    .max()
                    .orElse(0);
            entry.events().stream()
                    .filter(event -> event.clientMessage().number() > last)
                    .forEach(cell::emit);
        }
    }

    private void remove(@Nullable SolidEntry entry, long nowMs) {
        if (entry != null) {
            SolidCell cell = cellOf(entry);
            cell.remove(entry.id(), nowMs);
            dropIfUnused(cell);
        }
    }

    private SolidCell cellOf(SolidEntry entry) {
        return cell(SolidCell.indexAt(entry.xCm() / 100.0), SolidCell.indexAt(entry.yCm() / 100.0));
    }

    private Subscription subscriptionTo(ZoneKey zone) {
        return new Subscription(new StreamSubscriber<>(
                SNAPSHOT_RETRY_MS,
                needsSnapshot -> bus.toZone(zone, new ToZone.SubscribeSolids(node, loop, needsSnapshot)),
                () -> counters.count(Counters.Event.MISSED_DELTAS)));
    }
}
