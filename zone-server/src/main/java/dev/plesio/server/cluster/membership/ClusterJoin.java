package dev.plesio.server.cluster.membership;

import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.JoinSeedNodes;

/** A node's way into the cluster. A store has one cluster: no node starts another while a member on its roster lives. */
public final class ClusterJoin {
    /** On top of the pause that a member is allowed: many of its checks of the roster. */
    private static final long ANSWER_MS = 2_000;

    /** A member that has answered may be about to leave. The roll is called again if it lets nobody in for this long. */
    private static final long KNOCK_MS = 5_000;

    /** Longer than the members take to strike out a node that they cannot reach. */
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
        Address self = cluster.selfMember().address();
        return new JoinException("the cluster evicted this node while it was joining. A member could not reach it at "
                + self.getHost().orElseThrow() + ":" + self.getPort().orElseThrow()
                + " (cluster.host and cluster.port), or it was silent for longer than cluster.allowed-pause,"
                + " or another node has started with that address");
    }

    /** Returns once Pekko has been told whom to join, or has stopped, or at the deadline. */
    public void begin(long deadlineMs) throws StoreException, InterruptedException {
        Address self = cluster.selfMember().address();
        List<Address> seeds =
                settings.join().stream().map(seed -> addressOf(seed.toString())).toList();
        if (!seeds.isEmpty() && !seeds.get(0).equals(self)) {
            fencingTable.callRoll();
            join(Stream.concat(seeds.stream(), fencingTable.members().stream().map(this::addressOf))
                    .distinct()
                    .toList());
            return;
        }
        while (!isKnown() && !cluster.isTerminated() && clockMs.getAsLong() < deadlineMs) {
            FencingTable.Members members = callRoll();
            founder = members.founded();
            if (founder) {
                // Other seeds that answer have another store, for which they will refuse this node.
                join(seeds.isEmpty() ? List.of(self) : seeds);
                return;
            }
            join(members.living().stream().map(this::addressOf).toList());
            for (long endMs = clockMs.getAsLong() + KNOCK_MS; !isKnown() && clockMs.getAsLong() < endMs; ) {
                Thread.sleep(POLL_MS);
            }
        }
    }

    /** Whether the nodes that let this one in have all been unreachable for long. To be asked often. */
    public boolean hasLostContact() {
        ClusterEvent.CurrentClusterState state = cluster.state();
        int unreachable = state.unreachable().size();
        if (unreachable == 0 || unreachable < state.members().size() - 1) {
            lastContactMs = clockMs.getAsLong();
        }
        return clockMs.getAsLong() - lastContactMs > LOST_CONTACT_MS;
    }

    /**
     * For a node that is up, before it takes any shard. A copy of the store has the same secret, and lists the same
     * nodes. What shows that there is one store is that the cluster answers this node's roll call in it.
     */
    public void finish() throws StoreException, JoinException, InterruptedException {
        long endMs = clockMs.getAsLong() + settings.allowedPauseMs() + ANSWER_MS;
        while (true) {
            boolean timeIsUp = clockMs.getAsLong() >= endMs;
            List<Member> others = reachableOthers();
            Optional<Member> oldest = others.stream()
                    .filter(member -> member.isOlderThan(cluster.selfMember()))
                    .min(Member.ageOrdering());
            // Not just any: a younger node may be on the same copy.
            List<Long> witnesses = oldest.map(List::of).orElse(others).stream()
                    .map(member -> member.uniqueAddress().longUid())
                    .toList();
            if ((founder && oldest.isEmpty()) || fencingTable.joinBeside(witnesses)) {
                return;
            }
            if (!fencingTable.check()) {
                throw evicted(cluster);
            }
            if (timeIsUp) {
                throw new JoinException("cannot join: no node of the cluster answers through this node's store. That"
                        + " is a copy of the cluster's store, such as a restored backup, or those nodes are no longer on"
                        + " its roster. To run on a restored store, stop every node first");
            }
            Thread.sleep(POLL_MS);
        }
    }

    private List<Member> reachableOthers() {
        ClusterEvent.CurrentClusterState state = cluster.state();
        return StreamSupport.stream(state.getMembers().spliterator(), false)
                .filter(member -> !member.equals(cluster.selfMember())
                        && !state.unreachable().contains(member))
                .toList();
    }

    private FencingTable.Members callRoll() throws StoreException, InterruptedException {
        fencingTable.callRoll();
        long endMs = clockMs.getAsLong() + settings.allowedPauseMs() + ANSWER_MS;
        while (true) {
            boolean timeIsUp = clockMs.getAsLong() >= endMs;
            FencingTable.Members members = fencingTable.found(timeIsUp);
            if (timeIsUp || members.founded() || !members.living().isEmpty()) {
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
