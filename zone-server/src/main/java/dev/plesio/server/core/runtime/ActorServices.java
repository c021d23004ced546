package dev.plesio.server.core.runtime;

import dev.plesio.server.core.messages.ReliableEndpoint;

/** What an actor hands to each of its {@linkplain ActorPart parts}. */
public record ActorServices(
        ActorAddress self, WorldConfig config, MessageBus bus, ReliableEndpoint endpoint, Counters counters) {}
