package dev.plesio.server.cluster.actors;

import dev.plesio.server.cluster.Timers;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.NodeMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.recovery.CheckpointLink;
import dev.plesio.server.core.recovery.CheckpointPacket;
import dev.plesio.server.core.runtime.ActorAddress;
import java.time.Duration;

/** Connects a real node's checkpoints to the cluster. Its packets are not batched, as an actor may wait for one. */
record ClusterCheckpointLink(ShardedActors actors, Members members, NodeLinks links, Timers timers)
        implements CheckpointLink {

    @Override
    public Peers peers() {
        return new Peers(members.joinedOthers(), members.joinedOthersThatStay());
    }

    @Override
    public void send(long node, CheckpointPacket packet) {
        links.send(node, new NodeMessage.ForCheckpoints(packet));
    }

    /** Nothing starts while the whole cluster stops. */
    @Override
    public void start(ActorAddress actor) {
        if (members.othersStay() || !members.isLeaving(members.self().address())) {
            actors.tell(actor, new ToAnyActor.Start());
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Never cancelled.
    public void wakeAfter(long delayMs) {
        timers.after(Duration.ofMillis(delayMs), () -> actors.checkpoints().wake());
    }
}
