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
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterHeartbeatReceiver;
import org.apache.pekko.cluster.ClusterHeartbeatSender;
import org.apache.pekko.remote.RemoteActorRefProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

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

    private record LockChecked(long node, boolean isFenced) implements NoSerializationVerificationNeeded {}

    private final Cluster cluster = Cluster.get(getContext().getSystem());
    private final Map<Long, Address> others = new HashMap<>();
    private final Map<Long, ActorRef> portWatches = new HashMap<>();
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
        // Pekko's scheduler adds one of its own ticks to each delay.
        Duration late = getContext().getSystem().settings().config().getDuration("pekko.scheduler.tick-duration");
        getTimers()
                .startTimerWithFixedDelay(
                        Signal.TICK, Signal.TICK, Duration.ofMillis(Math.max(1, Downing.TICK_MS - late.toMillis())));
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
                .match(PortWatch.Refused.class, refused -> onPortRefused(refused.node()))
                .match(LockChecked.class, checked -> downing.onLockChecked(checked.node, checked.isFenced))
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
    public void fenceIfUnlocked(long node) {
        String address = addressOf(node).hostPort();
        fencingAgent.submit(
                table -> {
                    boolean isFenced = table.fenceIfUnlocked(node);
                    tellSelf(new LockChecked(node, isFenced));
                    if (isFenced) {
                        LOG.warn("Fenced the node {}, because its process has ended", address);
                    }
                },
                () -> tellSelf(new LockChecked(node, false)));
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

    /** Pekko removes a downed node only once it is unreachable, which a quarantine makes it at once and for good. */
    @Override
    public void down(long node) {
        ((RemoteActorRefProvider) cluster.system().provider())
                .quarantine(addressOf(node), Option.apply(node), "it has been fenced");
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
        watchPorts();
    }

    private void watchPorts() {
        portWatches.forEach((node, watch) -> {
            if (!others.containsKey(node)) {
                getContext().stop(watch);
            }
        });
        portWatches.keySet().retainAll(others.keySet());
        others.forEach((node, address) -> portWatches.computeIfAbsent(
                node,
                unused -> getContext()
                        .actorOf(PortWatch.props(node, address)
                                .withDispatcher(getContext().props().dispatcher()))));
    }

    /** A node that has left in good order since the last tick refuses too. */
    private void onPortRefused(long node) {
        if (!Members.isGone(members.self())
                && members.find(node).filter(member -> !Members.isGone(member)).isPresent()) {
            downing.onPortRefused(node);
        }
    }

    private Address addressOf(long node) {
        return Objects.requireNonNull(others.get(node));
    }

    private void tellSelf(Object message) {
        getSelf().tell(message, getSelf());
    }
}
