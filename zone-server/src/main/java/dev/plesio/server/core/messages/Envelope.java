package dev.plesio.server.core.messages;

import dev.plesio.server.core.runtime.ActorAddress;

/** The content of an {@link ActorMessage} and its recipient, before it has a sequence number. */
public record Envelope(ActorAddress to, ActorMessage.Content content) {}
