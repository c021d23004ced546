/**
 * Bots that forge moves on the raw wire, and the oracle that says which of those a server must refuse. The oracle does
 * not use the verifier, since its purpose is to find the verifier's bugs.
 */
@NullMarked
package dev.plesio.bots.cheat;

import org.jspecify.annotations.NullMarked;
