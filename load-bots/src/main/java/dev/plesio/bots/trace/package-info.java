/**
 * Recorded movement, and reading it from CSV files as people and spreadsheets save them. Touches only the file it is
 * given, and knows nothing of bots or connections.
 */
@NullMarked
package dev.plesio.bots.trace;

import org.jspecify.annotations.NullMarked;
