/**
 * The game port: Netty sockets and WebSocket framing around the {@code connection} package, which does the thinking.
 */
@NullMarked
package dev.plesio.server.gateway;

import org.jspecify.annotations.NullMarked;
