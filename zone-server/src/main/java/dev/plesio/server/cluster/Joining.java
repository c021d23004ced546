package dev.plesio.server.cluster;

import dev.plesio.server.settings.NetworkSettings;
import dev.plesio.server.sql.Roster;
import dev.plesio.server.sql.StoreException;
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
final class Joining {
    /** On top of the pause that a member is allowed: many of its checks of the roster. */
    private static final long ANSWER_MS = 2_000;

    /** A member that has answered may be about to leave. The roll is called again if it lets nobody in for this long. */
    private static final long KNOCK_MS = 5_000;

    /** Longer than the members take to strike out a node that they cannot reach. */
    private static final long LOST_CONTACT_MS = 5_000;

    private static final long POLL_MS = 100;

    private final NetworkSettings settings;
    private final Cluster cluster;
    private final Roster roster;
    private final LongSupplier clockMs;
    private boolean founder;
    private long lastContactMs;

    Joining(NetworkSettings settings, Cluster cluster, Roster roster, LongSupplier clockMs) {
        this.settings = settings;
        this.cluster = cluster;
        this.roster = roster;
        this.clockMs = clockMs;
        this.lastContactMs = clockMs.getAsLong();
    }

    static JoinException evicted(Cluster cluster) {
        Address self = cluster.selfMember().address();
        return new JoinException("the cluster evicted this node while it was joining. A member could not reach it at "
                + self.getHost().orElseThrow() + ":" + self.getPort().orElseThrow()
                + " (cluster.host and cluster.port), or it was silent for longer than cluster.allowed-pause,"
                + " or another node has started with that address");
    }

    /** Returns once Pekko has been told whom to join, or has stopped, or at the deadline. */
    void begin(long deadlineMs) throws StoreException, InterruptedException {
        Address self = cluster.selfMember().address();
        List<Address> seeds =
                settings.join().stream().map(seed -> addressOf(seed.toString())).toList();
        if (!seeds.isEmpty() && !seeds.get(0).equals(self)) {
            roster.callRoll();
            join(Stream.concat(seeds.stream(), roster.members().stream().map(this::addressOf))
                    .distinct()
                    .toList());
            return;
        }
        while (!isKnown() && !cluster.isTerminated() && clockMs.getAsLong() < deadlineMs) {
            Roster.Roll roll = callRoll();
            founder = roll.founded();
            if (founder) {
                // Other seeds that answer have another store, for which they will refuse this node.
                join(seeds.isEmpty() ? List.of(self) : seeds);
                return;
            }
            join(roll.living().stream().map(this::addressOf).toList());
            for (long endMs = clockMs.getAsLong() + KNOCK_MS; !isKnown() && clockMs.getAsLong() < endMs; ) {
                Thread.sleep(POLL_MS);
            }
        }
    }

    /** Whether the nodes that let this one in have all been unreachable for long. To be asked often. */
    boolean hasLostContact() {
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
    void finish() throws StoreException, JoinException, InterruptedException {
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
            if ((founder && oldest.isEmpty()) || roster.joinBeside(witnesses)) {
                return;
            }
            if (!roster.check()) {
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

    private Roster.Roll callRoll() throws StoreException, InterruptedException {
        roster.callRoll();
        long endMs = clockMs.getAsLong() + settings.allowedPauseMs() + ANSWER_MS;
        while (true) {
            boolean timeIsUp = clockMs.getAsLong() >= endMs;
            Roster.Roll roll = roster.found(timeIsUp);
            if (timeIsUp || roll.founded() || !roll.living().isEmpty()) {
                return roll;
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
