package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Parting;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Zone;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.persistence.PersistenceSchema;
import dev.plesio.server.core.rules.runtime.RuleLog;
import dev.plesio.server.core.runtime.ActorAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A game's validated kinds, routes and rules. Immutable, and shared by all actors of a node. */
public final class GameDefinition {
    private static final Duration MAX_LINGER = Duration.ofMinutes(10);

    private final String name;
    private final GameManifest manifest;

    private final Map<Integer, MessageType> types;
    private final List<KindRules> kinds;
    private final Map<Class<?>, KindRules> kindsByState = new HashMap<>();
    private final Map<String, GroupRules> groups;
    private final Map<String, Rules.Work<Message>> work;
    private final List<CommandType> commands;
    private final GameMetrics gameMetrics;
    private final OptionalDouble rangeM;
    private final EncodedState initialPlayerState;
    private final MessageRegistry registry;
    private final MotionRules loosest;

    private final RuleLog log;
    private final PersistenceSchema persistence;
    private final Rules.@Nullable LoginRule loginRule;
    private final Rules.@Nullable DisconnectRule disconnectRule;
    public final List<Rules.ZoneRule> zoneRules;
    public final List<Rules.EntityRule<Player>> joinRules;
    public final List<Rules.EntityRule<Player>> leaveRules;
    public final List<Rules.EntityRule<Player>> tamperingRules;
    public final List<Rules.MoveRule> moveRules;
    public final List<Rules.EntityRule<Player>> resumeRules;

    /**
     * Calls {@link Game#define}, and validates the result.
     *
     * @param settings applies the operator's overrides to the defaults of the game's own settings
     * @throws DefinitionException if the definition is invalid
     */
    public GameDefinition(
            String name, Game game, MotionRules defaultMotion, UnaryOperator<Message> settings, RuleLog log) {
        GameBuilder builder = new GameBuilder(defaultMotion, settings);
        game.define(builder);
        StateChecks.check(builder);
        this.name = name;
        this.manifest = builder.manifest();
        this.log = log;
        this.types = builder.types();
        // Kind zero is the stateless player of a game that declares no kind of player.
        this.kinds = Stream.concat(
                        Stream.of(new KindRules(0, Empty.getDefaultInstance(), true, defaultMotion)),
                        builder.kinds.stream())
                .toList();
        builder.kinds.forEach(kind -> kindsByState.put(kind.prototype.getClass(), kind));
        this.groups = Map.copyOf(builder.groups);
        this.work = Map.copyOf(builder.work);
        this.commands = List.copyOf(builder.commands.values());
        this.gameMetrics = builder.gameMetrics;
        gameMetrics.complete();
        this.rangeM = builder.rangeM;
        this.initialPlayerState = builder.kinds.stream()
                .filter(kind -> kind.forPlayers)
                .findFirst()
                .map(kind -> EncodedState.of(kind.number, kind.prototype))
                .orElse(EncodedState.BLANK);
        this.zoneRules = List.copyOf(builder.zoneRules);
        this.leaveRules = List.copyOf(builder.leaveRules);
        this.moveRules = List.copyOf(builder.moveRules);
        this.joinRules = List.copyOf(builder.joinRules);
        this.resumeRules = List.copyOf(builder.resumeRules);
        this.loginRule = builder.loginRule;
        this.disconnectRule = builder.disconnectRule;
        this.persistence = new PersistenceSchema(builder);
        this.tamperingRules = List.copyOf(builder.tamperingRules);
        this.registry = new MessageRegistry(
                types.values().stream().map(MessageType::route).toList(),
                builder.kinds.stream()
                        .map(kind -> Wire.Kind.newBuilder()
                                .setName(kind.name())
                                .setMovement(WelcomeCodec.write(kind.motion))
                                .build())
                        .toList());
        this.loosest = kinds.stream()
                .filter(kind -> kind.forPlayers)
                .map(kind -> kind.motion)
                .max(Comparator.comparingDouble(MotionRules::thresholdM))
                .orElseThrow();
    }

