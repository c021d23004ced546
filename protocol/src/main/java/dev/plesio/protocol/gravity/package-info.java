/** The values with which the verifier follows a body off the ground: its flight, and what may keep it up. */
@NullMarked
package dev.plesio.protocol.gravity;

import org.jspecify.annotations.NullMarked;
