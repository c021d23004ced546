/**
 * The ground: which tiles are blocked, how it is divided into zones, and pathfinding. Server and clients hold the same
 * terrain, so extrapolation stops at the same walls on both. It depends on no other package.
 */
@NullMarked
package dev.plesio.protocol.terrain;

import org.jspecify.annotations.NullMarked;
