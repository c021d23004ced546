package dev.plesio.server.cluster.actors;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.runtime.StateMachine;
import java.time.Duration;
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
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;

/** The actor around a sharded machine. It passes messages and time to that, and keeps its one timer. */
final class ActorAdapter<M> extends ExtensibleBehavior<Object> {
    /** A message that never leaves its node. */
    record Local(Object message) implements NoSerializationVerificationNeeded {}

    private enum WakeUp implements NoSerializationVerificationNeeded {
        RING,
        RECHECK
    }

    /** What a type of entity does for its shells. */
    interface Kind<M> {
        Class<M> messages();

        long nowMs();

        /** From now on the shell takes messages. Returns its machine, begun. Any thread may ask {@code dueMs} since when it has had work. */
        Migration<M, ?> admit(String id, ActorRef<Object> shell, Object shardActor, LongSupplier dueMs);

        /** From now on it takes none. */
        void dismiss(String id, ActorRef<Object> shell);

        /** By way of Cluster Sharding, which holds a message while its entity stops or moves. */
        void tellSuccessor(String id, Object message);

        void wake(Migration<M, ?> actor, long nowMs);

        /** Whether there will be a node to move to. */
        boolean canMove();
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
    private final TimerScheduler<Object> timers;
    private final LoadMeter loadMeter = new LoadMeter();
    private final AtomicLong dueMs = new AtomicLong(StateMachine.NEVER);
    private long alarmMs = StateMachine.NEVER;
    private Stage stage = Stage.RUNNING;

    private ActorAdapter(
            ActorContext<Object> context,
            TimerScheduler<Object> timers,
            Kind<M> kind,
            String id,
            ActorRef<ClusterSharding.ShardCommand> shard) {
        this.self = context.getSelf();
        this.timers = timers;
        this.kind = kind;
        this.shard = shard;
        this.id = id;
        this.actor =
                kind.admit(id, context.getSelf(), Adapter.toClassic(context).parent(), dueMs::get);
    }

    static <M> Behavior<M> create(Kind<M> kind, String id, ActorRef<ClusterSharding.ShardCommand> shard) {
        Behavior<Object> shell = Behaviors.setup(
                context -> Behaviors.withTimers(timers -> new ActorAdapter<>(context, timers, kind, id, shard)));
        return shell.narrow();
    }

    static void recheck(ActorRef<Object> shell) {
        shell.tell(WakeUp.RECHECK);
    }

    @Override
    public Behavior<Object> receive(TypedActorContext<Object> context, Object message) {
        if (message == WakeUp.RING) {
            return step(nowMs -> alarmMs = StateMachine.NEVER);
        } else if (message == WakeUp.RECHECK) {
            return step(actor::recheck);
        } else if (message instanceof InspectRequest<?> request) {
            return host(request);
        } else if (message instanceof Local local) {
            return step(nowMs -> actor.receive(kind.messages().cast(local.message), nowMs));
        }
        return message instanceof ToAnyActor.PrepareMigration
                ? vacate()
                : deliver(kind.messages().cast(message));
    }

    @Override
    public Behavior<Object> receiveSignal(TypedActorContext<Object> context, Signal signal) {
        if (signal instanceof PostStop) {
            kind.dismiss(id, self);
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

    private Behavior<Object> host(InspectRequest<?> request) {
        if (stage != Stage.RUNNING || !actor.isRunning()) {
            request.turnAway();
            return this;
        }
        return step(nowMs -> request.carryOut(actor.actor(), loadMeter, nowMs));
    }

    private Behavior<Object> vacate() {
        if (stage == Stage.PASSIVATING || !kind.canMove()) {
            return Behaviors.stopped();
        }
        stage = Stage.LEAVING;
        // Nothing else may write to it for long, and its luggage does not keep.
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
        if (actor.nextWakeMs() <= nowMs) {
            kind.wake(actor, nowMs);
        }
        loadMeter.end(beganNs);
        if (actor.isFinished()) {
            kind.dismiss(id, self);
            if (stage == Stage.LEAVING) {
                return Behaviors.stopped();
            }
            stage = Stage.PASSIVATING;
            shard.tell(new ClusterSharding.Passivate<>(self));
        } else if (actor.nextWakeMs() < alarmMs) {
            alarmMs = actor.nextWakeMs();
            timers.startSingleTimer(WakeUp.RING, Duration.ofMillis(Math.max(0, alarmMs - nowMs)));
        }
        dueMs.setRelease(alarmMs);
        return this;
    }
}
