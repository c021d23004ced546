/**
 * The connection to the server: connecting, reconnecting, answering pings, and sending commands reliably. Not part of
 * the API. It reaches the network only through a {@link dev.plesio.client.Transport}, and uses {@code clock}.
 */
@NullMarked
package dev.plesio.client.internal.net;

import org.jspecify.annotations.NullMarked;
