package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.Members;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.JoinSeedNodes;

/**
 * Joins this node to the cluster, or starts a new cluster. A store has only one cluster, so a node starts a new one
 * only if no member in the {@link FencingTable} answers a liveness probe.
 */
public final class ClusterJoin {
    /** How long a member has to answer a probe, beyond {@code cluster.allowed-pause}. It polls many times in that. */
    private static final long ANSWER_MS = 2_000;

    /**
     * A member that has answered may be about to leave. If none admits this node for this long, they are probed again.
     */
    private static final long JOIN_ATTEMPT_MS = 5_000;

    /** Longer than the members take to fence a node that they cannot reach. */
    private static final long LOST_CONTACT_MS = 5_000;

    private static final long POLL_MS = 100;

    private final NetworkSettings settings;
    private final Cluster cluster;
    private final FencingTable fencingTable;
    private final LongSupplier clockMs;
    private boolean founder;
    private long lastContactMs;

    public ClusterJoin(NetworkSettings settings, Cluster cluster, FencingTable fencingTable, LongSupplier clockMs) {
        this.settings = settings;
        this.cluster = cluster;
        this.fencingTable = fencingTable;
        this.clockMs = clockMs;
        this.lastContactMs = clockMs.getAsLong();
    }

    public static JoinException evicted(Cluster cluster) {
        return new JoinException("the cluster evicted this node while it was joining. A member could not reach it at "
                + Members.hostAndPort(cluster.selfMember())
                + " (cluster.host and cluster.port), or it was silent for longer than cluster.allowed-pause,"
                + " or another node has started with that address");
    }

    /** Returns once Pekko has been told whom to join, or has stopped, or at the deadline. */
    public void begin(long deadlineMs) throws StoreException, InterruptedException {
        Address self = cluster.selfMember().address();
        List<Address> seeds =
                settings.join().stream().map(seed -> addressOf(seed.toString())).toList();
        if (!seeds.isEmpty() && !seeds.get(0).equals(self)) {
            fencingTable.probeMembers();
            join(Stream.concat(seeds.stream(), fencingTable.members().stream().map(this::addressOf))
                    .distinct()
                    .toList());
            return;
        }
        while (!isKnown() && !cluster.isTerminated() && clockMs.getAsLong() < deadlineMs) {
            FencingTable.OtherMembers members = probeMembers();
            founder = members.founded();
            if (founder) {
                // Any other seed node that answers uses another store, and will refuse this node for that reason.
                join(seeds.isEmpty() ? List.of(self) : seeds);
                return;
            }
            join(members.alive().stream().map(this::addressOf).toList());
            for (long endMs = clockMs.getAsLong() + JOIN_ATTEMPT_MS; !isKnown() && clockMs.getAsLong() < endMs; ) {
                Thread.sleep(POLL_MS);
            }
        }
    }

    /** Whether all other members have been unreachable for {@link #LOST_CONTACT_MS}. Poll this while joining. */
    public boolean hasLostContact() {
        ClusterEvent.CurrentClusterState state = cluster.state();
        int unreachable = state.unreachable().size();
        if (unreachable == 0 || unreachable < state.members().size() - 1) {
            lastContactMs = clockMs.getAsLong();
        }
        return clockMs.getAsLong() - lastContactMs > LOST_CONTACT_MS;
    }

    /**
     * Marks this node as a member in the fencing table. Call it once the node is up, before it takes any shard.
     *
     * <p>This also proves that the node shares its store with the cluster. A restored copy has the same secret and
     * lists the same nodes, but no member answers a probe in it.
     */
    public void finish() throws StoreException, JoinException, InterruptedException {
        long endMs = clockMs.getAsLong() + settings.allowedPauseMs() + ANSWER_MS;
        while (true) {
            boolean timeIsUp = clockMs.getAsLong() >= endMs;
            List<Member> others = reachableOthers();
            Optional<Member> oldest = others.stream()
                    .filter(member -> member.isOlderThan(cluster.selfMember()))
                    .min(Member.ageOrdering());
            // Prefer the oldest member: a younger one may be using the same copy.
            List<Long> peers = oldest.map(List::of).orElse(others).stream()
                    .map(Members::uid)
                    .toList();
            if ((founder && oldest.isEmpty()) || fencingTable.joinIfPeerAnswered(peers)) {
                return;
            }
            if (!fencingTable.check()) {
                throw evicted(cluster);
            }
            if (timeIsUp) {
                throw new JoinException("cannot join: no node of the cluster answers through this node's store. That"
                        + " is a copy of the cluster's store, such as a restored backup, or those nodes are no longer in"
                        + " its fencing table. To run on a restored store, stop every node first");
            }
            Thread.sleep(POLL_MS);
        }
    }

    private List<Member> reachableOthers() {
        ClusterEvent.CurrentClusterState state = cluster.state();
        return Members.of(state)
                .filter(member -> !member.equals(cluster.selfMember())
                        && !state.unreachable().contains(member))
                .toList();
    }

    private FencingTable.OtherMembers probeMembers() throws StoreException, InterruptedException {
        fencingTable.probeMembers();
        long endMs = clockMs.getAsLong() + settings.allowedPauseMs() + ANSWER_MS;
        while (true) {
            boolean timeIsUp = clockMs.getAsLong() >= endMs;
            FencingTable.OtherMembers members = fencingTable.foundCluster(timeIsUp);
            if (timeIsUp || members.founded() || !members.alive().isEmpty()) {
                return members;
            }
            Thread.sleep(POLL_MS);
        }
    }

    private boolean isKnown() {
        return !cluster.selfMember().status().equals(MemberStatus.removed());
    }

    private void join(List<Address> seeds) {
        cluster.manager().tell(new JoinSeedNodes(seeds));
    }

    private Address addressOf(String hostAndPort) {
        int colon = hostAndPort.lastIndexOf(':');
        Address self = cluster.selfMember().address();
        return new Address(
                self.protocol(),
                self.system(),
                hostAndPort.substring(0, colon),
                Integer.parseInt(hostAndPort.substring(colon + 1)));
    }
}
