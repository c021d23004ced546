package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.Members;
import java.util.function.LongConsumer;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Subscribe;

/**
 * Starts recovery when another node is removed without having left in order: after a crash, a long pause or a
 * partition. {@code ClusterNode} connects it to {@code ShardedWorld.recoverFrom}.
 */
public final class NodeDownListener {
    public static final String NAME = "node-down-listener";

    private NodeDownListener() {}

    public static Behavior<ClusterEvent.MemberRemoved> create(LongConsumer whenLost) {
        return Behaviors.setup(context -> {
            Cluster cluster = Cluster.get(context.getSystem());
            cluster.subscriptions().tell(Subscribe.create(context.getSelf(), ClusterEvent.MemberRemoved.class));
            return Behaviors.receiveMessage(removed -> {
                if (removed.previousStatus().equals(MemberStatus.down()) && !cluster.isTerminated()) {
                    whenLost.accept(Members.uid(removed.member()));
                }
                return Behaviors.same();
            });
        });
    }
}
