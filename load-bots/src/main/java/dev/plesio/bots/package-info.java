/**
 * Load-test bots, which play on a server and report what a player would have seen. A {@link dev.plesio.bots.Plan}
 * starts a {@link dev.plesio.bots.BotRun}, which ends in a {@link dev.plesio.bots.Report}. This package owns the
 * threads and the clock, and reaches a server only through the client library.
 */
@NullMarked
package dev.plesio.bots;

import org.jspecify.annotations.NullMarked;
