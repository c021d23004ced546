package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import java.util.List;

/**
 * Applies to an entity what the server, and not its client, has decided: the result of a rule, an arrival in the zone,
 * or new movement constraints (its speed limit, and the doors around it). Each method returns the entity as it is
 * afterwards.
 */
public final class EntityUpdater extends ZonePart {
    private final MotionRules rules;

    EntityUpdater(ZoneServices services) {
        super(services);
        this.rules = world().rules();
    }

    RuleEntity toRuleEntity(EntityState entity, Track track) {
        return new RuleEntity(entity.id(), key.world(), track, entity.gameplay(), false);
    }

    /** An NPC that a rule has spawned, in the zone that it is to begin in. */
    EntityState createNpc(RuleEntity npc, long nowMs) {
        Motion motion = npc.track().motion();
        ZoneKey zone = world().grid().ownerAt(motion.position(), key);
        return new EntityState(
                npc.id(),
                nowMs,
                zone,
                VerifierState.fresh(motion, rules),
                MovementConstraintHistory.on(npc.track()),
                0,
                null,
                npc.gameplay());
    }

    /** For an entity that has come from another zone, or has just logged in. */
    public EntityState onArrival(EntityState arriving, long nowMs) {
        EntityState.Origin origin = arriving.teleportOrigin();
        EntityState entity = origin == null ? arriving : withoutOrigin(arriving);
        RuleEntity ruleEntity = toRuleEntity(entity, entity.track(world()));
        if (origin != null && !world().terrain().isOpen(entity.motion().position())) {
            return undoTeleport(entity, origin, nowMs);
        }
        if (entity.isNpc()) {
            return apply(entity, ruleRunner.repath(ruleEntity, nowMs), nowMs);
        }
        if (entity.gameplay().joining()) {
            return applyNewestConstraints(apply(entity, ruleRunner.join(ruleEntity, nowMs), nowMs));
        }
        return origin == null
                ? offerConstraints(entity, nowMs)
                : applyNewestConstraints(offerConstraints(entity, nowMs));
    }

    /** Runs the game's leave rule for an avatar that has joined. */
    EntityState onLeave(EntityState entity, long nowMs) {
        return entity.isNpc() || entity.gameplay().joining()
                ? entity
                : entity.with(ruleRunner
                        .leave(toRuleEntity(entity, entity.track(world())), nowMs)
                        .gameplay());
    }

    /**
     * Takes a rule's changes. If the rule has put the entity outside this zone, the result names the zone to hand it
     * to.
     */
    EntityState apply(EntityState entity, RuleEntity ruleEntity, long nowMs) {
        Motion motion = ruleEntity.track().motion();
        EntityState changed = entity.with(ruleEntity.gameplay());
        if (!ruleEntity.displaced()) {
            if (!entity.isNpc()) {
                return offerConstraints(changed, nowMs);
            }
            return motion.equals(entity.motion())
                    ? changed
                    : changed.moved(
                            entity.zone(),
                            entity.verifierState().with(motion),
                            MovementConstraintHistory.on(ruleEntity.track()),
                            null);
        }
        ZoneGrid grid = world().grid();
        boolean sameWorld = ruleEntity.world().equals(key.world());
        ZoneKey zone = sameWorld
                ? grid.ownerAt(motion.position(), key)
                : grid.zoneAt(motion.position()).in(ruleEntity.world());
        MovementConstraintHistory constraintHistory = entity.isNpc()
                ? MovementConstraintHistory.on(ruleEntity.track())
                : offer(changed, sameWorld ? world().terrain().patches() : List.of(), nowMs)
                        .applyAll();
        VerifierState displaced = new VerifierState(
                motion,
                rules.allowanceM(),
                rules.climbAllowanceM(),
                entity.verifierState().correction() + 1);
        if (zone.equals(key) || motion.walkMs() > InstantMotion.WALK_MS) {
            return changed.moved(zone, displaced, constraintHistory, EntityState.Correction.BY_GAME);
        }
        Vec3 from = Centimetres.roundPosition(entity.track(world()).positionAt(nowMs));
        EntityState.Origin origin = new EntityState.Origin(key.world(), from);
        return changed.moved(
                zone, displaced, constraintHistory, new EntityState.Correction(0, Refusal.REFUSAL_UNSPECIFIED, origin));
    }

    /**
     * Records any change in the avatar's speed limit or the doors around it. The client is told with the next status.
     */
    EntityState offerConstraints(EntityState entity, long nowMs) {
        MovementConstraintHistory constraintHistory =
                offer(entity, world().terrain().patches(), nowMs);
        return constraintHistory.newest().number()
                        == entity.constraintHistory().newest().number()
                ? entity
                : entity.with(entity.gameplay().revised()).with(entity.verifierState(), constraintHistory);
    }

    /**
     * The same, but the change applies at once, unless the client is still within the grace period of an earlier one.
     */
    EntityState imposeConstraints(EntityState entity, long nowMs) {
        EntityState offered = offerConstraints(entity, nowMs);
        return entity.constraintHistory().offers().isEmpty()
                ? offered.with(
                        offered.verifierState(), offered.constraintHistory().applyAll())
                : offered;
    }

    /** For an avatar whose client is about to be corrected, which also tells it the newest constraints. */
    static EntityState applyNewestConstraints(EntityState entity) {
        MovementConstraintHistory constraintHistory = entity.constraintHistory().applyAll();
        Motion motion = entity.motion().walkMs() > 0
                ? entity.motion()
                : entity.motion().withMaxSpeed(constraintHistory.applied().maxSpeed());
        return entity.with(entity.verifierState().with(motion), constraintHistory);
    }

    /**
     * For a teleport into a closed door, which the rule could not see from its zone. The rule's other effects stand,
     * and it is logged as failed.
     */
    private EntityState undoTeleport(EntityState entity, EntityState.Origin origin, long nowMs) {
        counters.count(RuleSandbox.Fault.RULES_FAILED);
        config.game()
                .log()
                .about("the entity " + entity.id())
                .failed(
                        "a teleport",
                        new IllegalArgumentException("cannot teleport to "
                                + entity.motion().position() + " in " + key.world() + ", which is in a closed door"));
        Motion back = InstantMotion.at(Math.max(nowMs, entity.motion().timeMs()), origin.position())
                .withOrientation(entity.motion().orientation())
                .withMaxSpeed(entity.motion().maxSpeed());
        RuleEntity returned = new RuleEntity(
                entity.id(),
                origin.world(),
                world().track(back),
                entity.gameplay().revised(),
                true);
        return withoutOrigin(apply(entity, returned, nowMs));
    }

    private static EntityState withoutOrigin(EntityState entity) {
        return entity.moved(
                entity.zone(), entity.verifierState(), entity.constraintHistory(), EntityState.Correction.BY_GAME);
    }

    private MovementConstraintHistory offer(EntityState entity, List<Patch> patches, long nowMs) {
        return entity.constraintHistory()
                .offer(config.game().kinds().speedOf(entity.gameplay()), rules.maxSpeed(), patches, nowMs);
    }
}
