/**
 * From the world to a client: queues its messages, and decides when a frame is sent and what it holds.
 */
@NullMarked
package dev.plesio.server.core.session.outbound;

import org.jspecify.annotations.NullMarked;
