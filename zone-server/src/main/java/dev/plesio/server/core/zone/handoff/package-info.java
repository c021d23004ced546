/**
 * Passes an entity from one zone to the next, so that exactly one zone owns it. The old zone offers it until the new
 * one acknowledges, the highest epoch wins, and the entity's tracker removes any duplicate. Start at {@code
 * OutgoingHandoffs}.
 *
 * <p>{@code OutgoingHandoffs} and {@code IncomingEntities} are parts of a zone. {@code EntityTracker} is part of a
 * Player actor, or of the zone that spawned an NPC, and reaches zones only by messages. Its {@code EntitySender} delivers
 * commands and messages to the entity.
 */
@NullMarked
package dev.plesio.server.core.zone.handoff;

import org.jspecify.annotations.NullMarked;
