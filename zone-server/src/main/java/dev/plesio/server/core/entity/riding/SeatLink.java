package dev.plesio.server.core.entity.riding;

import dev.plesio.game.Ride;
import java.util.List;

/**
 * One end of a ride. The rider and the carrier each have one.
 *
 * @param ticket tells this ride from earlier ones of the same rider. It follows world time.
 * @param heard the other end's version in the last message that changed anything here
 * @param unanswered how many renewals have been sent since the other end was last heard
 */
public record SeatLink(Ride ride, long ticket, Version heard, int unanswered) {
    /** Orders the states of one entity. Its messages take more than one path, and may overtake each other. */
    public record Version(long epoch, long changes) {
        static final Version FIRST = new Version(0, 0);

        public boolean isBefore(Version other) {
            return epoch != other.epoch ? epoch < other.epoch : changes < other.changes;
        }
    }

    public SeatLink(Ride ride, long ticket) {
        this(ride, ticket, Version.FIRST, 0);
    }

    /** Whether both are ends of the same ride. */
    public boolean matches(SeatLink other) {
        return ride.rider() == other.ride.rider() && ticket == other.ticket && ride.equals(other.ride);
    }

    public boolean isAmong(List<SeatLink> links) {
        for (int i = 0; i < links.size(); i++) {
            if (matches(links.get(i))) {
                return true;
            }
        }
        return false;
    }

    public SeatLink heardAt(Version version) {
        return new SeatLink(ride, ticket, version, 0);
    }

    public SeatLink renewed() {
        return new SeatLink(ride, ticket, heard, unanswered + 1);
    }

    /** The id of the entity at the other end. */
    public long otherThan(long id) {
        return id == ride.rider() ? ride.carrier() : ride.rider();
    }
}
