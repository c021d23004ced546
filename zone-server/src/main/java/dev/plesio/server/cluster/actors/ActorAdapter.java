package dev.plesio.server.cluster.actors;

import dev.plesio.server.cluster.placement.ActorType;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.recovery.CheckpointExchange;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.runtime.StateMachine;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.util.control.NonFatal;

/**
 * The Pekko actor around one sharded {@link StateMachine}. It passes that its messages and the time, and keeps its one
 * timer. Any thread may call the methods that are neither private nor Pekko's.
 */
final class ActorAdapter extends UntypedAbstractActor {
    private static final Logger LOG = LoggerFactory.getLogger(ActorAdapter.class);

    /** A player actor's timers are for retries, leases and saves. Rounded up to this, many share one alarm. */
    private static final long PLAYER_ALARM_STEP_MS = 50;

    /** Work for this very actor, on its own thread. It is never dropped, and never passed on to a successor. */
    record Task(Runnable action) implements NoSerializationVerificationNeeded {}

    interface Inspection<T> {
        Optional<T> run(Object actor, long nowMs);
    }

    private enum Stage {
        RUNNING,
        LEAVING,
        PASSIVATING
    }

    private final ShardedActors host;
    private final Migration<Object, ?> actor;
    private final ActorAddress address;
    private final LongSupplier clock;
    private final Alarms alarms;
    private final Counters counters;
    private final Task wakeUp = new Task(() -> step(nowMs -> alarmMs = StateMachine.NEVER));
    private final Runnable alarm = this::ring;
    private final LoadMeter loadMeter = new LoadMeter();
    private final AtomicLong dueMs = new AtomicLong(StateMachine.NEVER);

    private long alarmMs = StateMachine.NEVER;
    private Stage stage = Stage.RUNNING;

    @SuppressWarnings("unchecked") // The message bus sends each type of actor only its own messages.
    ActorAdapter(ShardedActors host, ActorType type, ActorFactory factory, Alarms alarms) {
        String id = URLDecoder.decode(self().path().name(), StandardCharsets.UTF_8);
        this.host = host;
        this.actor = (Migration<Object, ?>) type.create(id, factory);
        this.address = actor.address();
        this.clock = factory.clock();
        this.alarms = alarms;
        this.counters = factory.counters();
    }

    void tell(Object message) {
        self().tell(message, ActorRef.noSender());
    }

    void tellStoreReply(ToAnyActor.StoreReply reply) {
        tell(new Task(() -> step(nowMs -> actor.receive(reply, nowMs))));
    }

    void recheck() {
        tell(new Task(() -> step(actor::recheck)));
    }

    /** The outcome is empty if the actor is migrating or stopping. An inspection that throws does not stop the actor. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the outcome.
    <T> CompletableFuture<Optional<T>> inspect(Inspection<T> inspection) {
        CompletableFuture<Optional<T>> outcome = new CompletableFuture<>();
        tell(new Task(() -> {
            if (stage == Stage.RUNNING && actor.isRunning()) {
                step(nowMs -> outcome.completeAsync(() -> inspection.run(actor.actor(), nowMs), Runnable::run));
            } else {
                outcome.complete(Optional.empty());
            }
        }));
        return outcome;
    }

    /** It measures only a zone. */
    LoadMeter loadMeter() {
        return loadMeter;
    }

    /** The world time since which the actor has had something to do, or at which it next will. */
    long dueMs() {
        return dueMs.get();
    }

    @Override
    public void preStart() {
        long shardArrivedMs = host.register(address, this, context().parent());
        long nowMs = clock.getAsLong();
        boolean mayHaveCheckpoint = nowMs < shardArrivedMs + CheckpointExchange.CLAIM_WINDOW_MS;
        actor.begin(mayHaveCheckpoint, () -> tell(new Task(() -> step(unused -> {}))), nowMs);
    }

    @Override
    public void onReceive(Object message) {
        try {
            if (message instanceof Task task) {
                task.action.run();
            } else if (message instanceof ToAnyActor.PrepareMigration) {
                migrate();
            } else if (stage == Stage.RUNNING) {
                step(nowMs -> actor.receive(message, nowMs));
            } else {
                host.tellRegion(address, message);
            }
        } catch (RuntimeException | Error e) {
            if (!NonFatal.apply(e)) {
                throw e;
            }
            // Pekko would restart it with its mailbox, whose tasks belong to the state machine that has failed.
            LOG.error("The actor {} has failed, and starts again at its next message", address, e);
            actor.fail();
            context().stop(self());
        }
    }

    @Override
    public void postStop() {
        alarms.cancel(alarm, alarmMs);
        host.unregister(address, this);
        actor.stop(clock.getAsLong());
    }

    private void ring() {
        tell(wakeUp);
    }

    private void migrate() {
        if (stage == Stage.PASSIVATING || !host.canMigrate()) {
            context().stop(self());
            return;
        }
        stage = Stage.LEAVING;
        // The successor must start even if nobody else sends it a message.
        host.tellRegion(address, new ToAnyActor.Start());
        step(actor::leave);
    }

    /** A due tick runs at once, even if its alarm is still behind other messages in the mailbox. */
    private void step(LongConsumer action) {
        if (stage == Stage.PASSIVATING) {
            return;
        }
        long nowMs = clock.getAsLong();
        boolean isMetered = address instanceof ActorAddress.OfZone;
        long beganNs = isMetered ? LoadMeter.threadNs() : 0;
        dueMs.setRelease(Math.min(nowMs, alarmMs));
        action.accept(nowMs);
        long wakeMs = actor.nextWakeMs();
        if (wakeMs <= nowMs) {
            wake(nowMs);
            wakeMs = actor.nextWakeMs();
        }
        if (isMetered) {
            loadMeter.add(LoadMeter.threadNs() - beganNs);
        }
        if (actor.isFinished()) {
            finish();
        } else if (wakeMs < alarmMs && alarmFor(wakeMs) < alarmMs) {
            alarms.cancel(alarm, alarmMs);
            alarmMs = alarmFor(wakeMs);
            alarms.set(alarm, alarmMs, nowMs);
        }
        dueMs.setRelease(alarmMs);
    }

    private void wake(long nowMs) {
        long startNs = System.nanoTime();
        actor.wake(nowMs);
        if (address instanceof ActorAddress.OfZone) {
            counters.timing(Counters.Timing.TICK).record((System.nanoTime() - startNs) / 1e6);
        }
    }

    private long alarmFor(long wakeMs) {
        return address instanceof ActorAddress.OfPlayer
                ? wakeMs + Math.floorMod(-wakeMs, PLAYER_ALARM_STEP_MS)
                : wakeMs;
    }

    private void finish() {
        host.unregister(address, this);
        if (stage == Stage.LEAVING) {
            // The messages that are in its mailbox still go on to the successor.
            tell(new Task(() -> context().stop(self())));
        } else {
            stage = Stage.PASSIVATING;
            context().parent().tell(new ShardRegion.Passivate(new ToAnyActor.PrepareMigration()), self());
        }
    }
}
