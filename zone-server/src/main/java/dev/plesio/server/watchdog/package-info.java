/**
 * Stops game code that loops, blocks or uses too much memory. A <i>run</i> is one call of a rule. {@code Watchdog}
 * samples the runs in progress, and marks one that is over its limit. {@code Instrumenter} has added checkpoints to the
 * game's classes, and the next one throws. {@code Suspensions} then keeps the rule from running again. This package
 * knows rules only by their names.
 */
@NullMarked
package dev.plesio.server.watchdog;

import org.jspecify.annotations.NullMarked;
