/**
 * From the world to a client: queues its messages, and decides when a packet is sent and what it holds. It runs on
 * the connection's gateway loop, and reaches actors only through the message bus.
 */
@NullMarked
package dev.plesio.server.core.session.outbound;

import org.jspecify.annotations.NullMarked;
