package dev.plesio.server.game;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Parting;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Zone;
import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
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

/** A game, checked and ready to run. Immutable, and shared by all zones of a node. */
public final class Gameplay {
    private static final Duration MAX_LINGER = Duration.ofMinutes(10);

    private final String name;
    private final Edition edition;

    private final Map<Integer, MessageType> types;
    private final List<KindRules> kinds;
    private final Map<Class<?>, KindRules> kindsByState = new HashMap<>();
    private final Map<String, GroupRules> groups;
    private final Map<String, Rules.Work<Message>> work;
    private final List<CommandType> commands;
    private final Meters meters;
    private final OptionalDouble rangeM;
    private final Sheet firstSheet;
    private final Catalogue catalogue;
    private final MotionRules loosest;

    private final RuleLog log;
    private final Lasting lasting;
    private final Rules.@Nullable LoginRule loginRule;
    private final Rules.@Nullable DisconnectRule disconnectRule;
    final List<Rules.ZoneRule> zoneRules;
    final List<Rules.EntityRule<Player>> joinRules;
    final List<Rules.EntityRule<Player>> leaveRules;
    final List<Rules.EntityRule<Player>> tamperingRules;
    final List<Rules.MoveRule> moveRules;
    final List<Rules.EntityRule<Player>> resumeRules;

