package dev.plesio.server.core.entity;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;

/** What the rules of other entities may know of one. In a neighbouring zone, it is the entity's ghost. */
@SuppressWarnings("ArrayRecordComponent") // Never written to.
public record Ghost(long id, long epoch, Motion motion, int kind, byte[] state, Visibility visibility) {
    private static final int FIXED_BYTES = 200;
    private static final int ID_BYTES = 10;

    public int bytes() {
        return FIXED_BYTES + state.length + ID_BYTES * visibility.players().size();
    }
}
