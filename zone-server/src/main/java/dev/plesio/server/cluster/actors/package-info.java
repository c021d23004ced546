/**
 * Runs the state machines of {@code core} as sharded Pekko actors, and implements their message bus.
 */
@NullMarked
package dev.plesio.server.cluster.actors;

import org.jspecify.annotations.NullMarked;
