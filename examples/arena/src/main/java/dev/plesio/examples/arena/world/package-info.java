/** Doors and portals, which are built from objects on the map. It uses {@code combat} and {@code common}. */
@NullMarked
package dev.plesio.examples.arena.world;

import org.jspecify.annotations.NullMarked;
