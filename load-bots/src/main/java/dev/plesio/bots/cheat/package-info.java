/**
 * Bots that forge moves on the raw wire, and the referee that says which of those a server must refuse. It does not use
 * the verifier, whose faults it is there to find.
 */
@NullMarked
package dev.plesio.bots.cheat;

import org.jspecify.annotations.NullMarked;
