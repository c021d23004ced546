/**
 * Everything that touches Pekko: membership, the sharded zones, players, channels and groups, their placement, world
 * time, and Kryo between nodes. The actors are shells, and decide nothing about the world.
 */
@NullMarked
package dev.plesio.server.cluster;

import org.jspecify.annotations.NullMarked;
