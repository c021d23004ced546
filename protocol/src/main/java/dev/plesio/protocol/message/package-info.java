/**
 * What both ends know of a game's messages: their routes and rates, the caches of minor ones, and the keyed hashes that
 * prove a cache or a peer's packet. Also the valuables that a character or a group holds.
 */
@NullMarked
package dev.plesio.protocol.message;

import org.jspecify.annotations.NullMarked;
