package dev.plesio.server.core.messages;

/** What a group is told: parcels, their receipts and the store's answers. */
public sealed interface ToGroup permits ToAnyActor {}
