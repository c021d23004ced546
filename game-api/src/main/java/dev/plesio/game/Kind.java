package dev.plesio.game;

import dev.plesio.protocol.motion.Model;

/** A kind of entity. What it does not set is as in the node's {@code reckoning} settings. */
public interface Kind {
    /** What its motions hold: a walker needs only {@link Model#FPW}. */
    Kind model(Model model);

    /**
     * A motion is sent when the ghost is this far off. A large threshold saves bandwidth, and a small one shows the
     * truth. Keep it below half the verifier's allowance: beyond that, each correction of the ghost takes two motions.
     */
    Kind threshold(double metres);

    /** A motion is also sent when the ghost's orientation is this far off. Three degrees is usual. */
    Kind turnThreshold(double degrees);
}
