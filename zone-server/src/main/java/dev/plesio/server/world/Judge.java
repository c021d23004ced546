package dev.plesio.server.world;

import dev.plesio.game.Move;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Footing;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.server.game.Body;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.game.Guard;
import dev.plesio.server.game.Referee;
import dev.plesio.server.game.Stage;
import java.util.List;

/** Carries commands out for one zone, and makes avatars fit what rules have done. Each method returns the avatar as it is afterwards. */
final class Judge {
    private static final long LATE_MS = 1_000;

    /** Rounding a walk's start may overdraw the verifier's bucket. A start from a few milliseconds earlier does not. */
    private static final int WALK_TRIES = 20;

    final Referee referee;
    private final Gameplay game;
    private final Stage stage;
    private final MotionRules rules;
    private final Counters counters;
    private final Verifier verifier;

    Judge(WorldRules world, Stage stage, Referee referee, Counters counters) {
        this.game = world.game();
        this.stage = stage;
        this.rules = stage.world().rules();
        this.referee = referee;
        this.counters = counters;
        this.verifier = new Verifier(game.loosestMotionRules(), stage.world().terrain());
    }

    Body bodyOf(Avatar avatar, Track track) {
        return new Body(avatar.id(), stage.key().world(), track, avatar.persona(), false);
    }

    /** An NPC that a rule has spawned, in the zone that it is to begin in. */
    Avatar create(Body npc, long nowMs) {
        Motion motion = npc.track().motion();
        ZoneKey zone = stage.world().grid().ownerAt(motion.position(), stage.key());
        return new Avatar(
                npc.id(),
                nowMs,
                zone,
                Verified.fresh(motion, rules),
                Footholds.on(npc.track()),
                0,
                null,
                npc.persona());
    }

    /** Takes in one that has come from another zone, or has just logged in. */
    Avatar receive(Avatar arriving, long nowMs) {
        Avatar.Origin origin = arriving.teleportOrigin();
        Avatar avatar = origin == null ? arriving : withoutOrigin(arriving);
        Body body = bodyOf(avatar, avatar.track(stage.world()));
        if (origin != null && !stage.world().terrain().isOpen(avatar.motion().position())) {
            return undoTeleport(avatar, origin, nowMs);
        }
        if (avatar.isNpc()) {
            return adopt(avatar, referee.findWayAgain(body, nowMs), nowMs);
        }
        if (avatar.persona().joining()) {
            return bind(adopt(avatar, referee.join(body, nowMs), nowMs));
        }
        return origin == null ? offerFooting(avatar, nowMs) : bind(offerFooting(avatar, nowMs));
    }

    /** Its rule could not see a door so far away. So that rule's other effects stand, and it is logged as failed. */
    private Avatar undoTeleport(Avatar avatar, Avatar.Origin origin, long nowMs) {
        counters.count(Guard.Fault.RULES_FAILED);
        game.log()
                .about("the entity " + avatar.id())
                .failed(
                        "a teleport",
                        new IllegalArgumentException(
                                "cannot teleport to " + avatar.motion().position() + " in "
                                        + stage.key().world() + ", which is in a closed door"));
        Motion back = Motion.standing(Math.max(nowMs, avatar.motion().timeMs()), origin.position())
                .withOrientation(avatar.motion().orientation())
                .withMaxSpeed(avatar.motion().maxSpeed())
                .withWalkMs(1);
        Body returned = new Body(
                avatar.id(),
                origin.world(),
                stage.world().track(back),
                avatar.persona().revised(),
                true);
        return withoutOrigin(adopt(avatar, returned, nowMs));
    }

    private static Avatar withoutOrigin(Avatar avatar) {
        return avatar.moved(avatar.zone(), avatar.verified(), avatar.footholds(), Avatar.Pullback.BY_GAME);
    }

    Avatar seeOff(Avatar avatar, long nowMs) {
        return avatar.isNpc() || avatar.persona().joining()
                ? avatar
                : avatar.with(referee.leave(bodyOf(avatar, avatar.track(stage.world())), nowMs)
                        .persona());
    }

