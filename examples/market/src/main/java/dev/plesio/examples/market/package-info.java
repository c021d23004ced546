/** A benchmark game that measures the cost of transactions. It uses only the public API. */
@NullMarked
package dev.plesio.examples.market;

import org.jspecify.annotations.NullMarked;
