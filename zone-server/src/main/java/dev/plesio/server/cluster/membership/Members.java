package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.CallbackActor;
import dev.plesio.server.cluster.transport.NodeMessage.Announcement;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.ClusterEvent.MemberRemoved;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;

/**
 * This node's view of the cluster's members. Plesio knows a node by its UID, and shows it to operators as
 * {@code host:port}. Pekko says that a node leaves only after its shards have migrated, so each node announces that
 * earlier itself. Thread-safe.
 */
public final class Members {
    private static final Set<MemberStatus> STAYING =
            Set.of(MemberStatus.joining(), MemberStatus.weaklyUp(), MemberStatus.up());
    private static final Set<MemberStatus> GONE =
            Set.of(MemberStatus.exiting(), MemberStatus.down(), MemberStatus.removed());

    /** How long after a node's removal its clients and players may still be arriving on the other nodes. */
    private static final long RECOVERY_NS = TimeUnit.SECONDS.toNanos(10);

    private final Cluster cluster;

    /** The latest of each member, including this node. */
    private final Map<Long, Announcement> announcements = new ConcurrentHashMap<>();

    private volatile long recoveredNs = System.nanoTime();

    public Members(Cluster cluster) {
        this.cluster = cluster;
        onRemoved(removed -> recoveredNs = System.nanoTime() + RECOVERY_NS);
    }

    public static long uid(Member member) {
        return member.uniqueAddress().longUid();
    }

    public static String hostAndPort(Member member) {
        return member.address().getHost().orElseThrow() + ":"
                + member.address().getPort().orElseThrow();
    }

    private static boolean hasJoined(Member member) {
        return isUp(member) || member.status().equals(MemberStatus.leaving());
    }

    private static boolean isUp(Member member) {
        return member.status().equals(MemberStatus.up());
    }

    /** Whether Pekko has not heard that the member leaves. */
    public static boolean stays(Member member) {
        return STAYING.contains(member.status());
    }

    /** Whether Pekko has removed the member, or is about to. */
    public static boolean isGone(Member member) {
        return GONE.contains(member.status());
    }

    public Member self() {
        return cluster.selfMember();
    }

    /** An id that differs from every other node's, and from those of this node's earlier runs. */
    public long selfUid() {
        return cluster.selfUniqueAddress().longUid();
    }

    public boolean isUp() {
        return isUp(self());
    }

    /** False until this node has been admitted, and once it has been removed. */
    public boolean isMember() {
        return find(selfUid()).isPresent();
    }

    public Stream<Member> all() {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false);
    }

    public Stream<Member> allButSelf() {
        return all().filter(member -> uid(member) != selfUid());
    }

    /** The members that are not gone. Empty until this node has joined. */
    public List<Member> present() {
        return all().filter(member -> !isGone(member)).toList();
    }

    /** The addresses of the nodes that are up. */
    public List<String> addresses() {
        return all().filter(member -> isUp(member)).map(Members::hostAndPort).toList();
    }

    public long countUnreachable() {
        return present().stream().filter(member -> !isReachable(member)).count();
    }

    /** Whether a node is exiting or down, or was removed so recently that its players may not have been found yet. */
    public boolean isLosingANode() {
        return System.nanoTime() - recoveredNs < 0 || all().anyMatch(Members::isGone);
    }

    public Optional<Member> find(long node) {
        return all().filter(member -> uid(member) == node).findAny();
    }

    /** The UIDs of the other members. */
    public List<Long> others() {
        return allButSelf().map(Members::uid).toList();
    }

    /** The UIDs of the other members that have finished joining, and are not gone. */
    public List<Long> joinedOthers() {
        return allButSelf().filter(Members::hasJoined).map(Members::uid).toList();
    }

    /** Those of them that are not leaving. */
    public List<Long> joinedOthersThatStay() {
        return stayingOthers().filter(Members::hasJoined).map(Members::uid).toList();
    }

    /** The UIDs of the nodes that are up and have joined before this one, the oldest first. */
    public List<Long> older() {
        return all().filter(member -> isUp(member) && member.isOlderThan(self()))
                .sorted(Member.ageOrdering())
                .map(Members::uid)
                .toList();
    }

    public boolean isReachable(Member member) {
        return !cluster.state().unreachable().contains(member);
    }

    /** Whether another node is not leaving. */
    public boolean othersStay() {
        return stayingOthers().findAny().isPresent();
    }

    /** The public URLs of the other nodes that are reachable and not leaving. */
    public List<URI> playUrls() {
        return stayingOthers()
                .filter(this::isReachable)
                .flatMap(member -> Stream.ofNullable(announcements.get(uid(member))))
                .map(Announcement::playUrl)
                .filter(url -> !url.isEmpty())
                .map(URI::create)
                .distinct()
                .toList();
    }

    /** Whether that node has announced that it is about to leave. An address without a host is this node's. */
    public boolean isLeaving(Address node) {
        return node.hasLocalScope()
                ? isLeaving(self())
                : all().anyMatch(member -> member.address().equals(node) && isLeaving(member));
    }

    /** Whether every node is up, reachable and not leaving. */
    public boolean isStable() {
        return all().allMatch(member -> isUp(member) && isReachable(member) && !isLeaving(member));
    }

    public void learn(Announcement announcement) {
        announcements.put(announcement.node(), announcement);
        announcements.keySet().retainAll(all().map(Members::uid).toList());
    }

    /** The listener runs on one of the actors' threads. */
    public void onRemoved(Consumer<MemberRemoved> listener) {
        ActorRef actor = cluster.system().actorOf(CallbackActor.props(event -> listener.accept((MemberRemoved) event)));
        cluster.subscribe(actor, ClusterEvent.initialStateAsEvents(), MemberRemoved.class);
    }

    private Stream<Member> stayingOthers() {
        return allButSelf().filter(member -> stays(member) && !isLeaving(member));
    }

    private boolean isLeaving(Member member) {
        Announcement announcement = announcements.get(uid(member));
        return announcement != null && announcement.leaving();
    }
}
