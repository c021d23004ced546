package dev.plesio.server.core.runtime;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs one actor, and carries its state to another node when its shard migrates. Its methods are called as those of
 * the {@link StateMachine} would be.
 *
 * <p>Pekko starts the successor only after the predecessor has stopped, so the two cannot talk. The predecessor writes
 * a snapshot of its state to the store, and the successor reads it before it handles any message. If the store is too
 * slow, the successor starts empty and recovers as after a crash.
 */
public final class Migration<M, T extends StateMachine<M>> {
    /** Turns an actor's {@code State} into a snapshot, and back. */
    public interface Codec {
        byte[] encode(Object state);

        Object decode(byte[] snapshot);
    }

    /** How long a snapshot is valid. An older one would bring back a state that has since been rebuilt without it. */
    public static final long LIFETIME_MS = 10_000;

    /** On each side of a migration. Cluster Sharding waits two seconds for an actor to stop. */
    private static final long STORE_TIMEOUT_MS = 1_800;

    private static final int MAX_HELD = 16_384;

    // The actor's own requests to the store have numbers above zero.
    private static final long TAKE_SNAPSHOT = -1;
    private static final long PUT_SNAPSHOT = -2;

    private enum Stage {
        /** Waits for a snapshot that a predecessor may have left. */
        LOADING,
        RUNNING,
        /** Waits for the actor's last saves. */
        SAVING,
        /** Waits for the store to take the snapshot. */
        STORING,
        MIGRATED,
        FAILED
    }

    private final ActorAddress self;
    private final BiFunction<Object, Long, T> builder;
    private final MessageBus bus;
    private final Codec codec;
    private final Counters counters;
    private final List<M> held = new ArrayList<>(0);
    private Object state;
    private T actor;
    private Stage stage = Stage.LOADING;
    private boolean leaving;
    private long deadlineMs = StateMachine.NEVER;

    /** @param builder builds the actor from a state, at a time */
    public Migration(
            ActorAddress self,
            Object emptyState,
            BiFunction<Object, Long, T> builder,
            MessageBus bus,
            Codec codec,
            Counters counters,
            long nowMs) {
        this.self = self;
        this.builder = builder;
        this.state = emptyState;
        this.actor = builder.apply(state, nowMs);
        this.bus = bus;
        this.codec = codec;
        this.counters = counters;
    }

    /** Starts the actor. It can have a snapshot only if its shard has just come to this node. */
    public void begin(boolean mayHaveSnapshot, long nowMs) {
        if (mayHaveSnapshot) {
            deadlineMs = nowMs + STORE_TIMEOUT_MS;
            bus.toStore(self, TAKE_SNAPSHOT, new Request.TakeSnapshot(label(), nowMs));
        } else {
            run(null, nowMs);
        }
    }

    /**
     * Starts the migration. The caller must keep all further messages for the successor, except the store's replies.
     */
    public void leave(long nowMs) {
        leaving = true;
        advance(nowMs);
    }

    /** False while it waits for a snapshot, and once it has started to migrate. */
    public boolean isRunning() {
        return stage == Stage.RUNNING;
    }

    public ActorAddress address() {
        return self;
    }

    public T actor() {
        return actor;
    }

    public void receive(M message, long nowMs) {
        if (message instanceof ToAnyActor.StoreReply storeReply && storeReply.number() < 0) {
            if (stage == Stage.LOADING && storeReply.number() == TAKE_SNAPSHOT) {
                run(storeReply.result() instanceof Result.SnapshotTaken taken ? taken.data() : null, nowMs);
            } else if (stage == Stage.STORING && storeReply.number() == PUT_SNAPSHOT) {
                stage = storeReply.result() instanceof Result.Saved ? Stage.MIGRATED : Stage.FAILED;
            }
        } else if (stage == Stage.RUNNING || stage == Stage.SAVING) {
            actor.receive(message, nowMs);
        } else if (stage == Stage.LOADING && held.size() < MAX_HELD) {
            held.add(message);
        } else {
            counters.count(Counters.Event.MAILBOX_OVERFLOWS);
        }
        advance(nowMs);
    }

    public void wake(long nowMs) {
        if (stage == Stage.RUNNING) {
            actor.wake(nowMs);
        } else if (stage == Stage.LOADING) {
            run(null, nowMs);
        } else {
            stage = Stage.FAILED;
        }
        advance(nowMs);
    }

    public void recheck(long nowMs) {
        if (stage == Stage.RUNNING) {
            actor.recheck(nowMs);
        }
    }

    public long nextWakeMs() {
        return stage == Stage.RUNNING ? actor.nextWakeMs() : deadlineMs;
    }

    public boolean isFinished() {
        return stage == Stage.MIGRATED || stage == Stage.FAILED || (stage == Stage.RUNNING && actor.isFinished());
    }

    /**
     * Makes no final save once the snapshot is taken: all is saved by then, and it would conflict with the successor's.
     */
    public void stop(long nowMs) {
        if (leaving && stage != Stage.MIGRATED) {
            counters.count(Counters.Event.BROKEN_MOVES);
        }
        if (stage == Stage.RUNNING || actor.awaitsStore()) {
            actor.stop(nowMs);
        }
    }

    private void run(byte @Nullable [] snapshot, long nowMs) {
        stage = Stage.RUNNING;
        if (snapshot != null) {
            counters.count(Counters.Event.WHOLE_MOVES);
            state = codec.decode(snapshot);
            actor = builder.apply(state, nowMs);
            actor.resume(nowMs);
        }
        held.forEach(message -> actor.receive(message, nowMs));
        held.clear();
    }

    private void advance(long nowMs) {
        if (leaving && stage == Stage.RUNNING) {
            stage = Stage.SAVING;
            deadlineMs = nowMs + STORE_TIMEOUT_MS;
            actor.prepareToMigrate(nowMs);
        }
        if (stage == Stage.SAVING && actor.isFinished()) {
            stage = Stage.MIGRATED;
        } else if (stage == Stage.SAVING && !actor.awaitsStore()) {
            stage = Stage.STORING;
            bus.toStore(self, PUT_SNAPSHOT, new Request.PutSnapshot(label(), codec.encode(state), nowMs + LIFETIME_MS));
        }
    }

    /** The snapshot's key. It is Base64, since a name may have characters that the database cannot store. */
    private String label() {
        return Base64.getEncoder().encodeToString(codec.encode(self));
    }
}
