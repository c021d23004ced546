/**
 * The actor for one square of a world. It owns the entities in that square, accepts or refuses their moves ({@code
 * CommandProcessor}), runs their rules and publishes their changes. Start at {@code ZoneActor}.
 *
 * <p>It reaches other actors and the store only through the message bus.
 */
@NullMarked
package dev.plesio.server.core.zone;

import org.jspecify.annotations.NullMarked;
