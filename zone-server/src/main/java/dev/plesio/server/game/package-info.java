/**
 * Runs a studio's game: reads its definition, and lets its rules act on one entity or group at a time. Like
 * {@code world}, this package has no threads, clock, Pekko or Netty.
 */
@NullMarked
package dev.plesio.server.game;

import org.jspecify.annotations.NullMarked;
