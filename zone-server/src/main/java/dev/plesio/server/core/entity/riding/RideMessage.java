package dev.plesio.server.core.entity.riding;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.WorldKey;

/** A message between a rider and its carrier. Each has the sender's whole side of the ride, so a later one makes up for a lost one. */
public sealed interface RideMessage {
    /** An upper bound for the encoded size of any of them. */
    int BYTES = 1_000;

    /** The ride, with the sender's version. */
    SeatLink link();

    /** From an entity that wants a seat. */
    record Request(SeatLink link, WorldKey world) implements RideMessage {}

    /**
     * From a rider that has its seat.
     *
     * @param control the number of the control under which its client has made the motion. Zero from a passenger.
     */
    record Renewal(SeatLink link, long control, Motion motion) implements RideMessage {}

    /** From the carrier: the rider has this seat. */
    record Grant(SeatLink link, WorldKey world, Placement placement, Motion motion, long pushedUntilMs)
            implements RideMessage {}

    /** From either end: the ride is over, or is refused. */
    record Release(SeatLink link, String reason) implements RideMessage {}
}
