package dev.plesio.server.cluster.transport;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.typed.Cluster;

/** Finds the system actor with a given name on any node of the cluster, by the node's UID. Thread-safe. */
public final class NodeActorRefs<M> {
    private final ActorSystem<?> system;
    private final String name;
    private final Map<Long, ActorRef<M>> byNode = new ConcurrentHashMap<>();

    public NodeActorRefs(ActorSystem<?> system, String name) {
        this.system = system;
        this.name = name;
    }

    /** Drops the message if no such node is a member. */
    public void tell(long node, M message) {
        ActorRef<M> peer = byNode.get(node);
        if (peer == null) {
            members();
            peer = byNode.get(node);
        }
        if (peer != null) {
            peer.tell(message);
        }
    }

    /** The UIDs of the cluster's members now. */
    public Set<Long> members() {
        Set<Long> members = new HashSet<>();
        for (Member member : Cluster.get(system).state().getMembers()) {
            members.add(member.uniqueAddress().longUid());
            byNode.computeIfAbsent(
                    member.uniqueAddress().longUid(),
                    unused -> ActorRefResolver.get(system).resolveActorRef(member.address() + "/system/" + name));
        }
        byNode.keySet().retainAll(members);
        return members;
    }
}
