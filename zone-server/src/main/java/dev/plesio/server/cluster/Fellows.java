package dev.plesio.server.cluster;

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
final class Fellows {
    private static final Set<MemberStatus> STAYING =
            Set.of(MemberStatus.joining(), MemberStatus.weaklyUp(), MemberStatus.up());

    private final Cluster cluster;
    private final Map<Long, Switchboard.Claims> latest = new ConcurrentHashMap<>();

    private volatile boolean leaving;

    Fellows(Cluster cluster) {
        this.cluster = cluster;
    }

    static boolean stays(Member member) {
        return STAYING.contains(member.status());
    }

    /** This node is about to leave. */
    void giveNotice() {
        leaving = true;
    }

    boolean hasGivenNotice() {
        return leaving;
    }

    /** An address without a host is this node's. */
    boolean hasGivenNotice(Address node) {
        return node.hasLocalScope()
                ? leaving
                : members().anyMatch(member -> member.address().equals(node) && isLeaving(member));
    }

    void learn(Switchboard.Claims claims) {
        latest.put(claims.node(), claims);
        latest.keySet().retainAll(members().map(Fellows::uidOf).toList());
    }

    /** Their UIDs. */
    List<Long> staying() {
        return members()
                .filter(member -> stays(member) && !member.equals(cluster.selfMember()) && !isLeaving(member))
                .map(Fellows::uidOf)
                .toList();
    }

    /** Of those that stay and can be reached. */
    List<URI> playUrls() {
        List<Long> lost =
                cluster.state().getUnreachable().stream().map(Fellows::uidOf).toList();
        return staying().stream()
                .filter(node -> !lost.contains(node))
                .flatMap(node -> Stream.ofNullable(latest.get(node)))
                .map(Switchboard.Claims::playUrl)
                .filter(url -> !url.isEmpty())
                .map(URI::create)
                .distinct()
                .toList();
    }

    /** A shard that moves is out of reach until each node has let go of it. */
    boolean allAnswer() {
        return cluster.state().getUnreachable().isEmpty();
    }

    /** Whether every node is up, answers and stays. */
    boolean areCalm() {
        return !leaving
                && allAnswer()
                && members().allMatch(member -> member.status().equals(MemberStatus.up()) && !isLeaving(member));
    }

    private boolean isLeaving(Member member) {
        Switchboard.Claims claims = latest.get(uidOf(member));
        return claims != null && claims.leaving();
    }

    private Stream<Member> members() {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false);
    }

    private static long uidOf(Member member) {
        return member.uniqueAddress().longUid();
    }
}
