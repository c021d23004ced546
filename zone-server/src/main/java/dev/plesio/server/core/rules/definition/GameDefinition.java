package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import dev.plesio.game.Game;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.persistence.PersistenceSchema;
import dev.plesio.server.core.rules.runtime.RuleLog;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;

/** A game's validated routes, kinds and rules. Immutable, and shared by all actors of a node. */
public final class GameDefinition {
    private final String name;
    private final GameManifest manifest;
    private final Map<Integer, MessageType> types;
    private final MessageRegistry registry;
    private final KindRegistry kinds;
    private final EventRules events;
    private final Map<String, Rules.Work<Message>> work;
    private final List<CommandType> commands;
    private final PersistenceSchema persistence;
    private final GameMetrics gameMetrics;
    private final OptionalDouble rangeM;
    private final RuleLog log;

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
        this.kinds = new KindRegistry(builder.kinds, builder.groups, defaultMotion);
        this.events = builder.eventRules();
        this.work = Map.copyOf(builder.work);
        this.commands = List.copyOf(builder.commands.values());
        this.gameMetrics = builder.gameMetrics;
        gameMetrics.complete();
        this.rangeM = builder.rangeM;
        this.persistence = new PersistenceSchema(manifest, builder.persistence(), kinds);
        this.registry = new MessageRegistry(
                types.values().stream().map(MessageType::route).toList(),
                kinds.declared().stream()
                        .map(kind -> Wire.Kind.newBuilder()
                                .setName(kind.name())
                                .setMovement(WelcomeCodec.write(kind.motionRules()))
                                .build())
                        .toList());
    }

    public String name() {
        return name;
    }

    public GameManifest manifest() {
        return manifest;
    }

    public KindRegistry kinds() {
        return kinds;
    }

    public EventRules events() {
        return events;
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

    public Optional<Rules.LoginRule> loginRule() {
        return Optional.ofNullable(events.onLogin());
    }

    public boolean hasDisconnectRule() {
        return events.onDisconnect() != null;
    }

    public MessageRegistry registry() {
        return registry;
    }

    /** Whether any of the game's code runs in zones. If not, zones need no ghosts from their neighbours. */
    public boolean hasRules() {
        return !kinds.declared().isEmpty()
                || events.anyInZones()
                || !persistence.firstStarts().isEmpty()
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
        for (KindRules kind : kinds.all()) {
            if (kind.maxSpeed() > Math.max(world.rules().maxSpeed(), Locomotion.speedLimit(world))) {
                throw new DefinitionException("the maximum speed of " + kind.name() + " is " + kind.maxSpeed()
                        + " m/s, but this world.zone-size allows " + Locomotion.speedLimit(world) + " m/s");
            }
            if (kind.touchRadiusM() > rangeM(world)) {
                throw new DefinitionException("the radius of touch of " + kind.name() + " is " + kind.touchRadiusM()
                        + " m, but the query range is " + rangeM(world) + " m");
            }
        }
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