    /** If a rule has put it beyond this zone, the result names the zone that it is to be handed to. */
    Avatar adopt(Avatar avatar, Body body, long nowMs) {
        Motion motion = body.track().motion();
        Avatar changed = avatar.with(body.persona());
        if (!body.displaced()) {
            if (!avatar.isNpc()) {
                return offerFooting(changed, nowMs);
            }
            return motion.equals(avatar.motion())
                    ? changed
                    : changed.moved(avatar.zone(), avatar.verified().with(motion), Footholds.on(body.track()), null);
        }
        ZoneGrid grid = stage.world().grid();
        boolean sameWorld = body.world().equals(stage.key().world());
        ZoneKey zone = sameWorld
                ? grid.ownerAt(motion.position(), stage.key())
                : grid.zoneAt(motion.position()).in(body.world());
        Footholds footholds = avatar.isNpc()
                ? Footholds.on(body.track())
                : offer(changed, sameWorld ? stage.world().terrain().patches() : List.of(), nowMs)
                        .bindAll();
        Verified displaced = new Verified(
                motion,
                rules.allowanceM(),
                rules.climbAllowanceM(),
                avatar.verified().correction() + 1);
        if (zone.equals(stage.key()) || motion.walkMs() > 1) {
            return changed.moved(zone, displaced, footholds, Avatar.Pullback.BY_GAME);
        }
        Vec3 from = Centimetres.roundPosition(avatar.track(stage.world()).positionAt(nowMs));
        Avatar.Origin origin = new Avatar.Origin(stage.key().world(), from);
        return changed.moved(zone, displaced, footholds, new Avatar.Pullback(0, Refusal.REFUSAL_UNSPECIFIED, origin));
    }

    /** Tells the client, by way of its avatar, of any change in its speed or in the patches around it. */
    Avatar offerFooting(Avatar avatar, long nowMs) {
        Footholds footholds = offer(avatar, stage.world().terrain().patches(), nowMs);
        return footholds.newest().number() == avatar.footholds().newest().number()
                ? avatar
                : avatar.with(avatar.persona().revised())
                        .moved(avatar.zone(), avatar.verified(), footholds, avatar.pullback());
    }

    /** The same, and it binds at once, unless the client is still owed time for an earlier one. */
    Avatar imposeFooting(Avatar avatar, long nowMs) {
        Avatar offered = offerFooting(avatar, nowMs);
        return avatar.footholds().offers().isEmpty()
                ? offered.moved(
                        offered.zone(), offered.verified(), offered.footholds().bindAll(), offered.pullback())
                : offered;
    }

    Avatar obey(Avatar avatar, Track shown, Command command, long nowMs) {
        long number = command.number();
        long arrivalMs = command.arrivalMs();
        Avatar settled = avatar.after(number);
        Verified verified = avatar.verified();
        Track track = verified.stopping() == null
                ? shown
                : avatar.with(verified.withStopping(null)).track(stage.world());
        if (command.wish() instanceof Command.Move move) {
            if (verified.stopping() != null && move.motion().timeMs() < arrivalMs - rules.maxAgeMs()) {
                return LinkSilence.finish(settled, stage.world(), nowMs);
            }
            return move(settled.with(avatar.persona().withoutOldUtterances(nowMs)), track, move, command, nowMs);
        }
        if (command.wish() instanceof Command.Walk walk) {
            return walk(settled, track, walk, arrivalMs, nowMs);
        }
        if (command.wish() instanceof Command.Say say) {
            counters.count(Counters.Event.MESSAGES);
            long earliestMs = Math.max(command.earliestMs(), arrivalMs - rules.maxAgeMs());
            long actedMs = Math.max(
                    verified.finalMs(),
                    Math.max(earliestMs, Math.min(say.saying().actedMs(), arrivalMs)));
            return adopt(
                    settled.with(verified.actedAt(actedMs)),
                    referee.judge(bodyOf(avatar, track), number, say.saying().actedAt(actedMs), arrivalMs, nowMs),
                    nowMs);
        }
        return refuse(settled, track, ((Command.Refused) command.wish()).refusal(), arrivalMs, nowMs);
    }

