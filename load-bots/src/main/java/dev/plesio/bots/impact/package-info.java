/**
 * Decides which wrong views and corrections a fault excuses, from the nodes that each bot depends on and the nodes that
 * the fault affected. It starts no thread and reads no clock.
 */
@NullMarked
package dev.plesio.bots.impact;

import org.jspecify.annotations.NullMarked;
