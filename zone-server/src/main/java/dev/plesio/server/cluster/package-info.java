/**
 * Everything that touches Pekko: the sharded Player and Zone entities, their placement, world time, and Kryo between
 * nodes. The actors are shells, and decide nothing about the world.
 */
@NullMarked
package dev.plesio.server.cluster;

import org.jspecify.annotations.NullMarked;