    private Avatar move(Avatar avatar, Track track, Command.Move move, Command command, long nowMs) {
        long arrivalMs = command.arrivalMs();
        if (move.echo() != avatar.verified().correction()) {
            counters.count(Counters.Event.VOID_MOVES);
            return avatar;
        }
        // By its stamp and not its arrival, since a move may have been made in good time and then held up.
        Footholds overdue =
                avatar.footholds().offeredBy(Math.min(move.motion().timeMs(), arrivalMs) - rules.maxAgeMs());
        Footholds footholds = overdue.echoed(move.footing());
        Motion motion = move.motion().withMaxSpeed(footholds.bound().maxSpeed());
        Verifier.Verdict verdict =
                verify(avatar, track, overdue.bound(), motion, footholds.bound(), command.earliestMs(), arrivalMs);
        Refusal refusal = verdict.refusal();
        if (refusal != null) {
            return pullBack(avatar, verdict.state(), refusal);
        }
        Ruling ruling = check(
                avatar,
                track,
                verdict.state().motion().position(),
                verdict.state().motion(),
                nowMs);
        if (ruling.displaced) {
            return ruling.avatar;
        }
        if (!ruling.allowed) {
            Verified last = avatar.verified();
            Motion back = Motion.standing(
                            verdict.state().motion().timeMs(), last.motion().position())
                    .withOrientation(last.motion().orientation());
            return pullBack(ruling.avatar, last.correctedTo(back), Refusal.REFUSAL_BY_RULE);
        }
        counters.count(Counters.Event.MOVES);
        if (motion.timeMs() < arrivalMs - LATE_MS) {
            counters.count(Counters.Event.LATE_MOVES);
        }
        Footholds bound = ruling.avatar.footholds().echoed(footholds.bound().number());
        return ruling.avatar.moved(avatar.zone(), verdict.state(), bound, avatar.pullback());
    }

    /** The motion is the zone's own, yet it passes the verifier: a flood of walks must not gain by rounding. */
    private Avatar walk(Avatar avatar, Track track, Command.Walk walk, long arrivalMs, long nowMs) {
        if (walk.speed() > 0 && !stage.world().terrain().contains(walk.goal())) {
            return refuse(avatar, track, Refusal.REFUSAL_OUTSIDE_WORLD, arrivalMs, nowMs);
        }
        if (walk.echo() != avatar.verified().correction()
                || avatar.persona().gait().pushedUntilMs() > nowMs) {
            return refuse(avatar, track, Refusal.REFUSAL_OVERTAKEN, arrivalMs, nowMs);
        }
        Footholds footholds = avatar.footholds().bindAll();
        long startMs = Math.max(nowMs, avatar.verified().finalMs());
        for (int earlierMs = 0; earlierMs < WALK_TRIES; earlierMs++) {
            Motion motion = towards(
                            walk,
                            Centimetres.roundPosition(track.positionAt(startMs - earlierMs)),
                            startMs,
                            footholds.bound().maxSpeed())
                    .withOrientation(track.orientationAt(startMs))
                    .rounded();
            Verifier.Verdict verdict =
                    verify(avatar, track, avatar.footholds().bound(), motion, footholds.bound(), startMs, startMs);
            if (verdict.refusal() == null) {
                Ruling ruling = check(avatar, track, walk.speed() > 0 ? walk.goal() : motion.position(), motion, nowMs);
                if (ruling.displaced || !ruling.allowed) {
                    return refuse(
                            ruling.avatar,
                            track,
                            ruling.displaced ? Refusal.REFUSAL_OVERTAKEN : Refusal.REFUSAL_BY_RULE,
                            arrivalMs,
                            nowMs);
                }
                counters.count(Counters.Event.WALKS);
                Wire.Verdict.Builder answer = Wire.Verdict.newBuilder()
                        .setCommand(avatar.lastCommand())
                        .setMotion(Motions.write(motion));
                Footholds bound =
                        ruling.avatar.footholds().echoed(footholds.bound().number());
                return ruling.avatar
                        .with(referee.answer(bodyOf(ruling.avatar, track), answer, arrivalMs, nowMs)
                                .persona())
                        .moved(avatar.zone(), verdict.state(), bound, avatar.pullback());
            }
        }
        return refuse(avatar, track, Refusal.REFUSAL_TOO_FAST, arrivalMs, nowMs);
    }

