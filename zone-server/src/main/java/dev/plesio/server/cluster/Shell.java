package dev.plesio.server.cluster;

import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Machine;
import dev.plesio.server.world.Mover;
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
final class Shell<M> extends ExtensibleBehavior<Object> {
    /** A message that never leaves its node. */
    record Local(Object message) implements NoSerializationVerificationNeeded {}

    private enum Alarm implements NoSerializationVerificationNeeded {
        RING,
        RECHECK
    }

    /** What a type of entity does for its shells. */
    interface Kind<M> {
        Class<M> messages();

        long nowMs();

        /** From now on the shell takes messages. Returns its machine, begun. Any thread may ask {@code dueMs} since when it has had work. */
        Mover<M, ?> admit(String id, ActorRef<Object> shell, Object shardActor, LongSupplier dueMs);

        /** From now on it takes none. */
        void dismiss(String id, ActorRef<Object> shell);

        /** By way of Cluster Sharding, which holds a message while its entity stops or moves. */
        void tellSuccessor(String id, Object message);

        void wake(Mover<M, ?> machine, long nowMs);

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
    private final Mover<M, ?> machine;
    private final ActorRef<ClusterSharding.ShardCommand> shard;
    private final TimerScheduler<Object> timers;
    private final Workload workload = new Workload();
    private final AtomicLong dueMs = new AtomicLong(Machine.NEVER);
    private long alarmMs = Machine.NEVER;
    private Stage stage = Stage.RUNNING;

    private Shell(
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
        this.machine =
                kind.admit(id, context.getSelf(), Adapter.toClassic(context).parent(), dueMs::get);
    }

    static <M> Behavior<M> create(Kind<M> kind, String id, ActorRef<ClusterSharding.ShardCommand> shard) {
        Behavior<Object> shell = Behaviors.setup(
                context -> Behaviors.withTimers(timers -> new Shell<>(context, timers, kind, id, shard)));
        return shell.narrow();
    }

    static void recheck(ActorRef<Object> shell) {
        shell.tell(Alarm.RECHECK);
    }

    @Override
    public Behavior<Object> receive(TypedActorContext<Object> context, Object message) {
        if (message == Alarm.RING) {
            return step(nowMs -> alarmMs = Machine.NEVER);
        } else if (message == Alarm.RECHECK) {
            return step(machine::recheck);
        } else if (message instanceof Visit<?> visit) {
            return host(visit);
        } else if (message instanceof Local local) {
            return step(nowMs -> machine.receive(kind.messages().cast(local.message), nowMs));
        }
        return message instanceof Carriage.Vacate
                ? vacate()
                : deliver(kind.messages().cast(message));
    }

    @Override
    public Behavior<Object> receiveSignal(TypedActorContext<Object> context, Signal signal) {
        if (signal instanceof PostStop) {
            kind.dismiss(id, self);
            machine.stop(kind.nowMs());
        }
        return this;
    }

    private Behavior<Object> deliver(M message) {
        if (stage != Stage.RUNNING) {
            kind.tellSuccessor(id, message);
            return this;
        }
        return step(nowMs -> machine.receive(message, nowMs));
    }

    private Behavior<Object> host(Visit<?> visit) {
        if (stage != Stage.RUNNING || !machine.isRunning()) {
            visit.turnAway();
            return this;
        }
        return step(nowMs -> visit.carryOut(machine.machine(), workload, nowMs));
    }

    private Behavior<Object> vacate() {
        if (stage == Stage.PASSIVATING || !kind.canMove()) {
            return Behaviors.stopped();
        }
        stage = Stage.LEAVING;
        // Nothing else may write to it for long, and its luggage does not keep.
        kind.tellSuccessor(id, new Carriage.Rouse());
        return step(machine::leave);
    }

    /** A due tick runs at once, even if its alarm is still behind other messages in the mailbox. */
    private Behavior<Object> step(LongConsumer action) {
        if (stage == Stage.PASSIVATING) {
            return this;
        }
        long nowMs = kind.nowMs();
        long beganNs = workload.begin(nowMs);
        dueMs.setRelease(Math.min(nowMs, alarmMs));
        action.accept(nowMs);
        if (machine.nextWakeMs() <= nowMs) {
            kind.wake(machine, nowMs);
        }
        workload.end(beganNs);
        if (machine.isFinished()) {
            kind.dismiss(id, self);
            if (stage == Stage.LEAVING) {
                return Behaviors.stopped();
            }
            stage = Stage.PASSIVATING;
            shard.tell(new ClusterSharding.Passivate<>(self));
        } else if (machine.nextWakeMs() < alarmMs) {
            alarmMs = machine.nextWakeMs();
            timers.startSingleTimer(Alarm.RING, Duration.ofMillis(Math.max(0, alarmMs - nowMs)));
        }
        dueMs.setRelease(alarmMs);
        return this;
    }
}
