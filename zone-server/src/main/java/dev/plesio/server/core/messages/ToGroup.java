package dev.plesio.server.core.messages;

/** The messages that a group accepts: only those that every actor does. */
public sealed interface ToGroup permits ToAnyActor {}
