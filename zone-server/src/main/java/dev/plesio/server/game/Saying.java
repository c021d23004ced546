package dev.plesio.server.game;

import java.util.List;

/**
 * A client's message, which its gateway has found within its route's direction, size and rate.
 *
 * @param startMs when the sender began to act
 * @param serial not zero if it also went straight to peers
 * @param reached the peers that have it
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to.
public record Saying(
        int route, byte[] payload, long to, String channel, long startMs, long serial, List<Long> reached) {}
