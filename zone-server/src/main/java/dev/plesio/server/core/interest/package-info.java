/**
 * Interest management: which entities each client sees, and what goes into its next packet. Each gateway loop has a
 * {@code WorldReplica} of the zones that its clients can see, and each client has a {@code View} into it. This package
 * subscribes to zones and writes into packets. It changes no entity, and does not decide when a packet is sent.
 */
@NullMarked
package dev.plesio.server.core.interest;

import org.jspecify.annotations.NullMarked;
