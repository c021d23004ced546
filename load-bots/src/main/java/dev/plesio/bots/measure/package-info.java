/**
 * Compares what each bot was shown with what the others really did. It reads clients and true paths, never the server's
 * own figures. Time is always an argument, in nanoseconds on the clock that all bots of a run share.
 */
@NullMarked
package dev.plesio.bots.measure;

import org.jspecify.annotations.NullMarked;
