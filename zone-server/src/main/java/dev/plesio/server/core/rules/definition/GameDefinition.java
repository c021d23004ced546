package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import dev.plesio.game.Game;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.persistence.PersistenceSchema;
import dev.plesio.server.core.rules.supervision.RuleLog;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;

/**
 * A game's validated routes, kinds and rules. Never modified, and shared by all actors of a node.
 *
 * @param types the message types by route id
 * @param work the {@code onCall} work by message type
 * @param commands the admin commands, sorted by name
 */
public record GameDefinition(
        String name,
        GameManifest manifest,
        Map<Integer, MessageType> types,
        MessageRegistry registry,
        KindRegistry kinds,
        EventRules events,
        Map<String, Rules.Work<Message>> work,
        List<CommandType> commands,
        PersistenceSchema persistence,
        GameMetrics gameMetrics,
        OptionalDouble declaredRangeM,
        RuleLog log) {
    /** A gateway subscribes to every zone within the largest view radius of a player. */
    private static final int MAX_VIEW_ZONES = 8;

    /**
     * Calls {@link Game#define}, and validates the result.
     *
     * @param settings applies the operator's overrides to the defaults of the game's own settings
     * @throws DefinitionException if the definition is invalid
     */
    public static GameDefinition of(
            String name, Game game, MotionRules defaultMotion, UnaryOperator<Message> settings, RuleLog log) {
        GameBuilder builder = new GameBuilder(defaultMotion, settings);
        game.define(builder);
        return builder.build(name, log);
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
        return declaredRangeM.orElse(
                hasRules() ? Math.min(world.viewRadiusM() + world.viewMarginM(), maxRangeM(world)) : 0);
    }

    /** How far past its border a zone has ghosts. It needs the solids that a motion can lead to, whatever rules query. */
    public double ghostRangeM(WorldInfo world) {
        double motionM = world.rules().maxSpeed() * world.rules().horizonMs() / 1000;
        double solidsM = Math.max(motionM, world.viewRadiusM()) + kinds.solidReachM();
        return Math.max(rangeM(world), kinds.haveSolids() ? Math.min(solidsM, maxRangeM(world)) : 0);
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
        for (KindRules kind : kinds.declared()) {
            if (kind.maxSpeed() > Math.max(world.rules().maxSpeed(), Locomotion.speedLimit(world))) {
                throw new DefinitionException("the maximum speed of " + kind.name() + " is " + kind.maxSpeed()
                        + " m/s, but this world.zone-size allows " + Locomotion.speedLimit(world) + " m/s");
            }
            double maxViewM = MAX_VIEW_ZONES * world.grid().zoneSizeM();
            if (kind.viewRadiusM() > maxViewM) {
                throw new DefinitionException("the view radius of " + kind.name() + " is " + kind.viewRadiusM()
                        + " m, but this world.zone-size allows " + maxViewM + " m");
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

    /** Throws if the message's type has no route. */
    public MessageType typeOf(Message message) {
        return typeNamed(message.getDescriptorForType().getFullName());
    }

    public MessageType typeNamed(String type) {
        Wire.Route route = registry.route(type)
                .orElseThrow(() -> new IllegalArgumentException(type + " has no route in a file that the game named"));
        return type(route.getId());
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
