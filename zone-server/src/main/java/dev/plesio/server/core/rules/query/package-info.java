/**
 * Answers a rule's spatial queries, at the present time or with lag compensation. It owns a zone's index of entities
 * and ghosts. It reads the zone's terrain and the game's kinds, and sends no message.
 */
@NullMarked
package dev.plesio.server.core.rules.query;

import org.jspecify.annotations.NullMarked;
