/**
 * The game port: Netty sockets, TLS and WebSocket framing. {@code core.session} interprets the packets, and nothing
 * here decides anything about the world.
 */
@NullMarked
package dev.plesio.server.gateway;

import org.jspecify.annotations.NullMarked;
