/** The Netty code that the game port and the admin port share: threads, server sockets, HTTP replies and web pages. */
@NullMarked
package dev.plesio.server.http;

import org.jspecify.annotations.NullMarked;
