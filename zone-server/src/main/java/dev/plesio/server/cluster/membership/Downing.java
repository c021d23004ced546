package dev.plesio.server.cluster.membership;

import static java.util.stream.Collectors.toSet;

import dev.plesio.server.sql.fencing.FencingTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One node's part in deciding which nodes leave the cluster when some cannot reach each other.
 *
 * <p>While any member is suspected, this node pings all. Its <i>side</i> is itself and those that answer. Once the
 * same nodes have been <i>lost</i> for a second, and every other has answered a ping sent since, it decides:
 *
 * <ul>
 *   <li>A side that is at least as large as the rest strikes the rest off the roster.
 *   <li>A smaller side calls their roll in the store. If as many answer as it has nodes, this node strikes itself off.
 *       It strikes them off only if they stay silent while the store works.
 * </ul>
 *
 * <p>A strike commits only on the roster that it was decided on, and every node that sees the result starts over. So
 * two decisions about one fault never both take effect, however late either comes. Only a node that is off the roster
 * is ever downed.
 *
 * <p>Time is counted in ticks and in answers from the store. So a pause of this node, or of the store, is not held
 * against the others.
 */
final class Downing {
    static final long TICK_MS = 100;

    /** How long the same nodes must be lost, and how long the answer to a ping counts. */
    private static final int STABLE_TICKS = 10;

    /** How long all others must have been answering. The links of a partition do not heal in one instant. */
    private static final int ANSWERING_TICKS = 6;

    /** Where one node has lost its links to several, this lets those remove the one before it removes them. */
    private static final int SEVERAL_LOST_TICKS = 4;

    /** How often this node must have written to the store, a tick or more apart, while others left its call unanswered. */
    private static final int ROLL_CALL_WRITES = 20;

    /** A minority that the store does not answer for this long is cut off from everything. */
    private static final int ISOLATED_TICKS = 100;

    /** Each request to the store is followed by one call of {@link #onFencingTable} or {@link #onStoreFailure}. */
    interface Effects {
        void ping(long node, long tick);

        /** A request: see {@link FencingTable#survey}. */
        void survey(Set<Long> called);

        /** A request: see {@link FencingTable#strikeOutIfUnchanged}. */
        void strike(List<FencingTable.Entry> expected, Set<Long> nodes);

        /** Tells the cluster that a node, which is off the roster, is gone. */
        void down(long node);

        /** Stops this node, a minority that reaches neither the others nor the store. */
        void haltIsolated();
    }

    /** What has been learned since the members, or the lost among them, last changed. */
    private static final class Evidence {
        final Set<Long> members;
        final Set<Long> lost;
        final long sinceTick;

        /** Those of the lost that have answered the roll call. */
        final Set<Long> alive = new HashSet<>();

        /** The first is the roll call. */
        int writes;

        long lastWriteTick;

        /** When a node was last neither lost nor answering, and so might have been on either side. */
        long lastUnclearTick;

        Evidence(Set<Long> members, Set<Long> lost, long sinceTick) {
            this.members = members;
            this.lost = lost;
            this.sinceTick = sinceTick;
            this.lastWriteTick = sinceTick;
        }
    }

    private final long self;
    private final Effects effects;

    /** For each node, the tick of the newest ping that it has answered. */
    private final Map<Long, Long> answered = new HashMap<>();

    private final Set<Long> struckOut = new HashSet<>();
    private List<FencingTable.Entry> fencingTable = List.of();
    private Set<Long> suspects = Set.of();
    private Evidence evidence = new Evidence(Set.of(), Set.of(), 0);

    /** The evidence as of the request that is under way, or was last. */
    private Evidence requestedFor = evidence;

    private boolean awaitsStore;
    private long tick;

    Downing(long self, Effects effects) {
        this.self = self;
        this.effects = effects;
    }

