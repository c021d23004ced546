/**
 * The server's logic, as state machines. Nothing in this package or below it starts a thread, reads a clock, does I/O,
 * or imports Pekko or Netty. Time is an argument, and every effect is a message, which may be lost, late or
 * duplicated. The cluster and the seeded simulation run the same classes.
 */
@NullMarked
package dev.plesio.server.core;

import org.jspecify.annotations.NullMarked;
