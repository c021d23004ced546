package dev.plesio.testkit.sim.invariants;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * Decides which entities may temporarily have two copies.
 *
 * <p>A duplicate is allowed only after the entity's tracker or zone has lost its state, and only until each copy's zone
 * has next reported to the tracker. If a report or a removal is lost, the allowance lasts for one more report.
 */
public final class DuplicateCheck {
    /** The longest interval between a zone's reports of an owned entity. */
    private static final long REPORT_MS = 10_000;

    /** The time for a report to reach the tracker, and for the answer to reach the zone. */
    private static final long ROUND_TRIP_MS = 500;

    /** A message that has not arrived after this long counts as lost. */
    private static final long DELIVERY_MS = 200;

    /** For this long after an entity has left a zone, the previous zone may still be resending its hand-off there. */
    private static final long HAND_OFF_MS = 6_000;

    private static final class Allowance {
        /** The epochs of the copies that have reported since the loss. */
        final Set<Long> reported = new HashSet<>();

        long untilMs;
    }

    private record Departure(long epoch, long timeMs) {}

    private final WorldConfig config;
    private final SimScheduler scheduler;
    private final LongFunction<List<EntityState>> copiesOf;
    private final LongConsumer check;
    private final Map<Long, Allowance> allowances = new HashMap<>();
    private final Map<ZoneKey, Map<Long, Departure>> departures = new HashMap<>();
    private final Map<Long, Long> reportedEpochs = new HashMap<>();

    /**
     * Entities affected by a node that is dead but not yet removed. An actor that was migrating away may restart before
     * the removal.
     */
    private final Set<Long> touchedByKills = new LinkedHashSet<>();

    /** {@code check} is called for an entity when its allowance may have expired. */
    DuplicateCheck(
            WorldConfig config, SimScheduler scheduler, LongFunction<List<EntityState>> copiesOf, LongConsumer check) {
        this.config = config;
        this.scheduler = scheduler;
        this.copiesOf = copiesOf;
        this.check = check;
    }

    boolean areAllowed(long id) {
        return touchedByKills.contains(id) || isAllowanceRunning(id);
    }

    private boolean isAllowanceRunning(long id) {
        Allowance allowance = allowances.get(id);
        return allowance != null && scheduler.nowMs() < allowance.untilMs;
    }

    void departed(ZoneKey zone, EntityState entity) {
        departures
                .computeIfAbsent(zone, unused -> new HashMap<>())
                .put(entity.id(), new Departure(entity.epoch(), scheduler.nowMs()));
    }

    /**
     * The entities affected when a zone loses its state: those that it owned or was still handing off, and the NPCs
     * that it tracked.
     *
     * @param owned all entities that other zones own
     */
    Set<Long> touchedBy(ZoneKey lost, List<EntityState> owned) {
        NpcIds ids = new NpcIds(lost, config.info(lost.world()));
        Set<Long> touched = new LinkedHashSet<>();
        for (EntityState entity : owned) {
            if (tracks(ids, lost, entity.zone(), entity.id())) {
                touched.add(entity.id());
            }
        }
        departures.forEach((zone, left) -> left.forEach((id, departure) -> {
            boolean handingOver = scheduler.nowMs() - departure.timeMs < HAND_OFF_MS
                    || reportedEpochs.getOrDefault(id, Long.MIN_VALUE) <= departure.epoch;
            if (handingOver && (zone.equals(lost) || tracks(ids, lost, zone, id))) {
                touched.add(id);
            }
        }));
        return touched;
    }

    /**
     * Allows a duplicate for one report interval. When an actor or a migration fails, no zone is asked to report early.
     */
    public void allowUntilNextReport(long id) {
        allow(id, REPORT_MS);
    }

    public void allowUntilRemoval(Collection<Long> ids) {
        touchedByKills.addAll(ids);
    }

    /** Called when dead nodes have been removed, at which point every zone is asked to report. */
    public void noteRemoval() {
        touchedByKills.forEach(id -> allow(id, 0));
        touchedByKills.clear();
    }

    /** Records a message to a tracker, and returns a task to run if it arrives. */
    public Runnable sent(long id, ToPlayer message) {
        if (!(message instanceof ToPlayer.Here here)) {
            return () -> {};
        }
        long epoch = here.entity().epoch();
        Allowance allowance = allowances.get(id);
        boolean needed = allowance != null
                && (!allowance.reported.contains(epoch) || copiesOf.apply(id).size() > 1);
        Runnable arrival = needed ? extendUnlessArrived(id, REPORT_MS) : () -> {};
        return () -> {
            arrival.run();
            reportedEpochs.merge(id, epoch, Math::max);
            if (allowance != null) {
                allowance.reported.add(epoch);
            }
        };
    }

    /** Records a message to a zone, and returns a task to run if it arrives. */
    public Runnable sent(ToZone message) {
        if (message instanceof ToZone.NpcReport npcReport) {
            return sent(npcReport.id(), npcReport.report());
        } else if (message instanceof ToZone.Remove remove) {
            return extendUnlessArrived(remove.id(), REPORT_MS);
        } else if (message instanceof ToZone.Admit admit) {
            return extendUnlessArrived(admit.entity().id(), ROUND_TRIP_MS);
        }
        return () -> {};
    }

    private static boolean tracks(NpcIds ids, ZoneKey tracker, ZoneKey owner, long id) {
        return NpcIds.isNpc(id)
                && owner.world().equals(tracker.world())
                && ids.trackerOf(id).equals(tracker);
    }

    private Runnable extendUnlessArrived(long id, long lengthMs) {
        boolean[] arrived = {false};
        if (isAllowanceRunning(id)) {
            scheduler.at(scheduler.nowMs() + DELIVERY_MS, () -> {
                if (!arrived[0]) {
                    extend(id, lengthMs + ROUND_TRIP_MS);
                }
            });
        }
        return () -> arrived[0] = true;
    }

    private void allow(long id, long lengthMs) {
        allowances.computeIfAbsent(id, unused -> new Allowance()).reported.clear();
        extend(id, lengthMs + ROUND_TRIP_MS);
    }

    private void extend(long id, long lengthMs) {
        Allowance allowance = allowances.computeIfAbsent(id, unused -> new Allowance());
        if (allowance.untilMs < scheduler.nowMs() + lengthMs) {
            allowance.untilMs = scheduler.nowMs() + lengthMs;
            scheduler.at(allowance.untilMs, () -> check.accept(id));
        }
    }
}
