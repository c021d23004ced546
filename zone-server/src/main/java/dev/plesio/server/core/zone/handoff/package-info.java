/**
 * Passes an entity from one zone to the next, so that exactly one zone owns it. The old zone offers it until the new
 * one acknowledges, the highest epoch wins, and the entity's tracker removes any duplicate.
 */
@NullMarked
package dev.plesio.server.core.zone.handoff;

import org.jspecify.annotations.NullMarked;
