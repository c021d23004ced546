/**
 * The game's messages on their way, as letters for clients and parcels for rules: encoded once, numbered, and repeated
 * until acknowledged. Like {@code world}, this package has no threads, clock, Pekko or Netty.
 */
@NullMarked
package dev.plesio.server.mail;

import org.jspecify.annotations.NullMarked;
