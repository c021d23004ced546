package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Group;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.server.core.entity.CachedMessage;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.rules.solids.SolidShape;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.worldstate.WorldRules;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A game's kinds of entity and group. Finds a kind by number, class or name, and encodes its states. Immutable. */
public final class KindRegistry {
    /** Kind zero is the stateless player of a game that declares no kind of player. */
    private final List<KindRules> byNumber;

    private final Map<Class<?>, KindRules> byStateClass = new HashMap<>();
    private final Map<String, GroupRules> groups;
    private final Map<String, WorldRules> worldStates;
    private final Set<String> handled = new HashSet<>();
    private final EncodedState initialPlayerState;
    private final MotionRules loosestMotionRules;
    private final double solidReachM;

    KindRegistry(
            List<KindRules> declared,
            Map<String, GroupRules> groups,
            Map<String, WorldRules> worldStates,
            MotionRules defaultMotion) {
        this.byNumber = Stream.concat(
                        Stream.of(new KindRules(0, Empty.getDefaultInstance(), true, defaultMotion)), declared.stream())
                .toList();
        declared.forEach(kind -> byStateClass.put(kind.prototype().getClass(), kind));
        this.solidReachM = declared.stream()
                .map(KindRules::shape)
                .mapToDouble(shape -> shape == null ? 0 : shape.reachM())
                .max()
                .orElse(0);
        this.groups = Map.copyOf(groups);
        this.worldStates = Collections.unmodifiableMap(new TreeMap<>(worldStates));
        declared.forEach(kind -> handled.addAll(kind.handlers.types()));
        groups.values().forEach(group -> handled.addAll(group.handlers().types()));
        this.initialPlayerState = declared.stream()
                .filter(KindRules::isForPlayers)
                .findFirst()
                .map(kind -> EncodedState.of(kind.number(), kind.prototype()))
                .orElse(EncodedState.BLANK);
        this.loosestMotionRules = byNumber.stream()
                .filter(KindRules::isMovedByClients)
                .map(KindRules::motionRules)
                .max(Comparator.comparingDouble(MotionRules::thresholdM))
                .orElseThrow();
    }

    /** The kinds of entity that the game has declared, in order. */
    public List<KindRules> declared() {
        return byNumber.subList(1, byNumber.size());
    }

    public boolean haveSolids() {
        return solidReachM > 0;
    }

    /** How far any kind's box reaches from its entity's position, along either axis of the ground. */
    public double solidReachM() {
        return solidReachM;
    }

    /** Null unless the entity is solid. */
    public @Nullable SolidShape shapeOf(GameplayState gameplay) {
        return get(gameplay.encodedState().kind()).shape();
    }

    public Collection<GroupRules> groups() {
        return groups.values();
    }

    /** The kinds of group that own a world-wide state, sorted by name. */
    public Map<String, WorldRules> worldStates() {
        return worldStates;
    }

    public KindRules get(int number) {
        return byNumber.get(number);
    }

    /** The kind that has this state type. Throws if there is none. */
    public KindRules of(Class<?> state) {
        KindRules kind = byStateClass.get(state);
        if (kind == null) {
            throw new IllegalArgumentException(state.getName() + " was not declared with Rules.players or Rules.npcs");
        }
        return kind;
    }

    public Optional<KindRules> named(String state) {
        return declared().stream().filter(kind -> kind.name().equals(state)).findFirst();
    }

    /** Empty if the kind is unknown, as when only another node's version of the game has it. */
    public Optional<GroupRules> groupNamed(String state) {
        return Optional.ofNullable(groups.get(state));
    }

    /** The address of a group's actor. Throws if its kind is not declared. */
    public ActorAddress.OfGroup addressOf(Group.Key group) {
        String kind = Prototypes.nameOf(group.kind());
        if (!groups.containsKey(kind)) {
            throw new IllegalArgumentException(kind + " was not declared with Rules.groups");
        }
        if (worldStates.containsKey(kind) && !group.name().equals(Group.WORLD)) {
            throw new IllegalArgumentException(kind + " is a world-wide state, whose one group is Group.ofWorld");
        }
        return new ActorAddress.OfGroup(kind, group.name());
    }

    /** The empty state of the first kind of player. */
    public EncodedState initialPlayerState() {
        return initialPlayerState;
    }

    /** Encodes an entity's next state. Throws if it is a player's kind where an NPC's is needed, or the reverse. */
    public EncodedState encode(EncodedState before, Message state, boolean forPlayer) {
        KindRules kind = of(state.getClass());
        if (kind.isForPlayers() != forPlayer) {
            throw new IllegalArgumentException(kind.name() + " is not a kind of " + (forPlayer ? "player" : "NPC"));
        }
        return before.then(kind.number(), state);
    }

    /** Decodes a whole state, including the fields that no client sees. */
    public Message decode(EncodedState state) {
        return state.message().as(get(state.kind()).prototype().getClass());
    }

    /** Decodes a state for a rule. Throws if the entity is not of the kind that the rule expects. */
    public <S extends Message> S decode(Class<S> expected, int kind, CachedMessage state) {
        if (of(expected).number() != kind) {
            throw new IllegalArgumentException(
                    "this entity is a " + get(kind).name() + ", and not a " + Prototypes.nameOf(expected));
        }
        return state.as(expected);
    }

    /** Whether any kind of entity or group has a rule for a message type. */
    public boolean anyHandles(String type) {
        return handled.contains(type);
    }

    /** Encodes a message for a rule. Throws if no rule handles its type, since it would be dropped silently. */
    public EncodedMessage encodeForRule(Message message) {
        EncodedMessage encoded = EncodedMessage.of(message);
        if (!anyHandles(encoded.type())) {
            throw new IllegalArgumentException(
                    "no kind has a rule for " + encoded.type() + ". To reach a client, use deliver.");
        }
        return encoded;
    }

    /** See {@link Locomotion#speedOr}. */
    public double speedOf(GameplayState gameplay) {
        return gameplay.locomotion().speedOr(get(gameplay.encodedState().kind()).maxSpeed());
    }

    /** Empty for a player in a game that has no kind for players. */
    public Optional<KindRules> kindOf(Entity entity) {
        return declared().stream()
                .filter(kind -> entity.is(kind.prototype().getClass()))
                .findFirst();
    }

    /** Throws unless an entity's kind has this seat. */
    public void requireSeat(Entity carrier, String seat) {
        Set<String> seats = kindOf(carrier).map(kind -> kind.seating().names()).orElse(Set.of());
        if (!seats.contains(seat)) {
            throw new IllegalArgumentException(
                    "the carrier has no seat \"" + seat + "\". Its seats are " + seats + ".");
        }
    }

    public boolean haveSeats() {
        return byNumber.stream().anyMatch(kind -> kind.seating().hasSeats());
    }

    /** Whether a player may be waiting for an answer at logout, for an {@code onAnswer} rule or after {@code Verdict.ask}. */
    public boolean playersCanAsk() {
        // Each kind of player has one such rule of the server's own, for verdicts.
        return byNumber.stream()
                        .anyMatch(kind ->
                                kind.handlers.responds() || (kind.isForPlayers() && kind.handlers.answerRules() > 1))
                || groups.values().stream().anyMatch(group -> group.handlers().responds());
    }

    /**
     * The motion rules of the kind of player with the largest threshold. Used where the kind is uncertain, since a
     * player may change kind while its moves are in flight.
     */
    public MotionRules loosestMotionRules() {
        return loosestMotionRules;
    }
}
