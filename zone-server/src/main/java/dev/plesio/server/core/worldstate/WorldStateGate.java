package dev.plesio.server.core.worldstate;

import com.google.protobuf.Message;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;

/**
 * A zone's or a group's access to the world-wide states. On a node that has just started and has yet to hear of them,
 * it is closed, and the actor holds its messages and timers instead of running rules.
 */
public final class WorldStateGate {
    private static final long CHECK_MS = 20;

    private final MessageBus bus;

    /** When to check again, or never once it is open. Each node has its own replica. */
    private transient long checkMs;

    public WorldStateGate(GameDefinition game, MessageBus bus) {
        this.bus = bus;
        this.checkMs = game.kinds().worldStates().isEmpty() ? StateMachine.NEVER : 0;
    }

    /** Opens it if the node has the states by now, and returns whether it is open. */
    public boolean check(long nowMs) {
        if (!isOpen()) {
            checkMs = bus.worldStates().isComplete() ? StateMachine.NEVER : nowMs + CHECK_MS;
        }
        return isOpen();
    }

    public boolean isOpen() {
        return checkMs == StateMachine.NEVER;
    }

    /** When to call {@link #check}. */
    public long dueMs() {
        return checkMs;
    }

    public <S extends Message> S read(Class<S> type) {
        return bus.worldStates().get(type);
    }
}
