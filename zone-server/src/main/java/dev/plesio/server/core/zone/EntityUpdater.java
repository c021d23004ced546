package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.EntityState.Correction;
import dev.plesio.server.core.entity.EntityState.Origin;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.zone.riding.RideMotions;
import java.util.List;
import java.util.Objects;

/**
 * Applies to an entity what the server, and not its client, has decided: the result of a rule, an arrival in the zone,
 * or new movement constraints (its speed limit, and the doors around it). Each method returns the entity as it is
 * afterwards.
 */
final class EntityUpdater extends ZonePart {

    private final RideMotions rideMotions =
            new RideMotions(environment, config.game().kinds());

    EntityUpdater(ZoneServices services) {
        super(services);
    }

    /** For an entity that has come from another zone, or has just logged in. */
    EntityState onArrival(EntityState arriving, long nowMs) {
        Origin origin = arriving.teleportOrigin();
        EntityState entity = origin == null ? arriving : arriving.with(Correction.BY_GAME);
        if (origin != null
                && !world().terrain().geometry().isOpen(entity.motion().position())) {
            return undoTeleport(entity, origin, nowMs);
        }
        RuleEntity ruleEntity = toRuleEntity(entity, entity.track(world()));
        if (entity.isNpc()) {
            return apply(entity, ruleRunner.repath(ruleEntity, nowMs), nowMs);
        }
        if (entity.gameplay().joining()) {
            return applyNewestConstraints(apply(entity, ruleRunner.join(ruleEntity, nowMs), nowMs));
        }
        EntityState offered = offerConstraints(entity, nowMs);
        return origin == null ? offered : applyNewestConstraints(offered);
    }

    /**
     * Takes a rule's changes. If the rule has put the entity outside this zone, the result names the zone to hand it
     * to.
     */
    EntityState apply(EntityState entity, RuleEntity afterRule, long nowMs) {
        RuleEntity ruleEntity = rideMotions.afterRide(entity.riding(), afterRule, nowMs);
        Motion motion = ruleEntity.track().motion();
        EntityState changed = entity.with(ruleEntity.gameplay());
        if (ruleEntity.displaced()) {
            return displace(
                    changed,
                    ruleEntity,
                    !Objects.equals(entity.riding().seat(), changed.riding().seat()),
                    nowMs);
        }
        if (!entity.isNpc()) {
            boolean carried = changed.riding().isPassenger() && !motion.equals(entity.motion());
            return offerConstraints(
                    carried
                            ? changed.with(
                                    changed.verifierState().with(motion),
                                    changed.constraintHistory().applyAll())
                            : changed,
                    nowMs);
        }
        return motion.equals(entity.motion())
                ? changed
                : changed.moved(
                        entity.zone(),
                        entity.verifierState().with(motion),
                        MovementConstraintHistory.on(ruleEntity.track()),
                        null);
    }

    /**
     * For an entity that has been teleported or pushed. A change of seats does not refill its movement tolerance, or a
     * cheat could gain one with each mount and dismount.
     */
    private EntityState displace(EntityState entity, RuleEntity ruleEntity, boolean reseated, long nowMs) {
        Motion motion = ruleEntity.track().motion();
        ZoneGrid grid = world().grid();
        boolean sameWorld = ruleEntity.world().equals(key.world());
        ZoneKey zone = sameWorld
                ? grid.ownerAt(motion.position(), key)
                : grid.zoneAt(motion.position()).in(ruleEntity.world());
        List<Patch> patches = sameWorld ? world().terrain().patches() : List.of();
        MovementConstraintHistory history = entity.isNpc()
                ? MovementConstraintHistory.on(ruleEntity.track())
                : offer(entity, patches, nowMs).applyAll();
        MotionRules rules = world().rules();
        long correction = entity.verifierState().correction() + 1;
        VerifierState last = entity.verifierState();
        VerifierState displaced = reseated
                ? new VerifierState(
                        motion, Math.min(rules.allowanceM(), last.distanceLeftM()), last.climbLeftM(), correction)
                : new VerifierState(motion, rules.allowanceM(), rules.climbAllowanceM(), correction);
        if (zone.equals(key) || motion.walkMs() > InstantMotion.WALK_MS) {
            return entity.moved(zone, displaced, history, Correction.BY_GAME);
        }
        Vec3 from = Centimetres.roundPosition(entity.track(world()).positionAt(nowMs));
        Origin origin = new EntityState.Origin(key.world(), from);
        return entity.moved(zone, displaced, history, new Correction(0, Refusal.REFUSAL_UNSPECIFIED, origin));
    }

    /**
     * Records any change in the avatar's speed limit or the doors around it. The client is told with the next status.
     */
    private EntityState offerConstraints(EntityState entity, long nowMs) {
        MovementConstraintHistory history = offer(entity, world().terrain().patches(), nowMs);
        return history.newest().number() == entity.constraintHistory().newest().number()
                ? entity
                : entity.revised().with(entity.verifierState(), history);
    }

    /**
     * A door that was there all along, and has only now been discovered, applies at once, unless the client is still
     * within the grace period of an earlier change.
     */
    EntityState onPatchesChanged(EntityState entity, boolean discovered, long nowMs) {
        EntityState offered = offerConstraints(entity, nowMs);
        MovementConstraintHistory history = offered.constraintHistory();
        return discovered && entity.constraintHistory().offers().isEmpty()
                ? offered.with(offered.verifierState(), history.applyAll())
                : offered;
    }

    /** For an avatar that has hovered without a move, and has been put on the floor. */
    static EntityState afterHovering(EntityState entity, VerifierState putDown) {
        return applyNewestConstraints(entity.revised().with(putDown).with(new Correction(0, Refusal.REFUSAL_HOVERING)));
    }

    /** For an avatar whose client is about to be corrected, which also tells it the newest constraints. */
    static EntityState applyNewestConstraints(EntityState entity) {
        MovementConstraintHistory history = entity.constraintHistory().applyAll();
        Motion motion = entity.motion().walkMs() > 0
                ? entity.motion()
                : entity.motion().withMaxSpeed(history.applied().maxSpeed());
        return entity.with(entity.verifierState().with(motion), history);
    }

    /**
     * For a teleport into a closed door, which the rule could not see from its zone. The rule's other effects stand,
     * and it is logged as failed.
     */
    private EntityState undoTeleport(EntityState entity, Origin origin, long nowMs) {
        counters.count(RuleSandbox.Fault.RULES_FAILED);
        Vec3 goal = entity.motion().position();
        String problem = "cannot teleport to " + goal + " in " + key.world() + ", which is in a closed door";
        RuleLog log = config.game().log().about("the entity " + entity.id());
        log.failed("a teleport", new IllegalArgumentException(problem));
        Motion back = InstantMotion.at(Math.max(nowMs, entity.motion().timeMs()), origin.position())
                .withOrientation(entity.motion().orientation())
                .withMaxSpeed(entity.motion().maxSpeed());
        GameplayState gameplay = entity.revised().gameplay();
        RuleEntity returned = new RuleEntity(entity.id(), origin.world(), world().track(back), gameplay, true);
        return apply(entity, returned, nowMs).with(Correction.BY_GAME);
    }

    private MovementConstraintHistory offer(EntityState entity, List<Patch> patches, long nowMs) {
        return entity.constraintHistory()
                .offer(
                        config.game().kinds().speedOf(entity.gameplay()),
                        world().rules().maxSpeed(),
                        patches,
                        nowMs);
    }
}
