package dev.plesio.testkit.sim.cluster;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.recovery.CheckpointLink;
import dev.plesio.server.core.recovery.CheckpointPacket;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.List;

/** Connects a simulated node's checkpoints to the other nodes. */
record SimCheckpointLink(SimCluster cluster, SimNode self, SimScheduler scheduler) implements CheckpointLink {

    @Override
    public Peers peers() {
        List<SimNode> others =
                cluster.members().stream().filter(node -> node != self).toList();
        return new Peers(
                others.stream().map(SimNode::uid).toList(),
                others.stream()
                        .filter(node -> !node.isRemoved())
                        .map(SimNode::uid)
                        .toList());
    }

    @Override
    public void send(long node, CheckpointPacket packet) {
        SimNode to = cluster.withUid(node);
        cluster.network.send(self, to, CheckpointPacket.class, packet, to.checkpoints::receive);
    }

    @Override
    public void start(ActorAddress actor) {
        scheduler.at(scheduler.nowMs(), () -> self.to(actor, new ToAnyActor.Start()));
    }

    @Override
    public void wakeAfter(long delayMs) {
        scheduler.at(scheduler.nowMs() + delayMs, () -> {
            if (self.isAlive() && !cluster.network.isDown()) {
                self.checkpoints.wake();
            }
        });
    }
}
