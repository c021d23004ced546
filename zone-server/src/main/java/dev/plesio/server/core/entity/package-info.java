/**
 * The state of one entity, a player's avatar or an NPC, as immutable values. A hand-off carries all of it.
 * Only {@code Cause} is mutable, and it is not part of that state.
 */
@NullMarked
package dev.plesio.server.core.entity;

import org.jspecify.annotations.NullMarked;
