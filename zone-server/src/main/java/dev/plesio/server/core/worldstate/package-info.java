/**
 * World-wide state. A persistent group owns each, and has a {@code WorldStateOwner} that runs its start rules and
 * schedules and publishes it. On each node a {@code WorldStateSubscriber} keeps the {@code WorldStateReplica} current,
 * which rules and clients are served from.
 */
@NullMarked
package dev.plesio.server.core.worldstate;

import org.jspecify.annotations.NullMarked;