    public String name() {
        return name;
    }

    public GameManifest manifest() {
        return manifest;
    }

    public RuleLog log() {
        return log;
    }

    public PersistenceSchema persistence() {
        return persistence;
    }

    public GameMetrics gameMetrics() {
        return gameMetrics;
    }

    /** The admin commands, sorted by name. */
    public List<CommandType> commands() {
        return commands;
    }

    public Optional<CommandType> command(String type) {
        return commands.stream().filter(command -> command.name().equals(type)).findFirst();
    }

    /** Parses a client's message. Empty if the route does not exist or the payload is invalid. */
    public Optional<Message> parse(int route, byte[] payload) {
        return Optional.ofNullable(types.get(route)).flatMap(type -> type.parse(payload));
    }

    /** Decodes a whole state, including the fields that no client sees. */
    public Message stateOf(EncodedState encodedState) {
        return Prototypes.parse(
                        kind(encodedState.kind()).prototype.getClass(),
                        UnsafeByteOperations.unsafeWrap(encodedState.whole()))
                .orElseThrow();
    }

    public Optional<Rules.LoginRule> loginRule() {
        return Optional.ofNullable(loginRule);
    }

    public boolean hasDisconnectRule() {
        return disconnectRule != null;
    }

    /** Whether the game has an {@code onAnswer} rule for players, who may then be waiting for an answer at logout. */
    public boolean playersAsk() {
        return kinds.stream().anyMatch(kind -> kind.forPlayers && kind.asks());
    }

    public MessageRegistry registry() {
        return registry;
    }

    /**
     * The motion rules of the kind of player with the largest threshold. Used where the kind is uncertain, since a
     * player may change kind while its moves are in flight.
     */
    public MotionRules loosestMotionRules() {
        return loosest;
    }

    /** Whether any of the game's code runs in zones. If not, zones need no ghosts from their neighbours. */
    public boolean hasRules() {
        return kinds.size() > 1
                || disconnectRule != null
                || !persistence.firstStarts().isEmpty()
                || Stream.of(zoneRules, resumeRules, joinRules, leaveRules, tamperingRules, moveRules)
                        .anyMatch(rules -> !rules.isEmpty())
                || types.values().stream()
                        .anyMatch(type -> type.rule() != null
                                && !ProbeRules.include(type.prototype().getDescriptorForType()));
    }

    /** The range of spatial queries, in metres. */
    public double rangeM(WorldInfo world) {
        return rangeM.orElse(hasRules() ? Math.min(world.viewRadiusM() + world.viewMarginM(), maxRangeM(world)) : 0);
    }

    /**
     * Checks the game's speeds and ranges against the world's settings.
     *
     * @throws DefinitionException if one is too large
     */
    public void checkFits(WorldInfo world) {
        if (rangeM(world) > maxRangeM(world)) {
            throw new DefinitionException("its query range is " + rangeM(world) + " m, but this world.zone-size allows "
                    + maxRangeM(world) + " m");
        }
        for (KindRules kind : kinds) {
            if (kind.maxSpeed > Math.max(world.rules().maxSpeed(), Locomotion.speedLimit(world))) {
                throw new DefinitionException("the maximum speed of " + kind.name() + " is " + kind.maxSpeed
                        + " m/s, but this world.zone-size allows " + Locomotion.speedLimit(world) + " m/s");
            }
            if (kind.touchRadiusM() > rangeM(world)) {
                throw new DefinitionException("the radius of touch of " + kind.name() + " is " + kind.touchRadiusM()
                        + " m, but the query range is " + rangeM(world) + " m");
            }
        }
    }

    public KindRules kind(int number) {
        return kinds.get(number);
    }

