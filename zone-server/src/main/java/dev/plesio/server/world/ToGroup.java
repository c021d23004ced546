package dev.plesio.server.world;

/** What a group is told: nothing but parcels. */
public sealed interface ToGroup permits Carriage {}
