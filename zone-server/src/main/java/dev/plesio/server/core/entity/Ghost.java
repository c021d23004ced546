package dev.plesio.server.core.entity;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.server.core.entity.riding.Riding;

/** What rules may know of an entity other than their own. A zone sends it to its neighbours as a read-only copy. */
public record Ghost(
        long id, long epoch, Motion motion, int kind, CachedMessage state, Visibility visibility, Riding riding) {
    private static final int FIXED_BYTES = 200;
    private static final int ID_BYTES = 10;

    /** An upper bound for its encoded size. */
    public int bytes() {
        return FIXED_BYTES
                + riding.bytes()
                + state.bytes().length
                + ID_BYTES * visibility.players().size();
    }
}
