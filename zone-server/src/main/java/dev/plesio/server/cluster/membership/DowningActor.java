package dev.plesio.server.cluster.membership;

import dev.plesio.server.sql.fencing.FencingTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterHeartbeatReceiver;
import org.apache.pekko.cluster.ClusterHeartbeatSender;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs {@link Downing} in place of Pekko's split brain resolver. Its pings are Pekko's own heartbeats, which overtake
 * the game's messages, so a node that is only busy does not look cut off.
 */
public final class DowningActor extends AbstractActorWithTimers implements Downing.Effects {
    private static final Logger LOG = LoggerFactory.getLogger(DowningActor.class);

    private enum Signal implements NoSerializationVerificationNeeded {
        TICK,
        STORE_FAILED
    }

    private record TableRead(List<FencingTable.Entry> entries) implements NoSerializationVerificationNeeded {}

    private final Cluster cluster = Cluster.get(getContext().getSystem());
    private final Map<Long, Address> others = new HashMap<>();
    private final Members members;
    private final Downing downing;
    private final FencingAgent fencingAgent;
    private final Runnable halt;

    private DowningActor(Members members, FencingAgent fencingAgent, Runnable halt) {
        this.members = members;
        this.downing = new Downing(members.selfUid(), this);
        this.fencingAgent = fencingAgent;
        this.halt = halt;
        // Unlike a fixed rate, this does not make up for the ticks that a pause has cost.
        getTimers().startTimerWithFixedDelay(Signal.TICK, Signal.TICK, Duration.ofMillis(Downing.TICK_MS));
    }

    /** The actor runs on the failure detector's dispatcher, where no rule of the game can delay it. */
    public static Props props(Members members, FencingAgent fencingAgent, Runnable halt) {
        return Props.create(DowningActor.class, () -> new DowningActor(members, fencingAgent, halt))
                .withDispatcher("pekko.actor.internal-dispatcher");
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .matchEquals(Signal.TICK, unused -> tick())
                .matchEquals(Signal.STORE_FAILED, unused -> downing.onStoreFailure())
                .match(TableRead.class, read -> downing.onFencingTable(read.entries))
                .match(
                        ClusterHeartbeatSender.HeartbeatRsp.class,
                        pong -> downing.onPong(pong.from().longUid(), pong.sequenceNr()))
                .build();
    }

    @Override
    public void ping(long node, long tick) {
        getContext()
                .actorSelection(ClusterHeartbeatReceiver.path(addressOf(node)))
                .tell(new ClusterHeartbeatSender.Heartbeat(cluster.selfAddress(), tick, System.nanoTime()), getSelf());
    }

    @Override
    public void probe(Set<Long> probed) {
        fencingAgent.submit(table -> tellSelf(new TableRead(table.probe(probed))), () -> tellSelf(Signal.STORE_FAILED));
    }

    @Override
    public void fence(List<FencingTable.Entry> expected, Set<Long> nodes) {
        String message = nodes.contains(members.selfUid())
                ? "This node has fenced itself: it cannot reach most of the cluster, which is alive"
                : "Fenced these nodes, because this node cannot reach them: "
                        + nodes.stream().map(node -> addressOf(node).hostPort()).toList();
        fencingAgent.submit(
                table -> {
                    if (table.fenceIfUnchanged(expected, nodes)) {
                        LOG.warn(message);
                    }
                    tellSelf(new TableRead(table.probe(Set.of())));
                },
                () -> tellSelf(Signal.STORE_FAILED));
    }

    @Override
    public void down(long node) {
        cluster.down(addressOf(node));
    }

    @Override
    public void haltIsolated() {
        LOG.warn("This node stops: it can reach neither most of the cluster nor the store");
        halt.run();
    }

    private void tick() {
        if (Members.isGone(members.self())) {
            return;
        }
        Set<Long> suspected = new HashSet<>();
        others.clear();
        // Pekko removes those that are gone by itself. An exiting one may have saves to write, and must not be fenced.
        members.allButSelf().filter(member -> !Members.isGone(member)).forEach(member -> {
            others.put(Members.uid(member), member.address());
            if (!members.isReachable(member)) {
                suspected.add(Members.uid(member));
            }
        });
        downing.tick(others.keySet(), suspected);
    }

    private Address addressOf(long node) {
        return Objects.requireNonNull(others.get(node));
    }

    private void tellSelf(Object message) {
        getSelf().tell(message, getSelf());
    }
}
