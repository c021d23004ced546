package dev.plesio.server.cluster.transport;

import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.typed.Cluster;

/** The system actors that have one name, one on each node of the cluster, by their nodes' UIDs. Thread-safe. */
public final class NodeActorRefs<M> {
    /** This node's UID. */
    public final long self;

    private final ActorSystem<?> system;
    private final String name;
    private final Map<Long, ActorRef<M>> byNode = new ConcurrentHashMap<>();

    public NodeActorRefs(ActorSystem<?> system, String name) {
        this.self = Members.uid(Cluster.get(system).selfMember());
        this.system = system;
        this.name = name;
    }

    /** Starts this node's actor, which hands one message at a time to the receiver. */
    public void listen(Consumer<M> receiver) {
        system.systemActorOf(receiving(receiver), name, Props.empty());
    }

    /** As {@link #listen(Consumer)}, and the receiver also gets {@code tick} at once and after each interval. */
    public void listen(Consumer<M> receiver, M tick, Duration interval) {
        Behavior<M> ticking = Behaviors.withTimers(timers -> {
            timers.startTimerWithFixedDelay(tick, tick, Duration.ZERO, interval);
            return receiving(receiver);
        });
        system.systemActorOf(ticking, name, Props.empty());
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
            members.add(Members.uid(member));
            byNode.computeIfAbsent(
                    Members.uid(member),
                    unused -> ActorRefResolver.get(system).resolveActorRef(member.address() + "/system/" + name));
        }
        byNode.keySet().retainAll(members);
        return members;
    }

    private Behavior<M> receiving(Consumer<M> receiver) {
        return Behaviors.receiveMessage(message -> {
            receiver.accept(message);
            return Behaviors.same();
        });
    }
}
