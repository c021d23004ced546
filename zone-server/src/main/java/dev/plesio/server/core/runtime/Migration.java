package dev.plesio.server.core.runtime;

import dev.plesio.server.core.recovery.CheckpointExchange;
import dev.plesio.server.core.recovery.Checkpointer;
import dev.plesio.server.core.recovery.GatedBus;
import dev.plesio.server.core.recovery.Recoverable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Runs one actor, and has it continue on another node: after a planned move of its shard, or after a crash. Its methods
 * are called as those of the {@link StateMachine} would be.
 *
 * <p>Pekko starts a successor only after its predecessor has stopped. So the predecessor leaves a last checkpoint with
 * its node's {@link CheckpointExchange}, and the successor claims the newest that any node has before it handles a
 * message. If there is none, it starts empty.
 */
public final class Migration<M, T extends StateMachine<M>> {

    /** Builds an actor from its {@code State}. */
    public interface Builder<T> {
        T build(Object state, MessageBus bus, long nowMs);
    }

    private static final int MAX_HELD = 16_384;

    private enum Stage {
        /** Waits for a checkpoint that a predecessor may have left. */
        CLAIMING,
        RUNNING,
        /** It has migrated, failed or stopped. */
        ENDED
    }

    private final ActorAddress self;
    private final Builder<T> builder;
    private final Checkpointer checkpointer;
    private final MessageBus bus;
    private final Counters counters;
    private final List<M> held = new ArrayList<>(0);
    private Object state;
    private T actor;
    private Stage stage = Stage.CLAIMING;
    private boolean leaving;
    private boolean missedRecheck;
    private boolean whole;

    public Migration(
            ActorAddress self,
            Object emptyState,
            Builder<T> builder,
            MessageBus outside,
            CheckpointExchange checkpoints,
            Counters counters,
            LongSupplier clock) {
        this.self = self;
        this.builder = builder;
        this.checkpointer = new Checkpointer(checkpoints, self, clock.getAsLong());
        this.bus = new GatedBus(outside, checkpointer, clock);
        this.counters = counters;
        this.state = emptyState;
        this.actor = builder.build(state, bus, clock.getAsLong());
    }

    /**
     * Starts the actor.
     *
     * @param mayHaveCheckpoint whether its shard has just come to this node
     * @param alert has the caller look at {@link #nextWakeMs} again, on the actor's thread. Any thread may call it.
     */
    public void begin(boolean mayHaveCheckpoint, Runnable alert, long nowMs) {
        checkpointer.open(actor.recoverable() != null, mayHaveCheckpoint, alert);
        if (!mayHaveCheckpoint) {
            advance(nowMs);
        }
    }

    /** Starts the migration. The caller must keep all further messages for the successor. */
    public void leave(long nowMs) {
        leaving = true;
        advance(nowMs);
    }

    /** False while it waits for a checkpoint, and once it has migrated. */
    public boolean isRunning() {
        return stage == Stage.RUNNING;
    }

    /** Whether it has taken over all the state of a predecessor. */
    public boolean isWhole() {
        return whole;
    }

    public ActorAddress address() {
        return self;
    }

    public T actor() {
        return actor;
    }

    public void receive(M message, long nowMs) {
        if (stage == Stage.RUNNING) {
            actor.receive(message, nowMs);
        } else if (stage == Stage.CLAIMING && held.size() < MAX_HELD) {
            held.add(message);
        } else if (stage == Stage.CLAIMING) {
            counters.count(Counters.Event.MAILBOX_OVERFLOWS);
        }
        advance(nowMs);
    }

    public void wake(long nowMs) {
        if (stage == Stage.RUNNING && actor.nextWakeMs() <= nowMs) {
            actor.wake(nowMs);
        }
        advance(nowMs);
    }

    public void recheck(long nowMs) {
        missedRecheck = stage == Stage.CLAIMING;
        if (stage == Stage.RUNNING) {
            actor.recheck(nowMs);
        }
        advance(nowMs);
    }

    public long nextWakeMs() {
        if (stage == Stage.RUNNING) {
            return Math.min(actor.nextWakeMs(), checkpointer.dueMs());
        }
        return stage == Stage.CLAIMING && !checkpointer.isClaiming() ? 0 : StateMachine.NEVER;
    }

    public boolean isFinished() {
        return stage == Stage.ENDED || (stage == Stage.RUNNING && actor.isFinished());
    }

    /** The actor has thrown. Its state may be the cause, so the next one starts without a checkpoint. */
    public void fail() {
        if (stage != Stage.ENDED) {
            checkpointer.discard();
        }
    }

    /** Makes the final save, unless the actor has migrated. */
    public void stop(long nowMs) {
        if (stage == Stage.CLAIMING && !checkpointer.isClaiming()) {
            // The predecessor has been told that this one has its state.
            run(nowMs);
        }
        if (stage == Stage.RUNNING && actor.isFinished()) {
            checkpointer.discard();
        } else if (stage != Stage.ENDED) {
            checkpointer.stop();
        }
        if (stage == Stage.RUNNING) {
            actor.stop(nowMs);
        }
        stage = Stage.ENDED;
    }

    private void advance(long nowMs) {
        if (stage == Stage.CLAIMING && !checkpointer.isClaiming()) {
            run(nowMs);
        }
        if (stage == Stage.RUNNING && leaving) {
            migrate(nowMs);
        } else if (stage == Stage.RUNNING) {
            checkpointer.endStep(nowMs);
        }
    }

    private void run(long nowMs) {
        stage = Stage.RUNNING;
        Object moved = checkpointer.foundState();
        List<Object> records = checkpointer.foundRecords();
        if (moved != null) {
            whole = true;
            state = moved;
            actor = builder.build(state, bus, nowMs);
        }
        Recoverable recoverable = actor.recoverable();
        checkpointer.follow(recoverable);
        if (moved != null) {
            counters.count(Counters.Event.WHOLE_MOVES);
            actor.resume(nowMs);
        } else if (recoverable != null && !records.isEmpty()) {
            counters.count(Counters.Event.RECOVERIES);
            recoverable.recover(records, nowMs);
        }
        if (whole && missedRecheck) {
            actor.recheck(nowMs);
        }
        held.forEach(message -> actor.receive(message, nowMs));
        held.clear();
    }

    /** If no successor comes, the actor makes its final save after all, as of this time. */
    private void migrate(long nowMs) {
        actor.prepareToMigrate(nowMs);
        if (actor.isFinished()) {
            checkpointer.discard();
        } else {
            checkpointer.leave(state, () -> actor.stop(nowMs));
        }
        stage = Stage.ENDED;
    }
}
