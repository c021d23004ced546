package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.Members;
import dev.plesio.server.sql.fencing.FencingTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.ClusterHeartbeatReceiver;
import org.apache.pekko.cluster.ClusterHeartbeatSender;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs {@link Downing} in place of Pekko's split brain resolver. Its pings are Pekko's own heartbeats, which overtake
 * the game's messages, so a node that is only busy does not look cut off.
 */
public final class DowningActor extends AbstractActorWithTimers implements Downing.Effects {
    public static final String NAME = "downing";

    private static final Logger LOG = LoggerFactory.getLogger(DowningActor.class);

    /**
     * Pekko removes these members by itself. An exiting one may still have saves to write, so it must not be fenced.
     */
    private static final Set<MemberStatus> GONE =
            Set.of(MemberStatus.exiting(), MemberStatus.down(), MemberStatus.removed());

    private enum Signal implements NoSerializationVerificationNeeded {
        TICK,
        STORE_FAILED
    }

    private record TableRead(List<FencingTable.Entry> entries) implements NoSerializationVerificationNeeded {}

    private final Cluster cluster = Cluster.get(getContext().getSystem());
    private final long uid = cluster.selfUniqueAddress().longUid();
    private final Downing downing = new Downing(uid, this);
    private final Map<Long, Address> others = new HashMap<>();
    private final FencingAgent fencingAgent;
    private final Runnable whenIsolated;

    private DowningActor(FencingAgent fencingAgent, Runnable whenIsolated) {
        this.fencingAgent = fencingAgent;
        this.whenIsolated = whenIsolated;
        // Unlike a fixed rate, this does not make up for the ticks that a pause has cost.
        getTimers().startTimerWithFixedDelay(Signal.TICK, Signal.TICK, Duration.ofMillis(Downing.TICK_MS));
    }

    /** The actor runs on the failure detector's dispatcher, where no rule of the game can delay it. */
    public static Props props(FencingAgent fencingAgent, Runnable whenIsolated) {
        return Props.create(DowningActor.class, () -> new DowningActor(fencingAgent, whenIsolated))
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
        await(fencingAgent.submit(fencingTable -> fencingTable.probe(probed)));
    }

    @Override
    public void fence(List<FencingTable.Entry> expected, Set<Long> nodes) {
        String message = nodes.contains(uid)
                ? "This node has fenced itself: it cannot reach most of the cluster, which is alive"
                : "Fenced these nodes, because this node cannot reach them: "
                        + nodes.stream().map(node -> addressOf(node).hostPort()).toList();
        await(fencingAgent.submit(fencingTable -> {
            if (fencingTable.fenceIfUnchanged(expected, nodes)) {
                LOG.warn(message);
            }
            return fencingTable.probe(Set.of());
        }));
    }

    @Override
    public void down(long node) {
        cluster.down(addressOf(node));
    }

    @Override
    public void haltIsolated() {
        whenIsolated.run();
    }

    private void tick() {
        if (GONE.contains(cluster.selfMember().status())) {
            return;
        }
        ClusterEvent.CurrentClusterState state = cluster.state();
        Set<Long> suspected = new HashSet<>();
        others.clear();
        for (Member member : state.getMembers()) {
            long node = Members.uid(member);
            if (node != uid && !GONE.contains(member.status())) {
                others.put(node, member.address());
                if (state.unreachable().contains(member)) {
                    suspected.add(node);
                }
            }
        }
        downing.tick(others.keySet(), suspected);
    }

    private Address addressOf(long node) {
        return Objects.requireNonNull(others.get(node));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is a message.
    private void await(CompletableFuture<List<FencingTable.Entry>> request) {
        ActorRef actor = getSelf();
        request.whenComplete((entries, failure) ->
                actor.tell(failure == null ? new TableRead(entries) : Signal.STORE_FAILED, ActorRef.noSender()));
    }
}
