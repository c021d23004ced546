package dev.plesio.server.core.rules.definition;

import static dev.plesio.server.core.rules.definition.DefinitionException.require;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Entity;
import dev.plesio.game.Kind;
import dev.plesio.game.Landing;
import dev.plesio.game.Place;
import dev.plesio.game.Ride;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.rules.runtime.EntityDraft;
import dev.plesio.server.core.rules.runtime.PlayerDraft;
import dev.plesio.server.core.rules.solids.SolidShape;
import it.unimi.dsi.fastutil.HashCommon;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state type, movement limits and rules of one kind of entity. It changes only during {@code Game.define}. */
public final class KindRules implements Kind<Subject> {
    private static final double MAX_TOUCH_RADIUS_M = 1_000;

    /** A rule that runs once in each period. */
    public record Periodic(String name, long periodMs, Rules.EntityRule<Subject> rule) {
        /**
         * When the rule next runs for an entity. The phase comes from the id, which spreads the load and is the same in
         * every zone.
         */
        public long nextAfter(long timeMs, long id) {
            return timeMs + periodMs - Math.floorMod(timeMs + (HashCommon.mix(id) >>> 16), periodMs);
        }
    }

    /** A rule for entering or leaving the places that have a given name or class. */
    public record AtPlace(String name, String place, boolean entering, Handler<Subject, Place> rule) {}

    public final Handlers<EntityDraft> handlers;
    public final List<AtPlace> placeRules = new ArrayList<>();
    public final List<Rules.EntityRule<Subject>> arrivalRules = new ArrayList<>();

    public final List<Handler<Subject, Landing>> landingRules = new ArrayList<>();

    private final int number;
    private final Message prototype;
    private final boolean forPlayers;

    private final List<Periodic> periodic = new ArrayList<>();
    private final Seating seating = new Seating();
    private @Nullable SolidShape shape;
    private MotionRules motion;
    private double maxSpeed;
    private double touchRadiusM;
    private double viewRadiusM;
    private @Nullable Handler<Subject, Entity> onTouch;

    KindRules(int number, Message prototype, boolean forPlayers, MotionRules defaultMotion) {
        this.number = number;
        this.prototype = prototype;
        this.forPlayers = forPlayers;
        this.handlers = new Handlers<>(name());
        this.motion = defaultMotion;
        this.maxSpeed = defaultMotion.maxSpeed();
        if (forPlayers) {
            // A verdict that depends on a transaction or a request is stored as its question, and given on its answer.
            handlers.onEncodedAnswer(
                    Wire.Verdict.class, (draft, answer) -> ((PlayerDraft) draft).finishVerdict(answer));
        }
    }

    @Override
    public Kind<Subject> maxSpeed(double metresPerSecond) {
        requireValue(metresPerSecond >= 0, "maximum speed", metresPerSecond + " m/s", "zero or more");
        maxSpeed = Locomotion.speed(metresPerSecond);
        return this;
    }

    public double maxSpeed() {
        return maxSpeed;
    }

    @Override
    public Kind<Subject> model(Model model) {
        requireMovedByClients("a model");
        motion = motion.withReckoning(model, motion.thresholdM(), motion.turnThresholdRad());
        return this;
    }

    @Override
    public Kind<Subject> threshold(double metres) {
        String range = "from 0.02 m to less than verify.allowance at world.max-speed, " + motion.allowanceM() + " m";
        requireValue(metres >= 0.02 && metres < motion.allowanceM(), "threshold", metres + " m", range);
        double roundedM = Centimetres.toMetres(Centimetres.of(metres));
        motion = motion.withReckoning(motion.model(), roundedM, motion.turnThresholdRad());
        return this;
    }

    @Override
    public Kind<Subject> turnThreshold(double degrees) {
        requireMovedByClients("a turn threshold");
        requireValue(degrees >= 0.5 && degrees <= 180, "turn threshold", degrees + " degrees", "from 0.5 to 180");
        motion = motion.withReckoning(motion.model(), motion.thresholdM(), Math.toRadians(degrees));
        return this;
    }

    @Override
    public Kind<Subject> solid(double widthM, double depthM, double heightM) {
        require(!forPlayers, name() + " is a kind of player, and only an NPC can be solid");
        require(shape == null, name() + " has two boxes");
        shape = SolidShape.of(prototype, widthM, depthM, heightM);
        return this;
    }

    @Override
    public Kind<Subject> openWhen(String field) {
        require(shape != null, name() + " must be solid before it can open");
        shape = Objects.requireNonNull(shape).openWhen(field);
        return this;
    }

    /** Null unless the kind is solid. */
    public @Nullable SolidShape shape() {
        return shape;
    }

    @Override
    public Kind<Subject> every(Duration period, Rules.EntityRule<Subject> rule) {
        boolean valid = period.compareTo(Duration.ofMillis(1)) >= 0 && period.compareTo(PendingTimers.MAX_DELAY) <= 0;
        requireValue(valid, "period", period.toString(), "from a millisecond to a year");
        periodic.add(new Periodic(name() + " every " + period.toMillis() + " ms", period.toMillis(), rule));
        return this;
    }

    @Override
    public <M extends Message> Kind<Subject> on(Class<M> type, Handler<Subject, M> rule) {
        handlers.on(type, (draft, message) -> rule.handle(draft.zone(), draft, message));
        return this;
    }

