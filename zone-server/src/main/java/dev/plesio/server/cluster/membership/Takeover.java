package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.InternalClusterAction;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hurries Pekko through the steps between a node's end and the takeover of its shards, and says when they are done.
 *
 * <p>Each step waits for a timer: gossip spreads the news, the leader removes the node, a new shard coordinator pauses
 * for 500 ms, and the regions register with it. Shorter timers would cost CPU all the time, and the pause cannot be
 * configured. So while a node is on its way out, this actor sends Pekko's actors the messages of their own timers, which
 * they may get at any time. Those are internal to Pekko, and {@code TakeoverTest} holds them to their effect.
 */
public final class Takeover extends AbstractActor {
    private static final Logger LOG = LoggerFactory.getLogger(Takeover.class);
    private static final Duration STEP = Duration.ofMillis(10);

    /** After this many steps something else is in the way, such as another lost node, and Pekko's own pace will do. */
    private static final int MAX_STEPS = 300;

    /** A message to another node is sent only at every so many steps, since the survivors are short of CPU. */
    private static final int REMOTE_EVERY = 4;

    private static final Object END_PAUSE = shardingMessage("ShardCoordinator$Internal$StateInitialized$");
    private static final Object REGISTER = shardingMessage("ShardRegion$RegisterRetry$");

    private enum Signal implements NoSerializationVerificationNeeded {
        STEP
    }

    /** A node that is on its way out. */
    private static final class Departure {
        /** The coordinators that run elsewhere, have dropped the node's region, and know this node's. */
        final Set<ActorRef> coordinators = new HashSet<>();

        final Member member;
        boolean wasDowned;
        int steps;

        Departure(Member member) {
            this.member = member;
        }
    }

    private final Cluster cluster = Cluster.get(getContext().getSystem());
    private final ClusterSharding sharding = ClusterSharding.get(getContext().getSystem());
    private final Map<Address, Departure> departures = new HashMap<>();
    private final Members members;
    private final Timers timers;
    private final Runnable whenTakenOver;
    private boolean stepping;
    private int steps;

    private Takeover(Members members, Timers timers, Runnable whenTakenOver) {
        this.members = members;
        this.timers = timers;
        this.whenTakenOver = whenTakenOver;
        cluster.subscribe(
                getSelf(),
                ClusterEvent.initialStateAsEvents(),
                ClusterEvent.MemberDowned.class,
                ClusterEvent.MemberExited.class,
                ClusterEvent.MemberRemoved.class);
    }

    /**
     * Start the actor after the shard regions.
     *
     * @param whenTakenOver runs after a node that was downed has been removed, once messages for its shards are no
     *     longer sent to it and lost
     */
    public static Props props(Members members, Timers timers, Runnable whenTakenOver) {
        return Props.create(Takeover.class, () -> new Takeover(members, timers, whenTakenOver))
                .withDispatcher("pekko.actor.internal-dispatcher");
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .match(ClusterEvent.MemberEvent.class, this::onDeparture)
                .match(ShardRegion.CurrentRegions.class, current -> onRegions(current.getRegions(), getSender()))
                .matchEquals(Signal.STEP, unused -> step())
                .build();
    }

    private void onDeparture(ClusterEvent.MemberEvent event) {
        Member member = event.member();
        if (cluster.isTerminated() || Members.uid(member) == members.selfUid()) {
            return;
        }
        Departure departure = new Departure(member);
        departures.put(member.address(), departure);
        if (event instanceof ClusterEvent.MemberRemoved removed) {
            departure.wasDowned = removed.previousStatus().equals(MemberStatus.down());
            if (cluster.selfAddress().equals(cluster.state().getLeader())) {
                members.allButSelf()
                        .forEach(other -> tellCluster(new InternalClusterAction.SendGossipTo(other.address())));
            }
        }
        steps = 0;
        hurry();
    }

    private void step() {
        stepping = false;
        departures.values().removeIf(departure -> ++departure.steps > MAX_STEPS && finish(departure));
        hurry();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Never cancelled.
    private void hurry() {
        boolean remote = steps++ % REMOTE_EVERY == 0;
        if (departures.values().stream().anyMatch(Takeover::isDown)) {
            if (remote) {
                tellCluster(InternalClusterAction.GossipSpeedupTick$.MODULE$);
            }
            tellCluster(InternalClusterAction.LeaderActionsTick$.MODULE$);
        } else if (!departures.isEmpty()) {
            sharding.getShardTypeNames().forEach(type -> hurrySharding(type, remote));
        }
        if (!stepping && !departures.isEmpty()) {
            stepping = true;
            ActorRef self = getSelf();
            timers.afterOnTimerThread(STEP, () -> self.tell(Signal.STEP, self));
        }
    }

    /**
     * The new coordinator's pause lets it hear of regions that have stopped on nodes that stay, which only saves a few
     * messages. It drops the regions of removed nodes before it pauses.
     */
    private void hurrySharding(String type, boolean remote) {
        getContext()
                .actorSelection("/system/sharding/" + type + "Coordinator/singleton/coordinator")
                .tell(END_PAUSE, ActorRef.noSender());
        ActorRef region = sharding.shardRegion(type);
        if (remote) {
            region.tell(REGISTER, ActorRef.noSender());
        }
        region.tell(ShardRegion.getCurrentRegionsInstance(), getSelf());
    }

    /** A region that has no coordinator answers by itself, with no addresses. */
    private void onRegions(Set<Address> regions, ActorRef coordinator) {
        departures.values().removeIf(departure -> {
            Address address = departure.member.address();
            if (regions.contains(cluster.selfAddress())
                    && !regions.contains(address)
                    && !coordinator.path().address().equals(address)) {
                departure.coordinators.add(coordinator);
            }
            return departure.coordinators.size() >= sharding.getShardTypeNames().size() && finish(departure);
        });
    }

    private boolean finish(Departure departure) {
        if (departure.wasDowned) {
            LOG.info("Recovering what was lost with {}", Members.hostAndPort(departure.member));
            whenTakenOver.run();
        }
        return true;
    }

    private static boolean isDown(Departure departure) {
        return departure.member.status().equals(MemberStatus.down());
    }

    /** These Scala objects cannot be named in Java. */
    private static Object shardingMessage(String name) {
        try {
            return Class.forName("org.apache.pekko.cluster.sharding." + name)
                    .getField("MODULE$")
                    .get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Pekko has no " + name, e);
        }
    }

    private void tellCluster(Object message) {
        cluster.clusterCore().tell(message, ActorRef.noSender());
    }
}
