/**
 * The game's messages on their way to clients: encoded once, numbered, and repeated until acknowledged. Like {@code
 * world}, this package has no threads, clock, Pekko or Netty.
 */
@NullMarked
package dev.plesio.server.mail;

import org.jspecify.annotations.NullMarked;