    @Override
    public <M extends Message> Kind<Subject> onQuestion(Class<M> type, Responder<Subject, M> rule) {
        handlers.onQuestion(type, (draft, question) -> rule.reply(draft.zone(), draft, question));
        return this;
    }

    @Override
    public <M extends Message> Kind<Subject> onRequest(Class<M> type, RequestRule<Subject, M> rule) {
        handlers.onRequest(type, (draft, request) -> rule.judge(draft.zone(), draft, request));
        return this;
    }

    @Override
    public <Q extends Message> Kind<Subject> onAnswer(Class<Q> question, Handler<Subject, Answer<Q>> rule) {
        handlers.onAnswer(question, (draft, answer) -> rule.handle(draft.zone(), draft, answer));
        return this;
    }

    @Override
    public Kind<Subject> onEnter(String place, Handler<Subject, Place> rule) {
        placeRules.add(new AtPlace(name() + " entering " + place, place, true, rule));
        return this;
    }

    @Override
    public Kind<Subject> onExit(String place, Handler<Subject, Place> rule) {
        placeRules.add(new AtPlace(name() + " leaving " + place, place, false, rule));
        return this;
    }

    @Override
    public Kind<Subject> onTouch(double radiusM, Handler<Subject, Entity> rule) {
        boolean valid = radiusM > 0 && radiusM <= MAX_TOUCH_RADIUS_M;
        requireValue(valid, "radius of touch", radiusM + " m", "above zero, and within the query range");
        require(onTouch == null, name() + " has two rules for touches");
        touchRadiusM = radiusM;
        onTouch = rule;
        return this;
    }

    @Override
    public Kind<Subject> onArrive(Rules.EntityRule<Subject> rule) {
        require(!forPlayers, name() + " is a kind of player, and only an NPC arrives");
        arrivalRules.add(rule);
        return this;
    }

    @Override
    public Kind<Subject> onLand(Handler<Subject, Landing> rule) {
        require(forPlayers, name() + " is a kind of NPC, and only a player falls");
        landingRules.add(rule);
        return this;
    }

    @Override
    public Kind<Subject> viewRadius(double metres) {
        requireValue(metres >= 1, "view radius", metres + " m", "at least 1 m");
        viewRadiusM = Centimetres.toMetres(Centimetres.of(metres));
        return this;
    }

    /** Zero if it is the world's. */
    public double viewRadiusM() {
        return viewRadiusM;
    }

    @Override
    public Kind<Subject> seat(String name, Vec3 offset) {
        seating.add(name(), name, offset);
        if (motion.turnThresholdRad() == 0) {
            // A turn moves the seats, so others must hear of it.
            motion = motion.withReckoning(motion.model(), motion.thresholdM(), MotionRules.USUAL_TURN_THRESHOLD_RAD);
        }
        return this;
    }

    @Override
    public Kind<Subject> onMount(Handler<Subject, Ride> rule) {
        seating.mountRules.add(rule);
        return this;
    }

    @Override
    public Kind<Subject> onDismount(Handler<Subject, Ride> rule) {
        seating.dismountRules.add(rule);
        return this;
    }

    @Override
    public Kind<Subject> onMountRefused(Handler<Subject, String> rule) {
        seating.refusalRules.add(rule);
        return this;
    }

    public Seating seating() {
        return seating;
    }

    /** Whether a client can move an entity of this kind, as its avatar or as its mount. */
    boolean isMovedByClients() {
        return forPlayers || seating.hasSeats();
    }

    public String name() {
        return prototype.getDescriptorForType().getFullName();
    }

    /** Its number on the wire. */
    public int number() {
        return number;
    }

    /** The default instance of its state type. */
    public Message prototype() {
        return prototype;
    }

    public boolean isForPlayers() {
        return forPlayers;
    }

    public MotionRules motionRules() {
        return motion;
    }

    public @Nullable Handler<Subject, Entity> touchRule() {
        return onTouch;
    }

    /** Zero if the kind has no rule for touches. */
    public double touchRadiusM() {
        return touchRadiusM;
    }

    public List<Periodic> periodic() {
        return periodic;
    }

    public boolean hasPlaceRules() {
        return !placeRules.isEmpty();
    }

    public boolean hasRuleFor(Place place) {
        return placeRules.stream().anyMatch(rule -> place.is(rule.place));
    }

    /** The kind as the welcome lists it. */
    Wire.Kind toWire() {
        require(shape == null || !seating.hasSeats(), name() + " is solid, and so can have no seats");
        require(shape == null || viewRadiusM == 0, name() + " is solid, and so can have no view radius of its own");
        return (shape == null ? Wire.Kind.newBuilder() : Wire.Kind.newBuilder().setBox(shape.size()))
                .setName(name())
                .setMovement(WelcomeCodec.write(motion))
                .setViewRadiusCm(Centimetres.of(viewRadiusM))
                .build();
    }

    private void requireMovedByClients(String what) {
        require(
                isMovedByClients(),
                name() + " is a kind of NPC, and has " + what + " only once it has a seat to be driven from");
    }

    private void requireValue(boolean valid, String what, String value, String expected) {
        require(valid, "the " + what + " of " + name() + " is " + value + ", but must be " + expected);
    }
}
