/** A benchmark game that measures the cost of NPCs. It uses only the public API. */
@NullMarked
package dev.plesio.examples.herd;

import org.jspecify.annotations.NullMarked;
