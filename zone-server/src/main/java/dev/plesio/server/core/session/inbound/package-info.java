/**
 * From a client to the world: validates its commands, limits their rate, and forwards them to its player.
 */
@NullMarked
package dev.plesio.server.core.session.inbound;

import org.jspecify.annotations.NullMarked;
