/**
 * From a client to the world: validates its commands, limits their rate and backdating, and forwards them to its
 * player actor. Plain moves go straight to the avatar's zone. Each object belongs to one connection, and reaches actors
 * only through the message bus.
 */
@NullMarked
package dev.plesio.server.core.session.inbound;

import org.jspecify.annotations.NullMarked;
