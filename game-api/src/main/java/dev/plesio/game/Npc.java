package dev.plesio.game;

import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;

/** An entity that the rules move. It stays in the world that it was spawned in. */
public interface Npc extends Subject {
    /**
     * Walks round the walls at its maximum speed. Calling this again and again for a goal that moves is cheap: viewers
     * are sent a motion only when they would otherwise be off by the kind's threshold.
     *
     * @return false, with nothing changed, if no way is found within 10,000 tiles or the NPC is being pushed
     */
    boolean walkTo(Vec3 goal);

    /** Goes straight at its maximum speed, as far as the goal or the first wall. Does nothing while it is pushed. */
    void flyTo(Vec3 goal);

    void stop();

    /** Whether a walk, a flight or a push is under way. */
    boolean isMoving();

    /** Turns it. An NPC does not turn by itself. */
    void face(Orientation orientation);

    /** Takes it out of the world when the rule returns. Questions that are on their way to it find it gone. */
    void remove();
}
