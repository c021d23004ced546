/**
 * Everything that touches Pekko. {@code ClusterNode} starts the actor system and joins the cluster. Nothing here
 * decides anything about the world.
 */
@NullMarked
package dev.plesio.server.cluster;

import org.jspecify.annotations.NullMarked;
