/**
 * An example game that uses only the public API. Start at {@link dev.plesio.examples.arena.Arena}, which registers the
 * rules of each feature package. {@link dev.plesio.examples.arena.ArenaBot} is the script for its bots.
 */
@NullMarked
package dev.plesio.examples.arena;

import org.jspecify.annotations.NullMarked;
