/**
 * Reliable, ordered delivery over a bus that loses messages: sequence numbers, acknowledgements, retransmission and
 * backoff. It knows nothing of what the messages mean.
 */
@NullMarked
package dev.plesio.server.core.reliable;

import org.jspecify.annotations.NullMarked;
