package dev.plesio.server.core.messages;

import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/**
 * A client's message, which its gateway has found within its route's direction, size and rate.
 *
 * @param startMs when the sender began to act
 * @param serial not zero if it also went straight to peers
 * @param reached the peers that have it
 * @param seenMs the time of the picture on the sender's screen, within the limit of rewinding
 * @param actedMs the time at which the sender's own position is taken: as it claims, until its zone has bounded that
 * @param origin with the command's number, tells it from every other, and is the same if the client sends it again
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
     * Which run of a client's commands a message is in.
     *
     * @param digest of what the client sent. After a crash has set its avatar back, a client uses numbers a second time.
     */
    public record Origin(long streamId, int digest) {}
    /** Where the sender says that its screen had an entity. */
    public record SeenTarget(long id, Vec3 position) {}

    /** Names the action, whichever node has read it and however often it is carried out. */
    public String occasion(long player, long command) {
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
