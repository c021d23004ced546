package dev.plesio.server.core.entity.riding;

import dev.plesio.game.Ride;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity's part in rides: the seat that it has, the one that it has asked for, and its own riders. Each change notes
 * the {@link RideEvent} that follows from it.
 *
 * @param control rises whenever the entity's driver must start again from where the entity is. It is to a driver's
 *     motions what the number of a correction is to a client's moves.
 * @param events oldest first
 */
public record Riding(
        @Nullable SeatLink seat,
        Placement placement,
        @Nullable Request request,
        List<SeatLink> riders,
        long control,
        List<RideEvent> events) {
    public static final Riding NONE = new Riding(null, Placement.NONE, null, List.of(), 0, List.of());

    /** The most carriers that can be below one rider. */
    public static final int MAX_DEPTH = 4;

    /** The most events that may wait when a rule asks for a seat. Each request that it replaces adds one. */
    private static final int MAX_EVENTS = 256;

    private static final int LINK_BYTES = 250;

    /**
     * A seat that the carrier has yet to grant.
     *
     * @param question the number of the question with which an action's verdict waits for the answer, or zero
     * @param restored whether it comes from the entity's save
     */
    public record Request(SeatLink link, long question, boolean restored) {}

    /** Whether it has any link to renew, or any rule to run. */
    public boolean isActive() {
        return seat != null || request != null || !riders.isEmpty() || !events.isEmpty();
    }

    /** Whether it has a seat, and no control. */
    public boolean isPassenger() {
        return seat != null && placement.control() == null;
    }

    /** Whether its motions come from its driver. A carrier that rides another has the motions of that one instead. */
    public boolean isDriven() {
        return seat == null && hasDriver();
    }

    public boolean hasDriver() {
        return !riders.isEmpty()
                && riders.stream().anyMatch(rider -> rider.ride().driving());
    }

    /** Whether it copies the motions of another entity. */
    public boolean isLed() {
        return isPassenger() || isDriven();
    }

    public Optional<Ride> ride() {
        return Optional.ofNullable(seat).map(SeatLink::ride);
    }

    public List<Ride> riderRides() {
        return riders.stream().map(SeatLink::ride).toList();
    }

    /** The ride to save: the one that it has, or else the one that it waits for. */
    public Optional<Ride> rideToSave() {
        return ride().or(() -> Optional.ofNullable(request).map(asked -> asked.link.ride()));
    }

    public Optional<SeatLink> rider(long id) {
        return riders.stream().filter(rider -> rider.ride().rider() == id).findFirst();
    }

    /** Its ends of all rides, with the one that it has asked for. */
    public List<SeatLink> links() {
        return Stream.concat(
                        Stream.ofNullable(seat),
                        Stream.concat(Stream.ofNullable(request).map(Request::link), riders.stream()))
                .toList();
    }

    /** Asks for a seat, in place of any other that it has asked for. It keeps its present seat meanwhile. */
    public Riding ask(Ride ride, long nowMs) {
        if (events.size() >= MAX_EVENTS) {
            throw new IllegalStateException(
                    "an entity can change its seats at most " + MAX_EVENTS + " times in one tick");
        }
        long last = Math.max(seat == null ? 0 : seat.ticket(), request == null ? 0 : request.link.ticket());
        return refused("another seat was asked for")
                .with(new Request(new SeatLink(ride, Math.max(nowMs, last + 1)), 0, false));
    }

    public Riding with(@Nullable Request newRequest) {
        return new Riding(seat, placement, newRequest, riders, control, events);
    }

    /** Drops its request, if it has one. */
    public Riding refused(String reason) {
        if (request == null) {
            return this;
        }
        RideEvent.Type type = request.restored ? RideEvent.Type.NOT_RESTORED : RideEvent.Type.REFUSED;
        return with(null).plus(new RideEvent(type, request.link.ride(), reason, request.question));
    }

    /** Takes the seat that it has asked for. {@link #placed} must follow. */
    public Riding granted(Request granted, long nowMs) {
        return dismounted(nowMs)
                .with(null)
                .plus(new RideEvent(RideEvent.Type.MOUNTED, granted.link.ride(), "", granted.question));
    }

    public Riding placed(SeatLink newSeat, Placement newPlacement) {
        return new Riding(newSeat, newPlacement, request, riders, control, events);
    }

    /** Leaves its seat, if it has one. */
    public Riding dismounted(long nowMs) {
        return seat == null
                ? this
                : new Riding(null, Placement.NONE, request, riders, control, events)
                        .plus(RideEvent.of(RideEvent.Type.DISMOUNTED, seat))
                        .withNewControl(nowMs);
    }

    public Riding seated(SeatLink rider, long nowMs) {
        Riding more = withRiders(
                        Stream.concat(riders.stream(), Stream.of(rider)).toList())
                .plus(RideEvent.of(RideEvent.Type.MOUNTED, rider));
        return rider.ride().driving() ? more.withNewControl(nowMs) : more;
    }

    /** Without this rider, if it has it. */
    public Riding ejected(long id) {
        return rider(id)
                .map(gone -> withRiders(riders.stream()
                                .filter(other -> !other.equals(gone))
                                .toList())
                        .plus(RideEvent.of(RideEvent.Type.DISMOUNTED, gone)))
                .orElse(this);
    }

    /** Ends the ride or the request that this is the other end of. Nothing changes if there is none. */
    public Riding released(SeatLink link, String reason, long nowMs) {
        if (seat != null && seat.matches(link)) {
            return dismounted(nowMs);
        }
        if (request != null && request.link.matches(link)) {
            return refused(reason);
        }
        return link.isAmong(riders) ? ejected(link.ride().rider()) : this;
    }

    /** With a newer state of one of its links. */
    public Riding updated(SeatLink link) {
        return new Riding(
                seat != null && seat.matches(link) ? link : seat,
                placement,
                request != null && request.link.matches(link)
                        ? new Request(link, request.question, request.restored)
                        : request,
                riders.stream().map(rider -> rider.matches(link) ? link : rider).toList(),
                control,
                events);
    }

    /**
     * After one of its own rules has teleported or pushed it. A passenger leaves its seat. A driver takes its carrier
     * along, and a carrier its riders, but only within one world.
     */
    public Riding displaced(boolean toAnotherWorld, long nowMs) {
        Riding after =
                toAnotherWorld || (request != null && request.restored) ? refused("the rider was teleported") : this;
        if (toAnotherWorld || isPassenger()) {
            after = after.dismounted(nowMs);
        }
        for (SeatLink rider : toAnotherWorld ? riders : List.<SeatLink>of()) {
            after = after.ejected(rider.ride().rider());
        }
        return after.withNewControl(nowMs);
    }

    public Riding withoutFirstEvent() {
        Riding rest =
                new Riding(seat, placement, request, riders, control, List.copyOf(events.subList(1, events.size())));
        return rest.isActive() ? rest : NONE;
    }

    /** Its seat as every client is told it, or null if it has none. */
    public Wire.Seat.@Nullable Builder toWire() {
        List<Long> carriers = placement.carriers();
        return seat == null
                ? null
                : Wire.Seat.newBuilder()
                        .setCarrier(seat.ride().carrier())
                        .setName(seat.ride().seat())
                        .setRoot(carriers.get(carriers.size() - 1))
                        .setOffset(MotionCodec.writePosition(placement.offset()))
                        .setInControl(placement.control() != null);
    }

    /** Its seat as its own client is told it. */
    public Wire.OwnSeat toOwnWire(Motion motion) {
        Wire.Seat.Builder wire = toWire();
        if (wire == null) {
            return Wire.OwnSeat.getDefaultInstance();
        }
        Wire.OwnSeat.Builder own = Wire.OwnSeat.newBuilder().setSeat(wire);
        Placement.Control driving = placement.control();
        return (driving == null ? own.setMotion(MotionCodec.write(motion)) : own.setKind(driving.kind())).build();
    }

    /** An upper bound for its encoded size. */
    public int bytes() {
        return isActive() ? LINK_BYTES * (3 + riders.size() + events.size()) : 0;
    }

    private Riding withNewControl(long nowMs) {
        return hasDriver() ? new Riding(seat, placement, request, riders, Math.max(nowMs, control + 1), events) : this;
    }

    private Riding withRiders(List<SeatLink> newRiders) {
        return new Riding(seat, placement, request, newRiders, control, events);
    }

    private Riding plus(RideEvent event) {
        return new Riding(
                seat,
                placement,
                request,
                riders,
                control,
                Stream.concat(events.stream(), Stream.of(event)).toList());
    }
}