    /**
     * Called every {@link #TICK_MS}, or later.
     *
     * @param others the other members, without those that are down or exiting
     * @param suspected those of them that the failure detector of any node finds unreachable
     */
    void tick(Set<Long> others, Set<Long> suspected) {
        tick++;
        suspects = suspected;
        answered.keySet().retainAll(others);
        struckOut.retainAll(others);
        downStruckOut();

        Set<Long> members =
                others.stream().filter(node -> !struckOut.contains(node)).collect(toSet());
        Set<Long> lost = members.stream()
                .filter(node -> suspects.contains(node) && !hasAnsweredSince(node, tick - STABLE_TICKS))
                .collect(toSet());
        if (!members.equals(evidence.members) || !lost.equals(evidence.lost)) {
            evidence = new Evidence(members, lost, tick);
        }
        if (!suspects.isEmpty()) {
            members.forEach(node -> effects.ping(node, tick));
        }
        if (lost.isEmpty()) {
            return;
        }
        long freshTick = Math.max(evidence.sinceTick, tick - STABLE_TICKS);
        if (!members.stream().allMatch(node -> lost.contains(node) || hasAnsweredSince(node, freshTick))) {
            evidence.lastUnclearTick = tick;
        }
        if (2 * lost.size() > members.size() + 1 && tick - evidence.lastWriteTick > ISOLATED_TICKS) {
            effects.haltIsolated();
        } else if (!awaitsStore) {
            askStore();
        }
    }

    void onPong(long node, long pingTick) {
        answered.merge(node, pingTick, Math::max);
    }

    void onFencingTable(List<FencingTable.Entry> entries) {
        awaitsStore = false;
        Set<Long> listed = entries.stream().map(FencingTable.Entry::uid).collect(toSet());
        if (!listed.contains(self)) {
            // The registrar stops this node, and until then no strike of its own commits.
            return;
        }
        fencingTable = entries;
        // A node enrols before it joins, so one that was a member before the request is missing only if struck out.
        requestedFor.members.stream().filter(node -> !listed.contains(node)).forEach(struckOut::add);
        downStruckOut();

        requestedFor.writes++;
        evidence.lastWriteTick = tick;
        for (FencingTable.Entry entry : entries) {
            if (requestedFor.lost.contains(entry.uid()) && !entry.doubted()) {
                requestedFor.alive.add(entry.uid());
            }
        }
    }

    void onStoreFailure() {
        awaitsStore = false;
    }

    /** A node of another store is not on the roster either. It is left to hear why it cannot join. */
    private void downStruckOut() {
        struckOut.stream().filter(suspects::contains).forEach(effects::down);
    }

    private void askStore() {
        Set<Long> leavers = isConclusive() ? leavers() : Set.of();
        // The larger side has nothing to wait for, and in a large cluster would crowd the roster's lock.
        awaitsStore = !leavers.isEmpty()
                || evidence.writes == 0
                || side() < votes(evidence.lost)
                || tick - evidence.lastWriteTick > STABLE_TICKS;
        requestedFor = evidence;
        if (!leavers.isEmpty()) {
            effects.strike(fencingTable, leavers);
        } else if (awaitsStore) {
            effects.survey(evidence.writes == 0 ? evidence.lost : Set.of());
        }
    }

    private boolean isConclusive() {
        return evidence.writes > 0
                && tick - evidence.sinceTick >= STABLE_TICKS + (evidence.lost.size() > 1 ? SEVERAL_LOST_TICKS : 0)
                && tick - evidence.lastUnclearTick >= ANSWERING_TICKS;
    }

    /** None while the roll call is open. */
    private Set<Long> leavers() {
        if (side() >= votes(evidence.lost)) {
            return evidence.lost;
        }
        if (side() <= votes(evidence.alive)) {
            return Set.of(self);
        }
        return evidence.writes > ROLL_CALL_WRITES ? evidence.lost : Set.of();
    }

    private long side() {
        return 1 + votes(evidence.members) - votes(evidence.lost);
    }

    /** A node that is still joining has none. */
    private long votes(Set<Long> nodes) {
        return fencingTable.stream()
                .filter(entry -> entry.member() && nodes.contains(entry.uid()))
                .count();
    }

    private boolean hasAnsweredSince(long node, long sinceTick) {
        return answered.getOrDefault(node, Long.MIN_VALUE) >= sinceTick;
    }
}
