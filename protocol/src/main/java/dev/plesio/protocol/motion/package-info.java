/**
 * Dead reckoning and its verification. The sender, the server and observers all run this code. A
 * {@link dev.plesio.protocol.motion.Motion} is an update, a {@link dev.plesio.protocol.motion.Track} extrapolates it,
 * and the {@link dev.plesio.protocol.motion.Verifier} accepts or refuses it. Time is always an argument. It depends on
 * {@code terrain}, and on the wire's names of refusals.
 */
@NullMarked
package dev.plesio.protocol.motion;

import org.jspecify.annotations.NullMarked;
