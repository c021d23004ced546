/**
 * What every actor is made of: the state machine interface, actor addresses, the message bus, and migration between
 * nodes. Also the world's fixed configuration and the node's counters.
 */
@NullMarked
package dev.plesio.server.core.runtime;

import org.jspecify.annotations.NullMarked;
