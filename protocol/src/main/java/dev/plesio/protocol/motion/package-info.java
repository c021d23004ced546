/**
 * Dead reckoning and its verification: the one movement code that sender, server and observer all run. Time is always
 * an argument.
 */
@NullMarked
package dev.plesio.protocol.motion;

import org.jspecify.annotations.NullMarked;
