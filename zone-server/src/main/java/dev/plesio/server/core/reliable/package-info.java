/**
 * Reliable, ordered delivery over a message bus that loses messages: sequence numbers, cumulative acknowledgements,
 * retransmission and backoff. Start at {@link dev.plesio.server.core.reliable.ReliableSender}.
 *
 * <p>These classes are plain values. They know nothing of what the messages mean, and use no other package. The streams
 * that are built from them:
 *
 * <ul>
 *   <li>A client's commands: {@code PlayerLink} at the gateway, to the player's {@code EntityTracker}, to the zone.
 *   <li>Actor messages, which rules send: from one actor's {@code ReliableEndpoint} to another's, and if they are for
 *       an entity, on from its {@code EntityTracker} to its zone.
 *   <li>Client messages: from an avatar's {@code GameplayState.Sent} to its {@code PlayerMessaging}, and from there to
 *       the client's own {@code PlayerLink}, or as actor messages to other players.
 * </ul>
 *
 * <p>{@code ExpiringMap} is how these and other protocols forget a peer, or repeat a request, after a fixed time.
 */
@NullMarked
package dev.plesio.server.core.reliable;

import org.jspecify.annotations.NullMarked;
