/** Clock synchronisation: estimates the offset of a remote clock from pings. It reads no clock itself. */
@NullMarked
package dev.plesio.protocol.clock;

import org.jspecify.annotations.NullMarked;
