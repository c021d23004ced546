package dev.plesio.server.cluster.actors;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;

/**
 * The Pekko actor around one sharded {@link StateMachine}. It passes that its messages and the time, and keeps its one
 * timer.
 */
final class ActorAdapter<M> extends ExtensibleBehavior<Object> {
    /** A message that never leaves its node. */
    record Local(Object message) implements NoSerializationVerificationNeeded {}

    private enum WakeUp implements NoSerializationVerificationNeeded {
        TIMER,
        RECHECK
    }

    /** What all actors of one kind, such as the zones, have in common. */
    interface Kind<M> {
        Class<M> messages();

        long nowMs();

        Alarms alarms();

        /** When to wake an actor that has work at this time, which may be a little later. */
        long alarmMs(long wakeMs);

        /**
         * Registers a Pekko actor to receive messages, and returns its state machine, started. Any thread may ask
         * {@code dueMs} since when it has had work.
         */
        Migration<M, ?> register(String id, ActorRef<Object> ref, Object shardActor, LongSupplier dueMs);

        /** From now on the actor is sent no messages directly. */
        void unregister(String id, ActorRef<Object> ref);

        /** Sends through Cluster Sharding, which holds a message while its actor stops or migrates. */
        void tellSuccessor(String id, Object message);

        void wake(Migration<M, ?> actor, long nowMs);

        /** Whether there will be a node to migrate to. */
        boolean canMigrate();
    }

    private enum Stage {
        RUNNING,
        LEAVING,
        PASSIVATING
    }

    private final ActorRef<Object> self;
    private final Kind<M> kind;
    private final String id;
    private final Migration<M, ?> actor;
    private final ActorRef<ClusterSharding.ShardCommand> shard;
    private final Runnable alarm;
    private final LoadMeter loadMeter = new LoadMeter();
    private final AtomicLong dueMs = new AtomicLong(StateMachine.NEVER);

    private long alarmMs = StateMachine.NEVER;
    private Stage stage = Stage.RUNNING;

    private ActorAdapter(
            ActorContext<Object> context, Kind<M> kind, String id, ActorRef<ClusterSharding.ShardCommand> shard) {
        this.self = context.getSelf();
        this.alarm = () -> self.tell(WakeUp.TIMER);
        this.kind = kind;
        this.shard = shard;
        this.id = id;
        this.actor =
                kind.register(id, context.getSelf(), Adapter.toClassic(context).parent(), dueMs::get);
    }

    static <M> Behavior<M> create(Kind<M> kind, String id, ActorRef<ClusterSharding.ShardCommand> shard) {
        Behavior<Object> ref = Behaviors.setup(context -> new ActorAdapter<>(context, kind, id, shard));
        return ref.narrow();
    }

    static void recheck(ActorRef<Object> ref) {
        ref.tell(WakeUp.RECHECK);
    }

    @Override
    public Behavior<Object> receive(TypedActorContext<Object> context, Object message) {
        if (message == WakeUp.TIMER) {
            return step(nowMs -> alarmMs = StateMachine.NEVER);
        } else if (message == WakeUp.RECHECK) {
            return step(actor::recheck);
        } else if (message instanceof InspectRequest<?> request) {
            return inspect(request);
        } else if (message instanceof Local local) {
            return step(nowMs -> actor.receive(kind.messages().cast(local.message), nowMs));
        }
        return message instanceof ToAnyActor.PrepareMigration
                ? migrate()
                : deliver(kind.messages().cast(message));
    }

    @Override
    public Behavior<Object> receiveSignal(TypedActorContext<Object> context, Signal signal) {
        if (signal instanceof PostStop) {
            kind.alarms().cancel(alarm, alarmMs);
            kind.unregister(id, self);
            actor.stop(kind.nowMs());
        }
        return this;
    }

    private Behavior<Object> deliver(M message) {
        if (stage != Stage.RUNNING) {
            kind.tellSuccessor(id, message);
            return this;
        }
        return step(nowMs -> actor.receive(message, nowMs));
    }

    private Behavior<Object> inspect(InspectRequest<?> request) {
        if (stage != Stage.RUNNING || !actor.isRunning()) {
            request.refuse();
            return this;
        }
        return step(nowMs -> request.run(actor.actor(), loadMeter, nowMs));
    }

    private Behavior<Object> migrate() {
        if (stage == Stage.PASSIVATING || !kind.canMigrate()) {
            return Behaviors.stopped();
        }
        stage = Stage.LEAVING;
        // The successor must start before the snapshot expires, even if nobody else sends it a message.
        kind.tellSuccessor(id, new ToAnyActor.Start());
        return step(actor::leave);
    }

    /** A due tick runs at once, even if its alarm is still behind other messages in the mailbox. */
    private Behavior<Object> step(LongConsumer action) {
        if (stage == Stage.PASSIVATING) {
            return this;
        }
        long nowMs = kind.nowMs();
        long beganNs = loadMeter.begin(nowMs);
        dueMs.setRelease(Math.min(nowMs, alarmMs));
        action.accept(nowMs);
        long wakeMs = actor.nextWakeMs();
        if (wakeMs <= nowMs) {
            kind.wake(actor, nowMs);
            wakeMs = actor.nextWakeMs();
        }
        loadMeter.end(beganNs);
        if (actor.isFinished()) {
            kind.unregister(id, self);
            if (stage == Stage.LEAVING) {
                return Behaviors.stopped();
            }
            stage = Stage.PASSIVATING;
            shard.tell(new ClusterSharding.Passivate<>(self));
        } else if (wakeMs < alarmMs && kind.alarmMs(wakeMs) < alarmMs) {
            kind.alarms().cancel(alarm, alarmMs);
            alarmMs = kind.alarmMs(wakeMs);
            kind.alarms().set(alarm, alarmMs, nowMs);
        }
        dueMs.setRelease(alarmMs);
        return this;
    }
}
