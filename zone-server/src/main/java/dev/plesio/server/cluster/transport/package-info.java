/**
 * Messages from node to node. {@code NodeLinks} carries each {@code NodeMessage}, in batches or alone, and over TLS if
 * that is on. Admin calls and the relay of final saves are built on it.
 */
@NullMarked
package dev.plesio.server.cluster.transport;

import org.jspecify.annotations.NullMarked;
