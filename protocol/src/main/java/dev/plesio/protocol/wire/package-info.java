/**
 * Turns the other packages' values into the messages of wire.proto, and back.
 */
@NullMarked
package dev.plesio.protocol.wire;

import org.jspecify.annotations.NullMarked;
