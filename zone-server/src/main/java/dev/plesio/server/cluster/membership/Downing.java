package dev.plesio.server.cluster.membership;

import static java.util.stream.Collectors.toSet;

import dev.plesio.server.sql.fencing.FencingTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which nodes are removed when some members cannot reach each other. Every node runs one. This is step 2 of a
 * failover; this package's {@code package-info.java} has all the steps.
 *
 * <p>A node whose process has ended is fenced at once, by whichever node has the proof: its port refuses connections,
 * and its liveness lock in the store is free. Neither is enough alone, since a firewall may refuse, and a database
 * that restarts frees every lock. All else here is for a node that is only silent.
 *
 * <p>For example, the host of node C of three loses power. Pekko's failure detector suspects it, so A and B ping all members. Only C
 * stays silent, so it counts as <i>lost</i>. A and B are the larger side, and the first of them to reach
 * the database fences C: it deletes C's row from the {@link FencingTable}, after which C's writes fail. Then C is
 * downed in Pekko, which restarts its shards on A and B, and {@code ClusterNode} starts their recovery.
 *
 * <p>A node's <i>side</i> is itself and the members that answer its pings. It decides once the same nodes have been
 * lost for 0.8 s, and all the others have answered a newer ping:
 *
 * <ul>
 *   <li>A side that is at least as large as the rest fences the rest.
 *   <li>A smaller side cannot tell a partition from a crash of most nodes, so it sends the lost nodes a liveness probe
 *       through the database. If at least as many answer as it has nodes itself, this node fences itself. It fences
 *       them only if they stay silent while the database works.
 *   <li>A smaller side that cannot reach the database either stops after 10 s.
 * </ul>
 *
 * <p>Fencing commits only if the table is unchanged since the decision, and every node that sees a change starts over.
 * So two decisions about one fault never both take effect, however late either arrives. Only a fenced node is ever
 * downed.
 *
 * <p>Time is counted in ticks and in answers from the database, so a pause of this node or of the database does not
 * count against the others. {@link DowningActor} supplies the ticks and carries out the {@link Effects}.
 */
final class Downing {
    static final long TICK_MS = 100;

    /** How long the same nodes must be lost before a decision. */
    private static final int STABLE_TICKS = 8;

    /** How long the answer to a ping stays valid. */
    private static final int VALID_TICKS = 10;

    /** How long all other nodes must have been answering. The links of a partition do not all heal at once. */
    private static final int ANSWERING_TICKS = 6;

    /** An extra wait for a node that has lost several others, so that they remove it before it removes them. */
    private static final int SEVERAL_LOST_TICKS = 4;

    /** How many of this node's writes, a tick or more apart, must succeed before an unanswered probe means death. */
    private static final int PROBE_WRITES = 20;

    /** A minority that gets no answer from the database for this long is cut off from everything. */
    private static final int ISOLATED_TICKS = 100;

    /** Each request to the store is followed by one call of {@link #onFencingTable} or {@link #onStoreFailure}. */
    interface Effects {
        void ping(long node, long tick);

        /** See {@link FencingTable#fenceIfUnlocked}. It is answered by {@link #onLockChecked} instead, also if it fails. */
        void fenceIfUnlocked(long node);

        /** A request to the store: see {@link FencingTable#probe}. */
        void probe(Set<Long> probed);

        /** A request to the store: see {@link FencingTable#fenceIfUnchanged}. */
        void fence(List<FencingTable.Entry> expected, Set<Long> nodes);

        /** Tells Pekko that a fenced node is gone. */
        void down(long node);

        /** Stops this node, a minority that reaches neither the others nor the store. */
        void haltIsolated();
    }

    /** What this node has learned since the set of members, or of lost members, last changed. */
    private static final class Evidence {
        final Set<Long> members;
        final Set<Long> lost;
        final long sinceTick;

        /** The lost nodes that have answered the liveness probe. */
        final Set<Long> alive = new HashSet<>();

        /** How many requests the store has answered. The first one sends the probe. */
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

    private final Set<Long> fenced = new HashSet<>();

    /** The nodes whose liveness locks are being checked. */
    private final Set<Long> checking = new HashSet<>();

