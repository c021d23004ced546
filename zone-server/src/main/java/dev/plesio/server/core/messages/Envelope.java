package dev.plesio.server.core.messages;

import dev.plesio.server.core.runtime.ActorAddress;

/** What is to go into a parcel, and where that is to go. */
public record Envelope(ActorAddress to, ActorMessage.Content content) {}