    public double speedOf(GameplayState gameplay) {
        return gameplay.locomotion().maxSpeed() == 0
                ? kind(gameplay.encodedState().kind()).maxSpeed
                : gameplay.locomotion().maxSpeed();
    }

    /** Runs the {@code onDisconnect} rule, and returns how long the avatar stays. Negative if there is no such rule. */
    public long lingerMs(Zone zone, Player player, Parting parting) {
        if (disconnectRule == null) {
            return -1;
        }
        Duration length = disconnectRule.linger(zone, player, parting);
        if (length.isNegative() || length.compareTo(MAX_LINGER) > 0) {
            throw new IllegalArgumentException("a player lingers for up to ten minutes, and not for " + length);
        }
        return length.toMillis();
    }

    public Optional<KindRules> kindNamed(String state) {
        return kinds.stream().skip(1).filter(kind -> kind.name().equals(state)).findFirst();
    }

    /** Empty if the kind is unknown, as when only another node's version of the game has it. */
    public Optional<GroupRules> groupNamed(String state) {
        return Optional.ofNullable(groups.get(state));
    }

    public MessageType type(int route) {
        return Objects.requireNonNull(types.get(route));
    }

    /** Returns the route of a message, and throws if it has none. */
    public Wire.Route routeOf(Message message) {
        String type = message.getDescriptorForType().getFullName();
        return registry.route(type)
                .orElseThrow(() -> new IllegalArgumentException(type + " has no route in a file that the game named"));
    }

    public EncodedState initialPlayerState() {
        return initialPlayerState;
    }

    public KindRules kindOf(Class<?> state) {
        KindRules kind = kindsByState.get(state);
        if (kind == null) {
            throw new IllegalArgumentException(state.getName() + " was not declared with Rules.players or Rules.npcs");
        }
        return kind;
    }

    public EncodedState encode(Message state, boolean forPlayer) {
        KindRules kind = kindOf(state.getClass());
        if (kind.forPlayers != forPlayer) {
            throw new IllegalArgumentException(kind.name() + " is not a kind of " + (forPlayer ? "player" : "NPC"));
        }
        return EncodedState.of(kind.number, state);
    }

    public <S extends Message> S read(Class<S> wanted, int kind, byte[] state) {
        if (kindOf(wanted).number != kind) {
            throw new IllegalArgumentException(
                    "this entity is a " + kind(kind).name() + ", and not a " + Prototypes.nameOf(wanted));
        }
        return Prototypes.parse(wanted, UnsafeByteOperations.unsafeWrap(state)).orElseThrow();
    }

    /** Encodes a message for a rule. Throws if no rule handles its type, since it would be dropped silently. */
    public EncodedMessage forRule(Message message) {
        EncodedMessage encoded = EncodedMessage.of(message);
        if (kinds.stream().noneMatch(kind -> kind.handlers.handles(encoded.type()))
                && groups.values().stream().noneMatch(group -> group.handlers.handles(encoded.type()))) {
            throw new IllegalArgumentException(
                    "no kind has a rule for " + encoded.type() + ". To reach a client, use deliver.");
        }
        return encoded;
    }

    public ActorAddress.OfGroup mailboxOf(Group.Key group) {
        String kind = Prototypes.nameOf(group.kind());
        if (!groups.containsKey(kind)) {
            throw new IllegalArgumentException(kind + " was not declared with Rules.groups");
        }
        return new ActorAddress.OfGroup(kind, group.name());
    }

    public Rules.Work<Message> workFor(String type) {
        Rules.Work<Message> task = work.get(type);
        if (task == null) {
            throw new IllegalArgumentException(type + " was not declared with Rules.onCall");
        }
        return task;
    }

    /** A zone has ghosts only from adjacent zones, and both ends of a query may be past a border by the margin. */
    private static double maxRangeM(WorldInfo world) {
        return world.grid().zoneSizeM() - 2 * ZoneGrid.HANDOFF_MARGIN_M;
    }
}
