package dev.plesio.server.cluster.transport;

import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;

/** Reads Pekko's cluster members. Plesio knows a node by its UID, and shows it to operators as {@code host:port}. */
public final class Members {
    private Members() {}

    public static Stream<Member> of(ClusterEvent.CurrentClusterState state) {
        return StreamSupport.stream(state.getMembers().spliterator(), false);
    }

    public static long uid(Member member) {
        return member.uniqueAddress().longUid();
    }

    public static String hostAndPort(Member member) {
        return member.address().getHost().orElseThrow() + ":"
                + member.address().getPort().orElseThrow();
    }

    public static boolean isUp(Member member) {
        return member.status().equals(MemberStatus.up());
    }
}
