/**
 * The server's end of the wire protocol, without sockets. The gateway feeds it bytes and time, and so does the
 * simulation. Start at {@code Connection}.
 */
@NullMarked
package dev.plesio.server.core.session;

import org.jspecify.annotations.NullMarked;
