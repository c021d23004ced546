/**
 * Faults for a local cluster of real processes, which need no privileges. It knows a server only by its command line,
 * its ports and where its store is.
 */
@NullMarked
package dev.plesio.bots.chaos;

import org.jspecify.annotations.NullMarked;
