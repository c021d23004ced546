/**
 * The bytes of messages between nodes, written with Kryo. It never parses a client's bytes.
 */
@NullMarked
package dev.plesio.server.cluster.codec;

import org.jspecify.annotations.NullMarked;
