package dev.plesio.server.core.runtime;

import dev.plesio.server.core.messages.ReliableEndpoint;

/**
 * A class that does one of an actor's jobs. It inherits only the services that all parts share. Any other part that it
 * calls is an argument of its constructor.
 */
public abstract class ActorPart {
    protected final WorldConfig config;
    /** Delivers a message at most once. */
    protected final MessageBus bus;
    /** Repeats a message until it is acknowledged. */
    protected final ReliableEndpoint endpoint;

    protected final Counters counters;

    protected ActorPart(ActorServices services) {
        this.config = services.config();
        this.bus = services.bus();
        this.endpoint = services.endpoint();
        this.counters = services.counters();
    }
}
