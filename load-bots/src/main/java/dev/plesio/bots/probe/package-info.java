/**
 * What bots measure through the server's probe messages, which work with any game: how long zones were unavailable, and
 * whether inventories add up. It starts no thread and reads no clock.
 */
@NullMarked
package dev.plesio.bots.probe;

import org.jspecify.annotations.NullMarked;
