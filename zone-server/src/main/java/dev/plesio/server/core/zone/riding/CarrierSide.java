package dev.plesio.server.core.zone.riding;

import dev.plesio.game.Ride;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.Placement;
import dev.plesio.server.core.entity.riding.RideMessage;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.entity.riding.SeatLink;
import dev.plesio.server.core.rules.definition.KindRegistry;
import dev.plesio.server.core.rules.definition.KindRules;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a carrier does with its riders' messages. It alone decides who has a seat, so no seat is given twice. */
record CarrierSide(KindRegistry kinds, RideMotions motions) {
    private static final String NO_SUCH_SEAT = "the carrier has no such seat";

    Outcome onRequest(RuleEntity carrier, RideMessage.Request request, long nowMs) {
        SeatLink link = request.link();
        Riding riding = carrier.gameplay().riding();
        long rider = link.ride().rider();
        if (riding.rider(rider).filter(known -> known.ticket() >= link.ticket()).isPresent()) {
            return Outcome.accept(carrier);
        }
        Riding others = riding.ejected(rider);
        String refusal = request.world().equals(carrier.world())
                ? refusalOf(link.ride(), carrier.with(others))
                : "the carrier is in another world";
        if (refusal != null) {
            return new Outcome(carrier, refusal);
        }
        RuleEntity after = carrier.with(others.seated(link, nowMs));
        return Outcome.accept(
                link.ride().driving() && riding.seat() == null ? motions.haltUnlessPushed(after, nowMs) : after);
    }

    Outcome onRenewal(RuleEntity carrier, RideMessage.Renewal renewal) {
        Riding riding = carrier.gameplay().riding();
        SeatLink known = riding.rider(renewal.link().ride().rider())
                .filter(renewal.link()::matches)
                .orElse(null);
        if (known == null) {
            return new Outcome(carrier, "the carrier does not have this rider");
        }
        boolean steers = known.ride().driving()
                && riding.isDriven()
                && renewal.control() == riding.control()
                && !renewal.link().heard().isBefore(known.heard())
                && !renewal.motion().equals(carrier.track().motion());
        return Outcome.accept(
                steers
                        ? motions.follow(carrier.with(riding.updated(renewal.link())), renewal.motion(), false)
                        : carrier.with(riding.updated(known.heardAt(known.heard()))));
    }

    /**
     * A driver stops its carrier before it releases it. If the carrier has a moving motion all the same, a crash has
     * lost the end of the ride, and that motion leads to where nobody has driven.
     */
    RuleEntity beforeRelease(RuleEntity carrier, SeatLink link, long nowMs) {
        Riding riding = carrier.gameplay().riding();
        boolean missedStop = link.ride().driving()
                && riding.isDriven()
                && link.isAmong(riding.riders())
                && carrier.gameplay().locomotion().pushedUntilMs() == 0
                && !carrier.track().motion().velocity().equals(Vec3.ZERO);
        return missedStop ? motions.rewind(carrier, nowMs) : carrier;
    }

    /** The carrier's side of a ride. A change of its kind may have taken the seat away. */
    RideMessage messageTo(EntityState carrier, SeatLink link) {
        Placement placement = placementOf(carrier.id(), carrier.gameplay(), link.ride());
        return placement == null
                ? new RideMessage.Release(link, NO_SUCH_SEAT)
                : new RideMessage.Grant(
                        link,
                        carrier.zone().world(),
                        placement,
                        carrier.motion(),
                        carrier.gameplay().locomotion().pushedUntilMs());
    }

    /** Null if the carrier's kind has no such seat. */
    @Nullable
    Placement placementOf(long id, GameplayState carrier, Ride ride) {
        KindRules kind = kinds.get(carrier.encodedState().kind());
        Vec3 seat = kind.seating().offsetOf(ride.seat());
        if (seat == null) {
            return null;
        }
        Riding riding = carrier.riding();
        List<Long> carriers = Stream.concat(Stream.of(id), riding.placement().carriers().stream())
                .toList();
        Placement.Control control = ride.driving() && riding.seat() == null
                ? new Placement.Control(riding.control(), kind.number(), kinds.speedOf(carrier))
                : null;
        // Rounded as on the wire, so that clients draw the rider exactly where rules find it.
        return new Placement(
                carriers, Centimetres.roundPosition(riding.placement().offset().plus(seat)), control);
    }

    private @Nullable String refusalOf(Ride ride, RuleEntity carrier) {
        Riding riding = carrier.gameplay().riding();
        Placement placement = placementOf(carrier.id(), carrier.gameplay(), ride);
        if (placement == null) {
            return NO_SUCH_SEAT;
        }
        if (riding.riders().stream().anyMatch(other -> other.ride().seat().equals(ride.seat()))) {
            return "the seat is taken";
        }
        if (ride.driving() && riding.hasDriver()) {
            return "the carrier has a driver";
        }
        Riding.Request asked = riding.request();
        return asked != null && asked.link().ride().carrier() == ride.rider()
                ? RiderSide.CYCLE
                : RiderSide.refusalOf(ride.rider(), placement);
    }
}
