/**
 * The client's two clocks: a monotonic local one, and the world time of the current game frame. Not part of the API.
 * This package depends on nothing else in the client.
 */
@NullMarked
package dev.plesio.client.internal.clock;

import org.jspecify.annotations.NullMarked;
