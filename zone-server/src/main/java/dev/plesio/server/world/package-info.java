/**
 * Zones and players as plain state machines, and the messages between them. Nothing here imports Pekko or Netty,
 * starts a thread or reads a clock: time is an argument, and every effect is a call on {@link
 * dev.plesio.server.world.Post}. Any message may be lost, late or doubled.
 */
@NullMarked
package dev.plesio.server.world;

import org.jspecify.annotations.NullMarked;
