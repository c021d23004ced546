package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Place;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.rules.runtime.EntityDraft;
import dev.plesio.server.core.rules.runtime.PlayerDraft;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state type, movement limits and rules of one kind of entity. It changes only during {@code Game.define}. */
public final class KindRules {
    /** A rule that runs once in each period. */
    public record Periodic(String name, long periodMs, Consumer<EntityDraft> rule) {
        /**
         * When the rule next runs for an entity. The phase comes from the id, which spreads the load and is the same in
         * every zone.
         */
        public long nextAfter(long timeMs, long id) {
            return timeMs + periodMs - Math.floorMod(timeMs + (HashCommon.mix(id) >>> 16), periodMs);
        }
    }

    /** A rule for entering or leaving the places that have a given name or class. */
    public record AtPlace(String name, String place, boolean entering, BiConsumer<EntityDraft, Place> rule) {}

    public record Touch(double radiusM, BiConsumer<EntityDraft, Entity> rule) {}

    private final int number;
    private final Message prototype;
    private final boolean forPlayers;
    private final Handlers<EntityDraft> handlers;
    private final List<AtPlace> atPlaces = new ArrayList<>();
    private final List<Consumer<EntityDraft>> onArrival = new ArrayList<>();
    private final List<Periodic> periodic = new ArrayList<>();
    private MotionRules motion;
    private double maxSpeed;

    private @Nullable Touch touch;

    KindRules(int number, Message prototype, boolean forPlayers, MotionRules defaultMotion) {
        this.number = number;
        this.prototype = prototype;
        this.forPlayers = forPlayers;
        this.handlers = new Handlers<>(name());
        this.motion = defaultMotion;
        this.maxSpeed = defaultMotion.maxSpeed();
        if (forPlayers) {
            // A verdict that depends on a transaction is stored as that transaction's question, and given on its
            // answer.
            handlers.onAnswer(
                    Wire.Verdict.class, (draft, answer) -> ((PlayerDraft) draft).finishAfterTransaction(answer));
        }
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

    public double maxSpeed() {
        return maxSpeed;
    }

    public Handlers<EntityDraft> handlers() {
        return handlers;
    }

    public List<AtPlace> placeRules() {
        return atPlaces;
    }

    public List<Consumer<EntityDraft>> arrivalRules() {
        return onArrival;
    }

    public @Nullable Touch touchRule() {
        return touch;
    }

    void setMotionRules(MotionRules rules) {
        motion = rules;
    }

    void setMaxSpeed(double metresPerSecond) {
        maxSpeed = metresPerSecond;
    }

    void setTouchRule(Touch rule) {
        touch = rule;
    }

    void addPlaceRule(AtPlace rule) {
        atPlaces.add(rule);
    }

    void addArrivalRule(Consumer<EntityDraft> rule) {
        onArrival.add(rule);
    }

    void every(long periodMs, Consumer<EntityDraft> rule) {
        periodic.add(new Periodic(name() + " every " + periodMs + " ms", periodMs, rule));
    }

    public List<Periodic> periodic() {
        return periodic;
    }

    /** When the first of its periodic rules next runs for an entity. */
    public long nextPeriodAfter(long timeMs, long id) {
        long nextMs = Long.MAX_VALUE;
        for (int i = 0; i < periodic.size(); i++) {
            nextMs = Math.min(nextMs, periodic.get(i).nextAfter(timeMs, id));
        }
        return nextMs;
    }

    /** Whether the game has an {@code onAnswer} rule for this kind. */
    boolean hasAnswerRules() {
        return handlers.answerRules() > (forPlayers ? 1 : 0);
    }

    /** Zero if the kind has no rule for touches. */
    public double touchRadiusM() {
        return touch == null ? 0 : touch.radiusM;
    }

    public boolean hasPlaceRules() {
        return !atPlaces.isEmpty();
    }

    public boolean hasRuleFor(Place place) {
        return atPlaces.stream().anyMatch(rule -> place.is(rule.place));
    }
}
