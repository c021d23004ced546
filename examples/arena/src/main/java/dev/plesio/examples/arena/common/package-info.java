/** Small helpers that several features share. It uses none of the arena's other packages, except for its messages. */
@NullMarked
package dev.plesio.examples.arena.common;

import org.jspecify.annotations.NullMarked;
