/**
 * The actor for one character. It decides which session is live, takes the avatar through its lifecycle, and delivers
 * the player's messages. Start at {@code PlayerActor}.
 *
 * <p>It reaches connections, zones and the store only through the message bus.
 */
@NullMarked
package dev.plesio.server.core.player;

import org.jspecify.annotations.NullMarked;
