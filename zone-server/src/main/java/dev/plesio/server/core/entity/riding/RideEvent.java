package dev.plesio.server.core.entity.riding;

import dev.plesio.game.Ride;

/**
 * A change of seats for which an entity's rules have yet to run.
 *
 * @param reason why the seat was refused; otherwise empty
 * @param question as in {@link Riding.Request}
 */
public record RideEvent(Type type, Ride ride, String reason, long question) {
    public enum Type {
        MOUNTED,
        DISMOUNTED,
        REFUSED,
        /** A seat from the entity's save was refused. No rule has asked for it, so that is not logged. */
        NOT_RESTORED
    }

    static RideEvent of(Type type, SeatLink link) {
        return new RideEvent(type, link.ride(), "", 0);
    }
}
