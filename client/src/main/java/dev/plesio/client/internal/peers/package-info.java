/**
 * Minor messages that go straight between clients over UDP. Not part of the API. It reaches the network only through
 * {@link dev.plesio.client.Datagrams}, and uses {@code net} and {@code clock}.
 */
@NullMarked
package dev.plesio.client.internal.peers;

import org.jspecify.annotations.NullMarked;
