/**
 * Replays a trace through a simulated sender, link and observer, with no server, socket or clock. It uses the real
 * extrapolation and smoothing code, so its figures hold for real clients. Start at {@link dev.plesio.bots.lab.Lab}.
 */
@NullMarked
package dev.plesio.bots.lab;

import org.jspecify.annotations.NullMarked;
