/**
 * The actor for one square of a world. It owns the entities in that square, verifies their moves ({@code
 * CommandProcessor}), runs their rules and publishes their changes. Start at {@code ZoneActor}.
 */
@NullMarked
package dev.plesio.server.core.zone;

import org.jspecify.annotations.NullMarked;
