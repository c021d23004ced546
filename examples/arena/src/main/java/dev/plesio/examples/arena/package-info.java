/**
 * A small game, built on the public API alone and loaded like any other. {@link dev.plesio.examples.arena.Arena} is
 * where it starts.
 */
@NullMarked
package dev.plesio.examples.arena;

import org.jspecify.annotations.NullMarked;
