package dev.plesio.server.core.zone.riding;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.Placement;
import dev.plesio.server.core.entity.riding.RideMessage;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.entity.riding.SeatLink;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.zone.OwnedEntities;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Passes the messages between one zone's entities and their riders and carriers. {@link CarrierSide} and {@link
 * RiderSide} say what each message does.
 *
 * <p>An entity tells the other end of each change, and repeats its whole side every two seconds. An end that does not
 * know the ride answers with a release, and one that stays silent is dropped. So both agree again after any crash.
 *
 * <p>Both ends are nearly always in one zone. A message is then delivered in the step that caused it, and a carrier's
 * motion goes out in the same delta as those of its riders.
 */
public final class Rides extends ZonePart {
    public static final long RENEW_MS = 2_000;

    /** A ride ends after this many renewals without an answer. That outlasts a failover. */
    private static final int MAX_UNANSWERED = 10;

    private static final int MAX_UNANSWERED_REQUESTS = 5;

    /** A reason matters only to a rider that has yet to hear of its seat. */
    private static final String ENDED = "the carrier has ended the ride";

    private final OwnedEntities entities;
    private final RideMotions motions =
            new RideMotions(environment, config.game().kinds());
    private final CarrierSide carrierSide = new CarrierSide(config.game().kinds(), motions);
    private final RiderSide riderSide = new RiderSide(motions);

    /** Empty between steps. */
    private final transient Queue<ActorMessage.ForRide> unsent = new ArrayDeque<>(0);

    /** False between steps. */
    private transient boolean sending;

    public Rides(ZoneServices services, OwnedEntities entities) {
        super(services);
        this.entities = entities;
    }

    /** Tells an entity's riders and carrier of a change. The latency target counts from {@code sinceMs}. */
    public void changed(EntityState before, EntityState after, long sinceMs, long nowMs) {
        Riding was = before.riding();
        if (!was.isActive() && !after.riding().isActive()) {
            return;
        }
        Riding is = after.gameplay().isRemoved() ? Riding.NONE : after.riding();
        List<SeatLink> oldLinks = was.links();
        List<SeatLink> links = is.links();
        for (SeatLink link : oldLinks) {
            if (!link.isAmong(links)) {
                release(before, link, nowMs);
            }
        }
        boolean moved = !after.motion().equals(before.motion());
        for (SeatLink link : links) {
            if (!link.isAmong(oldLinks) || hasNews(link, before, after, moved)) {
                queue(after.id(), sideOf(after, link));
            }
        }
        send(sinceMs, nowMs);
    }

    /**
     * For an entity that its tracker has taken out of the world. An NPC goes because its zone sleeps, so its rides with
     * other NPCs are left as they are, to be saved.
     */
    public void left(EntityState entity, long nowMs) {
        for (SeatLink link : entity.riding().links()) {
            if (!entity.isNpc() || !NpcIds.isNpc(link.otherThan(entity.id()))) {
                release(entity, link, nowMs);
            }
        }
        send(nowMs, nowMs);
    }

    /** Counts a renewal on each link to another zone, and ends the rides that have had too many. {@link #renew} sends them. */
    public RuleEntity countRenewal(RuleEntity entity, long nowMs) {
        Riding riding = riderSide.withTicket(entity, nowMs);
        for (SeatLink link : riding.links()) {
            boolean requested =
                    riding.request() != null && riding.request().link().matches(link);
            if (link.unanswered() >= (requested ? MAX_UNANSWERED_REQUESTS : MAX_UNANSWERED)) {
                riding = riding.released(link, "the carrier does not answer", nowMs);
            } else if (!entities.owns(link.otherThan(entity.id()))) {
                riding = riding.updated(link.renewed());
            }
        }
        return entity.with(riding);
    }

    /** Repeats an entity's side of each of its rides. */
    public void renew(EntityState entity, long nowMs) {
        entity.riding().links().forEach(link -> queue(entity.id(), sideOf(entity, link)));
        send(nowMs, nowMs);
    }

    /** Returns the entity as it is after a message. Any answer waits for {@link #send}. */
    public RuleEntity receive(RuleEntity entity, RideMessage message, long nowMs) {
        Outcome outcome;
        if (message instanceof RideMessage.Request request) {
            outcome = carrierSide.onRequest(entity, request, nowMs);
        } else if (message instanceof RideMessage.Renewal renewal) {
            outcome = carrierSide.onRenewal(entity, renewal);
        } else if (message instanceof RideMessage.Grant grant) {
            outcome = riderSide.onGrant(entity, grant, nowMs);
        } else {
            RuleEntity halted = carrierSide.beforeRelease(entity, message.link(), nowMs);
            outcome = Outcome.accept(halted.with(halted.gameplay()
                    .riding()
                    .released(message.link(), ((RideMessage.Release) message).reason(), nowMs)));
        }
        if (outcome.refusal() != null) {
            queue(entity.id(), new RideMessage.Release(message.link(), outcome.refusal()));
        }
        return outcome.entity();
    }

    /** Delivers what is queued, and whatever that causes in turn. */
    public void send(long sinceMs, long nowMs) {
        if (sending) {
            return;
        }
        sending = true;
        while (!unsent.isEmpty()) {
            ActorMessage.ForRide next = unsent.remove();
            long to = next.entity();
            if (!entities.applyUnasked(to, entity -> receive(entity, next.message(), nowMs), sinceMs, nowMs)) {
                ActorAddress tracker = NpcIds.isNpc(to)
                        ? new ActorAddress.OfZone(environment.trackerOf(to))
                        : new ActorAddress.OfPlayer(to);
                endpoint.send(new Envelope(tracker, next), nowMs);
            }
        }
        sending = false;
    }

    /** A driver first says where the ride ends, since a crash may have left its carrier with an older motion. */
    private void release(EntityState entity, SeatLink link, long nowMs) {
        Riding riding = entity.riding();
        if (riding.placement().control() != null
                && riding.seat() != null
                && riding.seat().matches(link)) {
            queue(
                    entity.id(),
                    new RideMessage.Renewal(
                            versioned(entity, link),
                            riding.placement().controlNumber(),
                            RideMotions.stopOf(entity.track(world()), nowMs)));
        }
        queue(entity.id(), new RideMessage.Release(link, ENDED));
    }

    /** Whether the other end of a link must hear of this change. Motions go away from the one who makes them. */
    private boolean hasNews(SeatLink link, EntityState before, EntityState after, boolean moved) {
        if (link.ride().rider() == after.id()) {
            return moved && after.riding().placement().control() != null;
        }
        Placement placement = carrierSide.placementOf(after.id(), after.gameplay(), link.ride());
        return placement == null
                || (moved && placement.control() == null)
                || !placement.equals(carrierSide.placementOf(before.id(), before.gameplay(), link.ride()));
    }

    private @Nullable RideMessage sideOf(EntityState entity, SeatLink link) {
        SeatLink versioned = versioned(entity, link);
        return link.ride().carrier() == entity.id()
                ? carrierSide.messageTo(entity, versioned)
                : riderSide.messageTo(entity, versioned);
    }

    private static SeatLink versioned(EntityState entity, SeatLink link) {
        return link.heardAt(new SeatLink.Version(
                entity.epoch(), entity.lastCommand() + entity.gameplay().revision()));
    }

    private void queue(long from, @Nullable RideMessage message) {
        if (message != null) {
            unsent.add(new ActorMessage.ForRide(message.link().otherThan(from), message));
        }
    }
}
