/**
 * Fault injection for a local cluster of real processes. It needs no privileges, and knows a server only by its command
 * line, its ports and the location of its store.
 */
@NullMarked
package dev.plesio.bots.chaos;

import org.jspecify.annotations.NullMarked;
