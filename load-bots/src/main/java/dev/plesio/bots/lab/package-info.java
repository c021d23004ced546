/**
 * Replays a trace through a sender, a link and an observer, with no server, socket or clock. It extrapolates with the
 * protocol's tracks and draws with the client's smoothers, so its figures are theirs. Start at {@link
 * dev.plesio.bots.lab.Lab}.
 */
@NullMarked
package dev.plesio.bots.lab;

import org.jspecify.annotations.NullMarked;
