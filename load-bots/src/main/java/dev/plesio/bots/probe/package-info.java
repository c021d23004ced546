/**
 * What bots find out through the server's probes, on any game: how long their zones kept them waiting, and whether
 * valuables add up. It starts no thread and reads no clock.
 */
@NullMarked
package dev.plesio.bots.probe;

import org.jspecify.annotations.NullMarked;
