/**
 * The client library. A game makes a {@link dev.plesio.client.Client}, calls its {@code update} once a frame, moves
 * its {@link dev.plesio.client.Avatar} and draws the {@link dev.plesio.client.Replica}s. This package opens no socket
 * and starts no thread; {@code net} does both.
 *
 * <p>The records are for reading, and may gain components. Enums may gain constants, so give a switch a default.
 */
@NullMarked
package dev.plesio.client;

import org.jspecify.annotations.NullMarked;
