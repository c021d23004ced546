/**
 * One bot: its connection, how it moves, and the game's script that steers it.
 */
@NullMarked
package dev.plesio.bots.bot;

import org.jspecify.annotations.NullMarked;
