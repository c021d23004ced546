/** A game that only makes load: characters that trade at random. It uses the public API alone. */
@NullMarked
package dev.plesio.examples.market;

import org.jspecify.annotations.NullMarked;
