/** Converts the other packages' values to and from the messages of wire.proto. It does no I/O. */
@NullMarked
package dev.plesio.protocol.wire;

import org.jspecify.annotations.NullMarked;
