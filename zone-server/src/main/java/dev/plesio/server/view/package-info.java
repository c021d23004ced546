/**
 * Who sees what, and what goes into the next frame. Each event loop has one {@link dev.plesio.server.view.Mirror} of
 * the zones that its connections watch, and each connection a {@link dev.plesio.server.view.View} into it. Like {@code
 * world}, this package has no threads, clock, Pekko or Netty.
 */
@NullMarked
package dev.plesio.server.view;

import org.jspecify.annotations.NullMarked;
