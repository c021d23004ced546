package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;

/**
 * The steps by which this node joins the cluster, or starts a new one. A store has only one cluster, so a node starts a
 * new one only if no member in the {@link FencingTable} answers a liveness probe. Each step blocks.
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

    private static final long POLL_MS = 10;

    /** For a poll that asks the store or other nodes. */
    private static final long SLOW_POLL_MS = 100;

    public interface Condition {
        boolean holds() throws StoreException;
    }

    private final NetworkSettings settings;
    private final Cluster cluster;
    private final Members members;
    private final FencingTable fencingTable;
    private final LongSupplier clockMs;
    private final long deadlineMs;
    private boolean founder;
    private long lastContactMs;

    public ClusterJoin(
            NetworkSettings settings,
            Cluster cluster,
            Members members,
            FencingTable fencingTable,
            LongSupplier clockMs) {
        this.settings = settings;
        this.cluster = cluster;
        this.members = members;
        this.fencingTable = fencingTable;
        this.clockMs = clockMs;
        this.deadlineMs = clockMs.getAsLong() + settings.joinTimeoutMs();
    }

    public static JoinException evicted(Member self) {
        return new JoinException("the cluster evicted this node while it was joining. A member could not reach it at "
                + Members.hostAndPort(self)
                + " (cluster.host and cluster.port), or it was silent for longer than cluster.allowed-pause,"
                + " or another node has started with that address");
    }

    /** Returns once this node is up, and is known to be compatible with the others. */
    public void begin(ClusterFingerprint fingerprint, NodeLinks links) throws StoreException, InterruptedException {
        findCluster();
        await(members::isUp);
        await(new JoinCheck(fingerprint, members, links)::hasPassed, SLOW_POLL_MS);
    }

    /**
     * Marks this node as a member in the fencing table. Call it before the node takes any shard.
     *
     * <p>This also proves that the node shares its store with the cluster. A restored copy has the same secret and
     * lists the same nodes, but no member answers a probe in it.
     */
    public void finish() throws StoreException, InterruptedException {
        if (!poll(this::tryToFinish, SLOW_POLL_MS, probeDeadlineMs())) {
            throw new JoinException("cannot join: no node of the cluster answers through this node's store. That"
                    + " is a copy of the cluster's store, such as a restored backup, or those nodes are no longer in"
                    + " its fencing table. To run on a restored store, stop every node first");
        }
    }

    /** Waits for a further step of the join, while that can still succeed. */
    public void await(Condition done) throws StoreException, InterruptedException {
        await(done, POLL_MS);
    }

    private void await(Condition done, long pollMs) throws StoreException, InterruptedException {
        lastContactMs = clockMs.getAsLong();
        if (!poll(() -> done.holds() || failIfHopeless(), pollMs, deadlineMs)) {
            throw new JoinException("could not join " + settings.join() + " within cluster.join-timeout."
                    + " Is a node running there, with exactly that cluster.host and cluster.port?"
                    + " If one node has cluster.tls, all must, with certificates from the same cluster.tls.ca");
        }
    }

    private boolean failIfHopeless() {
        if (members.others().isEmpty() || members.allButSelf().anyMatch(members::isReachable)) {
            lastContactMs = clockMs.getAsLong();
        } else if (clockMs.getAsLong() - lastContactMs > LOST_CONTACT_MS) {
            throw new JoinException("lost contact with every node of the cluster while joining it");
        }
        if (cluster.system().whenTerminated().isCompleted()) {
            throw new JoinException("the node stopped before it had joined");
        }
        return false;
    }

    /** Returns once Pekko has been told whom to join, or has stopped, or at the deadline. */
    private void findCluster() throws StoreException, InterruptedException {
        List<String> seeds = settings.join().stream().map(Object::toString).toList();
        String self = Members.hostAndPort(members.self());
        if (!seeds.isEmpty() && !seeds.get(0).equals(self)) {
            fencingTable.probeMembers();
            join(Stream.concat(seeds.stream(), fencingTable.members().stream()).distinct());
            return;
        }
        while (!members.isMember() && !cluster.isTerminated() && clockMs.getAsLong() < deadlineMs) {
            FencingTable.OtherMembers others = probeMembers();
            founder = others.founded();
            if (founder) {
                // Any other seed node that answers uses another store, and will refuse this node for that reason.
                join(seeds.isEmpty() ? Stream.of(self) : seeds.stream());
                return;
            }
            join(others.alive().stream());
            poll(members::isMember, POLL_MS, clockMs.getAsLong() + JOIN_ATTEMPT_MS);
        }
    }

    private FencingTable.OtherMembers probeMembers() throws StoreException, InterruptedException {
        fencingTable.probeMembers();
        long endMs = probeDeadlineMs();
        while (true) {
            boolean timeIsUp = clockMs.getAsLong() >= endMs;
            FencingTable.OtherMembers others = fencingTable.foundCluster(timeIsUp);
            if (timeIsUp || others.founded() || !others.alive().isEmpty()) {
                return others;
            }
            Thread.sleep(SLOW_POLL_MS);
        }
    }

    private boolean tryToFinish() throws StoreException {
        List<Member> others = members.allButSelf().filter(members::isReachable).toList();
        Optional<Member> oldest = others.stream()
                .filter(member -> member.isOlderThan(members.self()))
                .min(Member.ageOrdering());
        // Prefer the oldest member: a younger one may be using the same copy.
        List<Long> peers =
                oldest.map(List::of).orElse(others).stream().map(Members::uid).toList();
        if ((founder && oldest.isEmpty()) || fencingTable.joinIfPeerAnswered(peers)) {
            return true;
        }
        if (!fencingTable.check()) {
            throw evicted(members.self());
        }
        return false;
    }

    /** Gives up only after a check that began at the end or later, so a pause of this node cannot make it fail. */
    private boolean poll(Condition done, long intervalMs, long endMs) throws StoreException, InterruptedException {
        while (clockMs.getAsLong() < endMs) {
            if (done.holds()) {
                return true;
            }
            Thread.sleep(intervalMs);
        }
        return done.holds();
    }

    private long probeDeadlineMs() {
        return clockMs.getAsLong() + settings.allowedPauseMs() + ANSWER_MS;
    }

    private void join(Stream<String> hostsAndPorts) {
        cluster.joinSeedNodes(hostsAndPorts.map(this::addressOf).toList());
    }

    private Address addressOf(String hostAndPort) {
        int colon = hostAndPort.lastIndexOf(':');
        Address self = cluster.selfAddress();
        return new Address(
                self.protocol(),
                self.system(),
                hostAndPort.substring(0, colon),
                Integer.parseInt(hostAndPort.substring(colon + 1)));
    }
}
