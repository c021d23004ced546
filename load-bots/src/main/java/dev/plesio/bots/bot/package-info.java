/** One bot: its session, how it moves its avatar, and the game's script that steers it. */
@NullMarked
package dev.plesio.bots.bot;

import org.jspecify.annotations.NullMarked;
