/**
 * Reports as HTML: one file that holds its figures, its style and the plotting library, and fetches nothing. Knows
 * nothing of what the figures mean.
 */
@NullMarked
package dev.plesio.bots.page;

import org.jspecify.annotations.NullMarked;
