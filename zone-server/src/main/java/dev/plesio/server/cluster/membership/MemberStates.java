package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.Members;
import dev.plesio.server.cluster.transport.NodeInbox;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;

/**
 * Tracks which other nodes are staying and which are about to leave. Pekko announces that a node leaves only after its
 * shards have migrated, so each node announces it earlier itself. Thread-safe.
 */
public final class MemberStates {
    private static final Set<MemberStatus> STAYING =
            Set.of(MemberStatus.joining(), MemberStatus.weaklyUp(), MemberStatus.up());

    private final Cluster cluster;
    private final Map<Long, NodeInbox.Announcement> announcements = new ConcurrentHashMap<>();

    private volatile boolean leaving;

    public MemberStates(Cluster cluster) {
        this.cluster = cluster;
    }

    public static boolean stays(Member member) {
        return STAYING.contains(member.status());
    }

    /** The UIDs of the nodes that are up and have joined before this one, the oldest first. */
    public static List<Long> olderNodes(Cluster cluster) {
        return Members.of(cluster.state())
                .filter(member -> Members.isUp(member) && member.isOlderThan(cluster.selfMember()))
                .sorted(Member.ageOrdering())
                .map(Members::uid)
                .toList();
    }

    /** Marks this node as about to leave. */
    public void markLeaving() {
        leaving = true;
    }

    public boolean isLeaving() {
        return leaving;
    }

    /** Whether that node is about to leave. An address without a host is this node's. */
    public boolean isLeaving(Address node) {
        return node.hasLocalScope()
                ? leaving
                : members().anyMatch(member -> member.address().equals(node) && isLeaving(member));
    }

    public void learn(NodeInbox.Announcement announcement) {
        announcements.put(announcement.node(), announcement);
        announcements.keySet().retainAll(members().map(Members::uid).toList());
    }

    /** The UIDs of the other nodes that are not leaving. */
    public List<Long> staying() {
        return members()
                .filter(member -> stays(member) && !member.equals(cluster.selfMember()) && !isLeaving(member))
                .map(Members::uid)
                .toList();
    }

    /** The public URLs of the other nodes that are reachable and not leaving. */
    public List<URI> playUrls() {
        List<Long> unreachable =
                cluster.state().getUnreachable().stream().map(Members::uid).toList();
        return staying().stream()
                .filter(node -> !unreachable.contains(node))
                .flatMap(node -> Stream.ofNullable(announcements.get(node)))
                .map(NodeInbox.Announcement::playUrl)
                .filter(url -> !url.isEmpty())
                .map(URI::create)
                .distinct()
                .toList();
    }

    /** Shards must migrate only while this holds, because every node has to confirm a migration. */
    public boolean allReachable() {
        return cluster.state().getUnreachable().isEmpty();
    }

    /** Whether every node is up, reachable and not leaving. */
    public boolean isStable() {
        return !leaving && allReachable() && members().allMatch(member -> Members.isUp(member) && !isLeaving(member));
    }

    private boolean isLeaving(Member member) {
        NodeInbox.Announcement announcement = announcements.get(Members.uid(member));
        return announcement != null && announcement.leaving();
    }

    private Stream<Member> members() {
        return Members.of(cluster.state());
    }
}
