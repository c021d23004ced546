package dev.plesio.server.core.messages;

import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/**
 * A game message from a client. The gateway has checked its direction, size and rate against its route.
 *
 * @param startMs when the sender began to act
 * @param serial not zero if it was also sent peer to peer
 * @param reached the peers that already have it
 * @param seenMs the time that the sender's screen showed, for lag compensation; within the rewind limit
 * @param actedMs the time at which the sender's own position is taken. This is the client's claim, until the zone has
 *     bounded it.
 * @param origin with the command's number, identifies the action. It is the same if the client sends it again.
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to.
public record ClientAction(
        int route,
        byte[] payload,
        long to,
        String channel,
        long startMs,
        long serial,
        List<Long> reached,
        long seenMs,
        long actedMs,
        List<SeenTarget> seenTargets,
        Origin origin) {

    /**
     * Which stream of a client's commands an action is in.
     *
     * @param digest a hash of what the client sent. It tells two actions apart if a crash has rolled the avatar back,
     *     and the client has used a sequence number again.
     */
    public record Origin(long streamId, int digest) {}

    /** The position at which the sender claims to have seen an entity. */
    public record SeenTarget(long id, Vec3 position) {}

    /** Identifies the action. It is the same on every node, and each time that the action is run. */
    public String idempotencyKey(long player, long command) {
        return player + "-" + origin.streamId + "-" + command + "-" + Integer.toHexString(origin.digest);
    }

    public ClientAction with(byte[] rewritten) {
        return new ClientAction(
                route, rewritten, to, channel, startMs, serial, reached, seenMs, actedMs, seenTargets, origin);
    }

    public ClientAction actedAt(long timeMs) {
        return new ClientAction(
                route, payload, to, channel, startMs, serial, reached, seenMs, timeMs, seenTargets, origin);
    }
}
