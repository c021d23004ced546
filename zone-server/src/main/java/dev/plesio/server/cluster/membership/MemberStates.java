package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.NodeInbox;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;

/**
 * Which other nodes stay. Pekko announces a leaving only after the node's shards have moved, so each node says so
 * itself first. Safe for any thread.
 */
public final class MemberStates {
    private static final Set<MemberStatus> STAYING =
            Set.of(MemberStatus.joining(), MemberStatus.weaklyUp(), MemberStatus.up());

    private final Cluster cluster;
    private final Map<Long, NodeInbox.Claims> latest = new ConcurrentHashMap<>();

    private volatile boolean leaving;

    public MemberStates(Cluster cluster) {
        this.cluster = cluster;
    }

    public static boolean stays(Member member) {
        return STAYING.contains(member.status());
    }

    /** This node is about to leave. */
    public void giveNotice() {
        leaving = true;
    }

    public boolean hasGivenNotice() {
        return leaving;
    }

    /** An address without a host is this node's. */
    public boolean hasGivenNotice(Address node) {
        return node.hasLocalScope()
                ? leaving
                : members().anyMatch(member -> member.address().equals(node) && isLeaving(member));
    }

    public void learn(NodeInbox.Claims claims) {
        latest.put(claims.node(), claims);
        latest.keySet().retainAll(members().map(MemberStates::uidOf).toList());
    }

    /** Their UIDs. */
    public List<Long> staying() {
        return members()
                .filter(member -> stays(member) && !member.equals(cluster.selfMember()) && !isLeaving(member))
                .map(MemberStates::uidOf)
                .toList();
    }

    /** Of those that stay and can be reached. */
    public List<URI> playUrls() {
        List<Long> lost = cluster.state().getUnreachable().stream()
                .map(MemberStates::uidOf)
                .toList();
        return staying().stream()
                .filter(node -> !lost.contains(node))
                .flatMap(node -> Stream.ofNullable(latest.get(node)))
                .map(NodeInbox.Claims::playUrl)
                .filter(url -> !url.isEmpty())
                .map(URI::create)
                .distinct()
                .toList();
    }

    /** A shard that moves is out of reach until each node has let go of it. */
    public boolean allAnswer() {
        return cluster.state().getUnreachable().isEmpty();
    }

    /** Whether every node is up, answers and stays. */
    public boolean areCalm() {
        return !leaving
                && allAnswer()
                && members().allMatch(member -> member.status().equals(MemberStatus.up()) && !isLeaving(member));
    }

    private boolean isLeaving(Member member) {
        NodeInbox.Claims claims = latest.get(uidOf(member));
        return claims != null && claims.leaving();
    }

    private Stream<Member> members() {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false);
    }

    private static long uidOf(Member member) {
        return member.uniqueAddress().longUid();
    }
}
