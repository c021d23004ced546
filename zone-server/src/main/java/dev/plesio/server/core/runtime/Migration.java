package dev.plesio.server.core.runtime;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries a machine from node to node. Pekko starts a successor only once its predecessor has stopped, so that one
 * leaves its luggage in the store. If the store is slow, the move counts as a crash, which every machine survives.
 */
public final class Migration<M, T extends Migratable<M>> implements StateMachine<M> {
    /** Luggage that is older would bring back a world that has been rebuilt without it. */
    public static final long LIFETIME_MS = 10_000;

    /** For the store's answers, on each side of a move. Cluster Sharding waits two seconds for an entity to stop. */
    private static final long PATIENCE_MS = 1_800;

    private static final int MAX_EARLY = 16_384;

    // A machine's own requests have numbers above zero.
    private static final long COLLECT = -1;
    private static final long DEPOSIT = -2;

    private enum Stage {
        COLLECTING,
        RUNNING,
        CONCLUDING,
        DEPOSITING,
        MOVED,
        STRANDED
    }

    private final ActorAddress self;
    private final T actor;
    private final MessageBus bus;
    private final ActorSnapshot.Codec codec;
    private final Counters counters;
    private final List<M> early = new ArrayList<>(0);
    private Stage stage = Stage.COLLECTING;
    private boolean leaving;
    private long limitMs = NEVER;

    public Migration(ActorAddress self, T actor, MessageBus bus, ActorSnapshot.Codec codec, Counters counters) {
        this.self = self;
        this.actor = actor;
        this.bus = bus;
        this.codec = codec;
        this.counters = counters;
    }

    /** Only a machine whose shard has just come to its node need ask the store. */
    public void begin(boolean mayHaveSnapshot, long nowMs) {
        if (mayHaveSnapshot) {
            limitMs = nowMs + PATIENCE_MS;
            bus.toStore(self, COLLECT, new Request.Collect(label(), nowMs));
        } else {
            run(null, nowMs);
        }
    }

    /** Begins the move. The caller keeps all further messages for the successor, except the store's answers. */
    public void leave(long nowMs) {
        leaving = true;
        advance(nowMs);
    }

    /** Not while it waits for its luggage, nor once it has begun to move. */
    public boolean isRunning() {
        return stage == Stage.RUNNING;
    }

    public T actor() {
        return actor;
    }

    @Override
    public void receive(M message, long nowMs) {
        if (message instanceof ToAnyActor.StoreReply storeReply && storeReply.number() < 0) {
            if (stage == Stage.COLLECTING && storeReply.number() == COLLECT) {
                run(storeReply.result() instanceof Result.Collected collected ? collected.data() : null, nowMs);
            } else if (stage == Stage.DEPOSITING && storeReply.number() == DEPOSIT) {
                stage = storeReply.result() instanceof Result.Saved ? Stage.MOVED : Stage.STRANDED;
            }
        } else if (stage == Stage.RUNNING || stage == Stage.CONCLUDING) {
            actor.receive(message, nowMs);
        } else if (stage == Stage.COLLECTING && early.size() < MAX_EARLY) {
            early.add(message);
        } else {
            counters.count(Counters.Event.MAILBOX_OVERFLOWS);
        }
        advance(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        if (stage == Stage.RUNNING) {
            actor.wake(nowMs);
        } else if (stage == Stage.COLLECTING) {
            run(null, nowMs);
        } else {
            stage = Stage.STRANDED;
        }
        advance(nowMs);
    }

    @Override
    public void recheck(long nowMs) {
        if (stage == Stage.RUNNING) {
            actor.recheck(nowMs);
        }
    }

    @Override
    public long nextWakeMs() {
        return stage == Stage.RUNNING ? actor.nextWakeMs() : limitMs;
    }

    @Override
    public boolean isFinished() {
        return stage == Stage.MOVED || stage == Stage.STRANDED || (stage == Stage.RUNNING && actor.isFinished());
    }

    /** Once it has packed, all is saved, and a later save would only be in its successor's way. */
    @Override
    public void stop(long nowMs) {
        if (leaving && stage != Stage.MOVED) {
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
        }
        actor.begin(snapshot == null ? null : codec.decode(snapshot), nowMs);
        early.forEach(message -> actor.receive(message, nowMs));
        early.clear();
    }

    private void advance(long nowMs) {
        if (leaving && stage == Stage.RUNNING) {
            stage = Stage.CONCLUDING;
            limitMs = nowMs + PATIENCE_MS;
            actor.conclude(nowMs);
        }
        if (stage == Stage.CONCLUDING && actor.isFinished()) {
            stage = Stage.MOVED;
        } else if (stage == Stage.CONCLUDING && !actor.awaitsStore()) {
            stage = Stage.DEPOSITING;
            bus.toStore(self, DEPOSIT, new Request.Deposit(label(), codec.encode(actor.pack()), nowMs + LIFETIME_MS));
        }
    }

    /** A name may hold what a database's text cannot. */
    private String label() {
        return Base64.getEncoder().encodeToString(codec.encode(self));
    }
}
