/**
 * Messages from node to node: batching, TLS, admin calls, and the relay of final saves.
 */
@NullMarked
package dev.plesio.server.cluster.transport;

import org.jspecify.annotations.NullMarked;
