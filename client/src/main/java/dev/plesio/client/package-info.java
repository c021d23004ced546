/**
 * The client library. A game makes a {@link dev.plesio.client.Client}, calls its {@code update} once a frame, moves its
 * {@link dev.plesio.client.Avatar} and draws the {@link dev.plesio.client.Replica}s. This package opens no socket and
 * starts no thread; {@code net} does both. The packages under {@code internal} are not part of the API.
 *
 * <p>Later versions may add components to the records, so only read them, and constants to the enums, so give a switch
 * a default.
 */
@NullMarked
package dev.plesio.client;

import org.jspecify.annotations.NullMarked;
