/**
 * What server and client share about a game's messages: routes, rate limits, the ring buffer for cached minor messages,
 * and the HMACs that authenticate a cache or a peer's packet. Also the inventory of a character or a group.
 */
@NullMarked
package dev.plesio.protocol.message;

import org.jspecify.annotations.NullMarked;
