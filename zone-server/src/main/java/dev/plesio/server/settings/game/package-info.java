/**
 * Finds and loads the game's code, and parses the game's own settings.
 */
@NullMarked
package dev.plesio.server.settings.game;

import org.jspecify.annotations.NullMarked;
