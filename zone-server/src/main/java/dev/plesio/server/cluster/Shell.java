package dev.plesio.server.cluster;

import dev.plesio.server.world.Machine;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;

/** The actor around a zone or a player. It passes messages and time to the machine, and keeps its one timer. */
final class Shell<M> extends AbstractBehavior<Object> {
    /** A message that never leaves its node. */
    record Local(Object message) implements NoSerializationVerificationNeeded {}

    private enum Alarm implements NoSerializationVerificationNeeded {
        RING
    }

    /**
     * What a kind of entity gives its shells.
     *
     * @param alive the entities of the kind that live on this node and take messages, by their ids
     */
    record Kind<M>(Class<M> messages, LongSupplier clock, Map<String, ActorRef<Object>> alive) {}

    private final Kind<M> kind;
    private final String id;
    private final Machine<M> machine;
    private final ActorRef<ClusterSharding.ShardCommand> shard;
    private final Consumer<M> postToSelf;
    private final TimerScheduler<Object> timers;
    private long alarmMs = Machine.NEVER;
    private boolean passivating;

    private Shell(
            ActorContext<Object> context,
            TimerScheduler<Object> timers,
            Kind<M> kind,
            String id,
            LongFunction<Machine<M>> machineAt,
            ActorRef<ClusterSharding.ShardCommand> shard,
            Consumer<M> postToSelf) {
        super(context);
        this.timers = timers;
        this.kind = kind;

        this.shard = shard;
        this.postToSelf = postToSelf;
        this.id = id;
        // First, since a machine may ask the store as it is made.
        kind.alive.put(id, context.getSelf());
        this.machine = machineAt.apply(kind.clock.getAsLong());
    }

    static <M> Behavior<M> create(
            Kind<M> kind,
            String id,
            LongFunction<Machine<M>> machineAt,
            ActorRef<ClusterSharding.ShardCommand> shard,
            Consumer<M> postToSelf) {
        Behavior<Object> shell = Behaviors.setup(context ->
                Behaviors.withTimers(timers -> new Shell<>(context, timers, kind, id, machineAt, shard, postToSelf)));
        return shell.narrow();
    }

    @Override
    public Receive<Object> createReceive() {
        return newReceiveBuilder()
                .onMessage(kind.messages, this::deliver)
                .onMessage(Local.class, local -> passivating ? this : deliver(kind.messages.cast(local.message)))
                .onMessageEquals(Alarm.RING, this::ring)
                .onSignal(PostStop.class, stop -> {
                    kind.alive.remove(id, getContext().getSelf());
                    machine.stop(kind.clock.getAsLong());
                    return this;
                })
                .build();
    }

    private Behavior<Object> deliver(M message) {
        if (passivating) {
            // The shard now holds messages back for this entity's next life, so this one joins them.
            postToSelf.accept(message);
            return this;
        }
        long nowMs = kind.clock.getAsLong();
        machine.receive(message, nowMs);
        return settle(nowMs);
    }

    private Behavior<Object> ring() {
        alarmMs = Machine.NEVER;
        return passivating ? this : settle(kind.clock.getAsLong());
    }

    /** A due tick runs at once, even if its alarm is still behind other messages in the mailbox. */
    private Behavior<Object> settle(long nowMs) {
        if (machine.nextWakeMs() <= nowMs) {
            machine.wake(nowMs);
        }
        if (machine.isFinished()) {
            passivating = true;
            kind.alive.remove(id, getContext().getSelf());
            shard.tell(new ClusterSharding.Passivate<>(getContext().getSelf()));
        } else if (machine.nextWakeMs() < alarmMs) {
            alarmMs = machine.nextWakeMs();
            timers.startSingleTimer(Alarm.RING, Duration.ofMillis(Math.max(0, alarmMs - nowMs)));
        }
        return this;
    }
}
