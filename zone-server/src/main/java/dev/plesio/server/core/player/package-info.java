/**
 * The actor for one character. It decides which session is live, takes the avatar through its lifecycle, and delivers
 * the player's messages. Start at {@code PlayerActor}.
 */
@NullMarked
package dev.plesio.server.core.player;

import org.jspecify.annotations.NullMarked;
