/**
 * Interest management: who sees what, and what goes into a client's next frame. Each gateway thread has one {@code
 * WorldReplica} of the zones that its clients can see, and each client has a {@code View} into it.
 */
@NullMarked
package dev.plesio.server.core.interest;

import org.jspecify.annotations.NullMarked;
