package dev.plesio.protocol.message;

/**
 * The inventory of an NPC, such as a chest, that the game has opened for this player.
 *
 * @param entity the NPC's id
 */
public record OpenedHoldings(long entity, Holdings holdings) {}
