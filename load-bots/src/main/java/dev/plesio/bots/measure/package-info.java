/**
 * Compares what each bot was shown with what the others truly did. Reads clients and true paths, and never a figure of
 * the server. Time is always an argument, in nanoseconds on the clock that all bots of a run share.
 */
@NullMarked
package dev.plesio.bots.measure;

import org.jspecify.annotations.NullMarked;
