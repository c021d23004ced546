/** A game that only makes load, to measure what NPCs cost. It uses the public API alone. */
@NullMarked
package dev.plesio.examples.herd;

import org.jspecify.annotations.NullMarked;
