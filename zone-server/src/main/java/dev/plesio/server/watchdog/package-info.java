/**
 * Stops game code that loops, blocks or eats memory. One thread samples the runs that are under way, and the checkpoints
 * that are added to a game's classes end a run that it has marked. It knows rules only by their names.
 */
@NullMarked
package dev.plesio.server.watchdog;

import org.jspecify.annotations.NullMarked;
