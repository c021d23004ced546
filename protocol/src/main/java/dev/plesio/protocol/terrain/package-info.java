/**
 * The ground: which tiles block, how it is cut into zones, and ways across it. Server and clients hold the same
 * terrain, so extrapolation stops at the same walls on both ends. Depends on no other package.
 */
@NullMarked
package dev.plesio.protocol.terrain;

import org.jspecify.annotations.NullMarked;