    /**
     * Has a game define itself.
     *
     * @param settings overrides the defaults of the game's own settings
     * @throws DefinitionException if the definition is wrong
     */
    public Gameplay(String name, Game game, MotionRules usual, UnaryOperator<Message> settings, RuleLog log) {
        Definition definition = new Definition(usual, settings);
        game.define(definition);
        StateChecks.check(definition);
        this.name = name;
        this.edition = definition.edition();
        this.log = log;
        this.types = definition.types();
        // Number zero is the kind of a player in a game that declares none.
        this.kinds = Stream.concat(
                        Stream.of(new KindRules(0, Empty.getDefaultInstance(), true, usual)), definition.kinds.stream())
                .toList();
        definition.kinds.forEach(kind -> kindsByState.put(kind.prototype.getClass(), kind));
        this.groups = Map.copyOf(definition.groups);
        this.work = Map.copyOf(definition.work);
        this.commands = List.copyOf(definition.commands.values());
        this.meters = definition.meters;
        meters.complete();
        this.rangeM = definition.rangeM;
        this.firstSheet = definition.kinds.stream()
                .filter(kind -> kind.forPlayers)
                .findFirst()
                .map(kind -> Sheet.of(kind.number, kind.prototype))
                .orElse(Sheet.BLANK);
        this.zoneRules = List.copyOf(definition.zoneRules);
        this.leaveRules = List.copyOf(definition.leaveRules);
        this.moveRules = List.copyOf(definition.moveRules);
        this.joinRules = List.copyOf(definition.joinRules);
        this.resumeRules = List.copyOf(definition.resumeRules);
        this.loginRule = definition.loginRule;
        this.disconnectRule = definition.disconnectRule;
        this.lasting = new Lasting(definition);
        this.tamperingRules = List.copyOf(definition.tamperingRules);
        this.catalogue = new Catalogue(
                types.values().stream().map(MessageType::route).toList(),
                definition.kinds.stream()
                        .map(kind -> Wire.Kind.newBuilder()
                                .setName(kind.name())
                                .setMovement(Welcomes.write(kind.motion))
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

    public Edition edition() {
        return edition;
    }

    public RuleLog log() {
        return log;
    }

    public Lasting lasting() {
        return lasting;
    }

    public Meters meters() {
        return meters;
    }

    /** In the order of their names. */
    public List<CommandType> commands() {
        return commands;
    }

    public Optional<CommandType> command(String type) {
        return commands.stream().filter(command -> command.name().equals(type)).findFirst();
    }

    /** Empty if there is no such route, or the bytes are not its message. */
    public Optional<Message> parse(int route, byte[] payload) {
        return Optional.ofNullable(types.get(route)).flatMap(type -> type.parse(payload));
    }

    /** With the fields that no client sees. */
    public Message stateOf(Sheet sheet) {
        return Prototypes.parse(kind(sheet.kind()).prototype.getClass(), UnsafeByteOperations.unsafeWrap(sheet.whole()))
                .orElseThrow();
    }

    public Optional<Rules.LoginRule> loginRule() {
        return Optional.ofNullable(loginRule);
    }

    public boolean hasDisconnectRule() {
        return disconnectRule != null;
    }

    /** Whether a player can come to await an answer other than through an action. */
    public boolean playersAsk() {
        return kinds.stream().anyMatch(kind -> kind.forPlayers && kind.asks());
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    /** The rules of the kind with the largest threshold. A player may change kind while moves are in flight. */
    public MotionRules loosestMotionRules() {
        return loosest;
    }

    /** Whether any of the game's code runs in zones. If none does, they need not listen to each other. */
    public boolean hasRules() {
        return kinds.size() > 1
                || disconnectRule != null
                || !lasting.firstStarts().isEmpty()
                || Stream.of(zoneRules, resumeRules, joinRules, leaveRules, tamperingRules, moveRules)
                        .anyMatch(rules -> !rules.isEmpty())
                || types.values().stream()
                        .anyMatch(type -> type.rule() != null
                                && !Probes.include(type.prototype().getDescriptorForType()));
    }

    /** How far rules see. A zone listens only to those around it, and both ends of a query may be past a border. */
    public double rangeM(WorldInfo world) {
        return rangeM.orElse(hasRules() ? Math.min(world.viewRadiusM() + world.viewMarginM(), maxRangeM(world)) : 0);
    }

    /**
     * Checks what depends on the world's settings.
     *
     * @throws DefinitionException if the game does not fit them
     */
    public void checkFits(WorldInfo world) {
        if (rangeM(world) > maxRangeM(world)) {
            throw new DefinitionException("its query range is " + rangeM(world) + " m, but this world.zone-size allows "
                    + maxRangeM(world) + " m");
        }
        for (KindRules kind : kinds) {
            if (kind.maxSpeed > Math.max(world.rules().maxSpeed(), Gait.speedLimit(world))) {
                throw new DefinitionException("the maximum speed of " + kind.name() + " is " + kind.maxSpeed
                        + " m/s, but this world.zone-size allows " + Gait.speedLimit(world) + " m/s");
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

    public double speedOf(Persona persona) {
        return persona.gait().maxSpeed() == 0
                ? kind(persona.sheet().kind()).maxSpeed
                : persona.gait().maxSpeed();
    }

    /** Below zero if this version of the game has no rule for it. */
    long lingerMs(Zone zone, Player player, Parting parting) {
        if (disconnectRule == null) {
            return -1;
        }
        Duration length = disconnectRule.linger(zone, player, parting);
        if (length.isNegative() || length.compareTo(MAX_LINGER) > 0) {
            throw new IllegalArgumentException("a player lingers for up to ten minutes, and not for " + length);
        }
        return length.toMillis();
    }

    Optional<KindRules> kindNamed(String state) {
        return kinds.stream().skip(1).filter(kind -> kind.name().equals(state)).findFirst();
    }

    /** Empty for a kind that only another node's version of the game has. */
    Optional<GroupRules> groupNamed(String state) {
        return Optional.ofNullable(groups.get(state));
    }

    MessageType type(int route) {
        return Objects.requireNonNull(types.get(route));
    }

    /** The route of a message that a rule sends. */
    Wire.Route routeOf(Message message) {
        String type = message.getDescriptorForType().getFullName();
        return catalogue
                .route(type)
                .orElseThrow(() -> new IllegalArgumentException(type + " has no route in a file that the game named"));
    }

    Sheet firstSheet() {
        return firstSheet;
    }

    KindRules kindOf(Class<?> state) {
        KindRules kind = kindsByState.get(state);
        if (kind == null) {
            throw new IllegalArgumentException(state.getName() + " was not declared with Rules.players or Rules.npcs");
        }
        return kind;
    }

    Sheet sheetOf(Message state, boolean forPlayer) {
        KindRules kind = kindOf(state.getClass());
        if (kind.forPlayers != forPlayer) {
            throw new IllegalArgumentException(kind.name() + " is not a kind of " + (forPlayer ? "player" : "NPC"));
        }
        return Sheet.of(kind.number, state);
    }

    <S extends Message> S read(Class<S> wanted, int kind, byte[] state) {
        if (kindOf(wanted).number != kind) {
            throw new IllegalArgumentException(
                    "this entity is a " + kind(kind).name() + ", and not a " + Prototypes.nameOf(wanted));
        }
        return Prototypes.parse(wanted, UnsafeByteOperations.unsafeWrap(state)).orElseThrow();
    }

    /** Packs a message that some rule takes. Anything else is a mistake, which would otherwise pass in silence. */
    public Packed forRule(Message message) {
        Packed packed = Packed.of(message);
        if (kinds.stream().noneMatch(kind -> kind.handlers.handles(packed.type()))
                && groups.values().stream().noneMatch(group -> group.handlers.handles(packed.type()))) {
            throw new IllegalArgumentException(
                    "no kind has a rule for " + packed.type() + ". To reach a client, use deliver.");
        }
        return packed;
    }

    Mailbox.OfGroup mailboxOf(Group.Key group) {
        String kind = Prototypes.nameOf(group.kind());
        if (!groups.containsKey(kind)) {
            throw new IllegalArgumentException(kind + " was not declared with Rules.groups");
        }
        return new Mailbox.OfGroup(kind, group.name());
    }

    Rules.Work<Message> workFor(String type) {
        Rules.Work<Message> task = work.get(type);
        if (task == null) {
            throw new IllegalArgumentException(type + " was not declared with Rules.onCall");
        }
        return task;
    }

    private static double maxRangeM(WorldInfo world) {
        return world.grid().zoneSizeM() - 2 * ZoneGrid.HANDOFF_MARGIN_M;
    }
}
