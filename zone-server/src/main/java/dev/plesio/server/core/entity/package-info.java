/**
 * The state of one entity, a player's avatar or an NPC, as immutable values. A hand-off carries all of it.
 */
@NullMarked
package dev.plesio.server.core.entity;

import org.jspecify.annotations.NullMarked;