    private List<FencingTable.Entry> fencingTable = List.of();
    private Set<Long> suspects = Set.of();
    private Evidence evidence = new Evidence(Set.of(), Set.of(), 0);

    /** The evidence at the time of the latest request to the store. */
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
        fenced.retainAll(others);
        downFencedNodes();

        Set<Long> members =
                others.stream().filter(node -> !fenced.contains(node)).collect(toSet());
        Set<Long> lost = members.stream()
                .filter(node -> suspects.contains(node) && !hasAnsweredSince(node, tick - VALID_TICKS))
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
        long freshTick = Math.max(evidence.sinceTick, tick - VALID_TICKS);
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

    void onPortRefused(long node) {
        if (evidence.members.contains(node) && !fenced.contains(node) && checking.add(node)) {
            effects.fenceIfUnlocked(node);
        }
    }

    void onLockChecked(long node, boolean isFenced) {
        checking.remove(node);
        if (isFenced && evidence.members.contains(node) && fenced.add(node)) {
            effects.down(node);
        }
    }

    void onFencingTable(List<FencingTable.Entry> entries) {
        awaitsStore = false;
        Set<Long> listed = entries.stream().map(FencingTable.Entry::uid).collect(toSet());
        if (!listed.contains(self)) {
            // FencingAgent is about to stop this node. Until then it cannot fence any other.
            return;
        }
        fencingTable = entries;
        // A node registers before it joins, so a member that is missing from the table has been fenced.
        requestedFor.members.stream().filter(node -> !listed.contains(node)).forEach(fenced::add);
        downFencedNodes();

        requestedFor.writes++;
        evidence.lastWriteTick = tick;
        for (FencingTable.Entry entry : entries) {
            if (requestedFor.lost.contains(entry.uid()) && !entry.probePending()) {
                requestedFor.alive.add(entry.uid());
            }
        }
    }

    void onStoreFailure() {
        awaitsStore = false;
    }

    /**
     * A node that uses another store is not in the table either. It stays, so that it can be told why it cannot join.
     */
    private void downFencedNodes() {
        fenced.stream().filter(suspects::contains).forEach(effects::down);
    }

    private void askStore() {
        Set<Long> nodesToFence = isConclusive() ? nodesToFence() : Set.of();
        // The larger side needs no answer to a probe, so it polls rarely. In a large cluster it would crowd the lock.
        // It does poll just before it decides, since the probes and their answers have changed the table.
        awaitsStore = !nodesToFence.isEmpty()
                || evidence.writes == 0
                || ownSideSize() < countMembers(evidence.lost)
                || tick - evidence.sinceTick == STABLE_TICKS - 1
                || tick - evidence.lastWriteTick > VALID_TICKS;
        requestedFor = evidence;
        if (!nodesToFence.isEmpty()) {
            effects.fence(fencingTable, nodesToFence);
        } else if (awaitsStore) {
            effects.probe(evidence.writes == 0 ? evidence.lost : Set.of());
        }
    }

    private boolean isConclusive() {
        return evidence.writes > 0
                && tick - evidence.sinceTick >= STABLE_TICKS + (evidence.lost.size() > 1 ? SEVERAL_LOST_TICKS : 0)
                && tick - evidence.lastUnclearTick >= ANSWERING_TICKS;
    }

    /** Empty while the lost nodes still have time to answer the probe. */
    private Set<Long> nodesToFence() {
        if (ownSideSize() >= countMembers(evidence.lost)) {
            return evidence.lost;
        }
        if (ownSideSize() <= countMembers(evidence.alive)) {
            return Set.of(self);
        }
        return evidence.writes > PROBE_WRITES ? evidence.lost : Set.of();
    }

    private long ownSideSize() {
        return 1 + countMembers(evidence.members) - countMembers(evidence.lost);
    }

    /** Nodes that are still joining do not count. */
    private long countMembers(Set<Long> nodes) {
        return fencingTable.stream()
                .filter(entry -> entry.member() && nodes.contains(entry.uid()))
                .count();
    }

    private boolean hasAnsweredSince(long node, long sinceTick) {
        return answered.getOrDefault(node, Long.MIN_VALUE) >= sinceTick;
    }
}
