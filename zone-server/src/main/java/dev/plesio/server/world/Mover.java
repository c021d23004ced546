package dev.plesio.server.world;

import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries a machine from node to node. Pekko starts a successor only once its predecessor has stopped, so that one
 * leaves its luggage in the store. If the store is slow, the move counts as a crash, which every machine survives.
 */
public final class Mover<M, T extends Movable<M>> implements Machine<M> {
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

    private final Mailbox self;
    private final T machine;
    private final Post post;
    private final Luggage.Codec codec;
    private final Counters counters;
    private final List<M> early = new ArrayList<>(0);
    private Stage stage = Stage.COLLECTING;
    private boolean leaving;
    private long limitMs = NEVER;

    public Mover(Mailbox self, T machine, Post post, Luggage.Codec codec, Counters counters) {
        this.self = self;
        this.machine = machine;
        this.post = post;
        this.codec = codec;
        this.counters = counters;
    }

    /** Only a machine whose shard has just come to its node need ask the store. */
    public void begin(boolean mayHaveLuggage, long nowMs) {
        if (mayHaveLuggage) {
            limitMs = nowMs + PATIENCE_MS;
            post.toStore(self, COLLECT, new Request.Collect(label(), nowMs));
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

    public T machine() {
        return machine;
    }

    @Override
    public void receive(M message, long nowMs) {
        if (message instanceof Carriage.Stored stored && stored.number() < 0) {
            if (stage == Stage.COLLECTING && stored.number() == COLLECT) {
                run(stored.result() instanceof Result.Collected collected ? collected.data() : null, nowMs);
            } else if (stage == Stage.DEPOSITING && stored.number() == DEPOSIT) {
                stage = stored.result() instanceof Result.Saved ? Stage.MOVED : Stage.STRANDED;
            }
        } else if (stage == Stage.RUNNING || stage == Stage.CONCLUDING) {
            machine.receive(message, nowMs);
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
            machine.wake(nowMs);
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
            machine.recheck(nowMs);
        }
    }

    @Override
    public long nextWakeMs() {
        return stage == Stage.RUNNING ? machine.nextWakeMs() : limitMs;
    }

    @Override
    public boolean isFinished() {
        return stage == Stage.MOVED || stage == Stage.STRANDED || (stage == Stage.RUNNING && machine.isFinished());
    }

    /** Once it has packed, all is saved, and a later save would only be in its successor's way. */
    @Override
    public void stop(long nowMs) {
        if (leaving && stage != Stage.MOVED) {
            counters.count(Counters.Event.BROKEN_MOVES);
        }
        if (stage == Stage.RUNNING || machine.awaitsStore()) {
            machine.stop(nowMs);
        }
    }

    private void run(byte @Nullable [] luggage, long nowMs) {
        stage = Stage.RUNNING;
        if (luggage != null) {
            counters.count(Counters.Event.WHOLE_MOVES);
        }
        machine.begin(luggage == null ? null : codec.decode(luggage), nowMs);
        early.forEach(message -> machine.receive(message, nowMs));
        early.clear();
    }

    private void advance(long nowMs) {
        if (leaving && stage == Stage.RUNNING) {
            stage = Stage.CONCLUDING;
            limitMs = nowMs + PATIENCE_MS;
            machine.conclude(nowMs);
        }
        if (stage == Stage.CONCLUDING && machine.isFinished()) {
            stage = Stage.MOVED;
        } else if (stage == Stage.CONCLUDING && !machine.awaitsStore()) {
            stage = Stage.DEPOSITING;
            post.toStore(
                    self, DEPOSIT, new Request.Deposit(label(), codec.encode(machine.pack()), nowMs + LIFETIME_MS));
        }
    }

    /** A name may hold what a database's text cannot. */
    private String label() {
        return Base64.getEncoder().encodeToString(codec.encode(self));
    }
}
