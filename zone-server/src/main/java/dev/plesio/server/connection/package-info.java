/**
 * The server's end of the wire protocol, without sockets: login, clocks, limits, and when to send a frame. The gateway
 * feeds it bytes and time, and so does the simulation. No threads, Pekko or Netty.
 */
@NullMarked
package dev.plesio.server.connection;

import org.jspecify.annotations.NullMarked;
