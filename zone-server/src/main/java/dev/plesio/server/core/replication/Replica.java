package dev.plesio.server.core.replication;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.runtime.Schedule;
import dev.plesio.server.core.runtime.StateMachine;
import org.jspecify.annotations.Nullable;

/** A copy of one entity in a {@link ReplicaTable}. A subclass adds what is replicated. */
public abstract class Replica extends Schedule.Item {
    public final long id;
    long epoch;
    long expiryMs = StateMachine.NEVER;

    /** Null while it is new, or is held for another zone to report. */
    @Nullable
    ZoneKey source;

    protected Replica(long id) {
        this.id = id;
    }

    /** Whether this zone was the last to report it, and still has it. */
    public final boolean isFrom(ZoneKey zone) {
        return zone.equals(source);
    }

    /** Whether it has waited in vain for a zone to report it again. */
    public final boolean hasExpired(long nowMs) {
        return expiryMs <= nowMs;
    }
}
