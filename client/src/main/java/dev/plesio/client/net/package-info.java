/**
 * WebSockets for clients, on Netty. Any number of connections share a few threads.
 */
@NullMarked
package dev.plesio.client.net;

import org.jspecify.annotations.NullMarked;
