package dev.plesio.server.core.zone.riding;

import dev.plesio.game.Ride;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.Placement;
import dev.plesio.server.core.entity.riding.RideMessage;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.entity.riding.SeatLink;
import org.jspecify.annotations.Nullable;

/** What a rider does with its carrier's messages. */
record RiderSide(RideMotions motions) {
    static final String CYCLE = "the carrier rides on the rider";

    /** Why an entity cannot be placed so, or null if it can. */
    static @Nullable String refusalOf(long rider, Placement placement) {
        if (placement.carriers().contains(rider)) {
            return CYCLE;
        }
        return placement.carriers().size() > Riding.MAX_DEPTH
                ? "a rider has at most " + Riding.MAX_DEPTH + " carriers below it"
                : null;
    }

    /**
     * The carrier has checked for a cycle, but carriers that mount at the same moment do not know of each other yet. So
     * the rider checks every placement too.
     */
    Outcome onGrant(RuleEntity rider, RideMessage.Grant grant, long nowMs) {
        Riding riding = rider.gameplay().riding();
        SeatLink link = grant.link();
        Riding.Request request = riding.request();
        SeatLink known = riding.seat() != null && riding.seat().matches(link) ? riding.seat() : null;
        if (known == null && (request == null || !request.link().matches(link))) {
            return new Outcome(rider, "the rider does not want this seat");
        }
        if (known != null && link.heard().isBefore(known.heard())) {
            return Outcome.accept(rider);
        }
        Placement placement = grant.placement();
        String refusal = grant.world().equals(rider.world())
                ? refusalOf(rider.id(), placement)
                : "the carrier is in another world";
        if (refusal != null) {
            return new Outcome(rider.with(riding.released(link, refusal, nowMs)), refusal);
        }
        boolean isNew =
                known == null || placement.controlNumber() != riding.placement().controlNumber();
        boolean follows = placement.control() == null
                && !grant.motion().equals(rider.track().motion());
        if (known != null && !follows && placement.equals(riding.placement())) {
            return Outcome.accept(rider.with(riding.updated(known.heardAt(known.heard()))));
        }
        Riding seated = known == null && request != null ? riding.granted(request, nowMs) : riding;
        RuleEntity after = rider.with(seated.placed(link, placement));
        if (placement.control() == null) {
            return Outcome.accept(motions.follow(after, grant.motion(), isNew));
        }
        return Outcome.accept(isNew ? motions.takeControl(after, grant.motion(), grant.pushedUntilMs(), nowMs) : after);
    }

    /** The rider's side of a ride. Null for a request that has no ticket yet. */
    @Nullable
    RideMessage messageTo(EntityState rider, SeatLink link) {
        Riding riding = rider.riding();
        if (riding.seat() != null && riding.seat().matches(link)) {
            return new RideMessage.Renewal(link, riding.placement().controlNumber(), rider.motion());
        }
        return link.ticket() == 0
                ? null
                : new RideMessage.Request(link, rider.zone().world());
    }

    /** Completes a request that has come from the entity's save. */
    Riding withTicket(RuleEntity rider, long nowMs) {
        Riding riding = rider.gameplay().riding();
        Riding.Request request = riding.request();
        if (request == null || request.link().ticket() != 0) {
            return riding;
        }
        Ride saved = request.link().ride();
        Ride ride = new Ride(rider.id(), saved.carrier(), saved.seat(), saved.driving());
        return riding.with(new Riding.Request(new SeatLink(ride, nowMs), 0, true));
    }
}