    private Motion towards(Command.Walk walk, Vec3 from, long startMs, double maxSpeed) {
        double speed = Math.min(walk.speed(), rules.withMaxSpeed(maxSpeed).maxSpeed());
        double distanceM = from.groundDistanceTo(walk.goal());
        if (speed == 0 || distanceM == 0) {
            return Motion.standing(startMs, from).withWalkMs(1).withMaxSpeed(maxSpeed);
        }
        double lengthMs = Math.ceil(distanceM / speed * 1000);
        Vec3 way = walk.goal().minus(from);
        return Motion.walking(startMs, from, Vec3.of(way.x(), way.y()).times(1000 / lengthMs))
                .withWalkMs((int) Math.min(lengthMs, rules.horizonMs()))
                .withMaxSpeed(maxSpeed);
    }

    /** After a push, a move is judged from where that ended, at the player's own speed. */
    private Verifier.Verdict verify(
            Avatar avatar,
            Track track,
            Footing before,
            Motion motion,
            Footing footing,
            long earliestMs,
            long arrivalMs) {
        Verified last = avatar.verified();
        long pushedUntilMs = avatar.persona().gait().pushedUntilMs();
        if (last.motion().walkMs() > 0 && pushedUntilMs > last.motion().timeMs()) {
            last = last.with(Motion.standing(pushedUntilMs, track.positionAt(pushedUntilMs))
                            .withOrientation(last.motion().orientation())
                            .withMaxSpeed(avatar.footholds().bound().maxSpeed()))
                    .actedAt(last.actedMs() < pushedUntilMs ? 0 : last.actedMs());
        }
        return verifier.judge(last, before.patches(), motion, footing.patches(), earliestMs, arrivalMs);
    }

    /** What the game's own check has made of a move. */
    private record Ruling(Avatar avatar, boolean allowed, boolean displaced) {}

    private Ruling check(Avatar avatar, Track track, Vec3 to, Motion motion, long nowMs) {
        if (!referee.checksMoves()) {
            return new Ruling(avatar, true, false);
        }
        Vec3 velocity = motion.inBodyAxes() ? motion.orientation().toWorld(motion.velocity()) : motion.velocity();
        Referee.Checked checked =
                referee.checkMove(bodyOf(avatar, track), new Move(track.motion().position(), to, velocity), nowMs);
        return new Ruling(
                adopt(avatar, checked.body(), nowMs),
                checked.allowed(),
                checked.body().displaced());
    }

    private Avatar pullBack(Avatar avatar, Verified standing, Refusal refusal) {
        counters.count(refusal);
        return bind(avatar.moved(
                avatar.zone(), standing, avatar.footholds(), new Avatar.Pullback(avatar.lastCommand(), refusal)));
    }

    private Avatar refuse(Avatar avatar, Track track, Refusal refusal, long arrivalMs, long nowMs) {
        return avatar.with(referee.refuse(bodyOf(avatar, track), avatar.lastCommand(), refusal, arrivalMs, nowMs)
                .persona());
    }

    /** For an avatar whose client is about to be told where it is, and with that its newest footing. */
    private static Avatar bind(Avatar avatar) {
        Footholds footholds = avatar.footholds().bindAll();
        Motion motion = avatar.motion().walkMs() > 0
                ? avatar.motion()
                : avatar.motion().withMaxSpeed(footholds.bound().maxSpeed());
        return avatar.moved(avatar.zone(), avatar.verified().with(motion), footholds, avatar.pullback());
    }

    private Footholds offer(Avatar avatar, List<Patch> patches, long nowMs) {
        return avatar.footholds().offer(game.speedOf(avatar.persona()), rules.maxSpeed(), patches, nowMs);
    }
}
