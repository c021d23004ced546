package dev.plesio.server.core.rules.definition;

import static dev.plesio.server.core.rules.definition.DefinitionException.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.plesio.game.GroupKind;
import dev.plesio.game.Kind;
import dev.plesio.game.Metrics;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.WorldKind;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.persistence.PersistenceSchema;
import dev.plesio.server.core.records.QueryAction;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.worldstate.WorldRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the declarations that a game makes in {@code Game.define}. {@link GameDefinition} is built from them. */
final class GameBuilder implements Rules {
    private final Set<String> declared = new HashSet<>();

    private final List<KindRules> kinds = new ArrayList<>();
    private final Map<String, GroupRules> groups = new HashMap<>();
    private final Map<String, Work<Message>> work = new HashMap<>();
    private final Map<String, CommandType> commands = new TreeMap<>();
    private final List<ZoneRule> zoneRules = new ArrayList<>();
    private final Map<String, ZoneHandler<EncodedMessage>> zoneHandlers = new HashMap<>();
    private final List<EntityRule<Player>> joinRules = new ArrayList<>();
    private final List<EntityRule<Player>> leaveRules = new ArrayList<>();
    private final List<EntityRule<Player>> tamperingRules = new ArrayList<>();
    private final List<MoveRule> moveRules = new ArrayList<>();
    private final List<EntityRule<Player>> resumeRules = new ArrayList<>();
    private final Map<String, ZoneRule> firstStarts = new LinkedHashMap<>();
    private final Set<String> persistentTypes = new TreeSet<>();
    private final Map<String, WorldRules> worldStates = new TreeMap<>();
    private final Map<String, Message> records = new TreeMap<>();
    private final List<QueryAction<?, ?>> queryActions = new ArrayList<>();
    private final List<String> persistentDoors = new ArrayList<>();

    private final Map<Descriptor, MessageType> types = new LinkedHashMap<>();
    private final Map<String, BiFunction<ByteString, Integer, Message>> migrations = new HashMap<>();
    private final Map<String, String> maps = new TreeMap<>();
    private final List<Hook> startHooks = new ArrayList<>();
    private final List<Hook> stopHooks = new ArrayList<>();
    private final GameMetrics gameMetrics = new GameMetrics();

    private final MotionRules defaultMotion;
    private final UnaryOperator<Message> settings;
    private @Nullable LoginRule loginRule;
    private @Nullable DisconnectRule disconnectRule;
    private OptionalDouble rangeM = OptionalDouble.empty();
    private int version = 1;
    private int oldestCompatible = 1;

    GameBuilder(MotionRules defaultMotion, UnaryOperator<Message> settings) {
        this.defaultMotion = defaultMotion;
        this.settings = settings;
    }

    @Override
    public void map(String name, String resource) {
        require(MapRegistry.isName(name), "a map is named \"" + name + "\", but " + MapRegistry.NAME_RULE);
        declareOnce("the map " + name);
        maps.put(name, Objects.requireNonNull(resource, "resource"));
    }

    @Override
    @SuppressWarnings("unchecked") // The result is built with the builder of the defaults, so it has their type.
    public <M extends Message> M settings(M defaults) {
        declareOnce("the type of its settings");
        return (M) settings.apply(defaults);
    }

    @Override
    public void version(int version, int oldestCompatible) {
        String fault = "its version is %s and the oldest compatible is %s, but that must be from 1 to the version";
        require(oldestCompatible >= 1 && oldestCompatible <= version, fault.formatted(version, oldestCompatible));
        declareOnce("its version");
        this.version = version;
        this.oldestCompatible = oldestCompatible;
    }

    @Override
    public <M extends Message> void onMigrate(Class<M> type, Migration<M> migration) {
        declareOnce("the migration of " + Prototypes.nameOf(type));
        migrations.put(
                Prototypes.nameOf(type),
                (saved, from) -> migration.migrate(Prototypes.parse(type, saved).orElseThrow(), from));
    }

    @Override
    public Metrics metrics() {
        return gameMetrics;
    }

    @Override
    public void onNodeStart(Hook hook) {
        startHooks.add(hook);
    }

    @Override
    public void onNodeStop(Hook hook) {
        stopHooks.add(hook);
    }

    @Override
    public void messages(FileDescriptor file) {
        addTypes(file.getMessageTypes());
    }

    @Override
    public void openToClients(Class<? extends Message> type) {
        acceptFromClients(Prototypes.of(type), "is opened to clients", null);
    }

    @Override
    public Kind<Player> players(Class<? extends Message> state) {
        return declare(state, true);
    }

    @Override
    public Kind<Npc> npcs(Class<? extends Message> state) {
        return declare(state, false);
    }

    @Override
    public GroupKind groups(Class<? extends Message> state) {
        GroupRules group = new GroupRules(checkedState(state), new Handlers<>(Prototypes.nameOf(state)));
        groups.put(Prototypes.nameOf(state), group);
        return group;
    }

    @Override
    public WorldKind worldState(Class<? extends Message> state) {
        WorldRules rules = new WorldRules((GroupRules) groups(state));
        lasting(state);
        worldStates.put(Prototypes.nameOf(state), rules);
        return rules;
    }

    @Override
    public void records(Class<? extends Message> type) {
        records.put(Prototypes.nameOf(type), Prototypes.of(type));
    }

    @Override
    public <M extends Message, R extends Message> void onQuery(
            Class<M> type, Class<R> rows, QueryRule<M, R> query, PageRule<M, R> rule) {
        QueryAction<M, R> action = new QueryAction<>(type, rows, query, rule);
        onAction(type, action::ask);
        queryActions.add(action);
    }

    @Override
    public void queryRange(double metres) {
        require(metres >= 0, "its query range is " + metres + " m, but must be zero or more");
        rangeM = OptionalDouble.of(metres);
    }

    @Override
    public void onZoneStart(ZoneRule rule) {
        zoneRules.add(rule);
    }

    @Override
    public <M extends Message> void onZoneMessage(Class<M> type, ZoneHandler<M> rule) {
        declareOnce("the zones' rule for " + Prototypes.nameOf(type));
        zoneHandlers.put(
                Prototypes.nameOf(type),
                (zone, message) -> rule.handle(zone, message.as(type).orElseThrow()));
    }

    @Override
    public void lasting(Class<? extends Message> type) {
        persistentTypes.add(Prototypes.nameOf(type));
    }

    @Override
    public void lastingDoors(String nameOrClass) {
        persistentDoors.add(nameOrClass);
    }

    @Override
    public void onFirstStart(String name, ZoneRule rule) {
        declareOnce("the first start " + name);
        firstStarts.put(name, rule);
    }

    @Override
    public void onLogin(LoginRule rule) {
        declareOnce("its rule for logins");
        loginRule = rule;
    }

    @Override
    public void onDisconnect(DisconnectRule rule) {
        declareOnce("its rule for disconnects");
        disconnectRule = rule;
    }

    @Override
    public void onResume(EntityRule<Player> rule) {
        resumeRules.add(rule);
    }

    @Override
    public void onJoin(EntityRule<Player> rule) {
        joinRules.add(rule);
    }

    @Override
    public void onLeave(EntityRule<Player> rule) {
        leaveRules.add(rule);
    }

    @Override
    public void onMove(MoveRule rule) {
        moveRules.add(rule);
    }

    @Override
    public <M extends Message> void onCall(Class<M> type, Work<M> task) {
        String name = Prototypes.nameOf(type);
        require(!work.containsKey(name), "a call with " + name + " has two rules");
        work.put(name, request -> task.perform(type.cast(request)));
    }

    @Override
    public <M extends Message> void onCommand(Class<M> type, CommandRule<M> rule) {
        CommandType command = new CommandType(Prototypes.of(type), message -> rule.judge(type.cast(message)));
        declareOnce("the command " + command.name());
        commands.put(command.name(), command);
    }

    @Override
    public <M extends Message> void onAction(Class<M> type, ActionRule<M> rule) {
        onRelay(type, (zone, sender, message, address) -> rule.judge(zone, sender, message));
    }

    @Override
    public <M extends Message> void onRelay(Class<M> type, RelayRule<M> rule) {
        RelayRule<Message> untyped =
                (zone, sender, message, address) -> rule.judge(zone, sender, type.cast(message), address);
        acceptFromClients(Prototypes.of(type), "has a rule", untyped);
    }

    @Override
    public void onTampering(EntityRule<Player> rule) {
        tamperingRules.add(rule);
    }

    /** Validates the declarations as a whole, and copies them, so that a later one has no effect. */
    GameDefinition build(String name, RuleLog log) {
        gameMetrics.complete();
        GameManifest manifest = new GameManifest(
                version, oldestCompatible, new TreeMap<>(maps), List.copyOf(startHooks), List.copyOf(stopHooks));
        KindRegistry registry = new KindRegistry(kinds, groups, worldStates, defaultMotion);
        queryActions.forEach(action -> addToPlayers(action, registry));
        StateChecks.check(registry, persistentTypes);
        Map<Integer, MessageType> byRoute = new TreeMap<>();
        for (MessageType type : types.values()) {
            MessageType other = byRoute.put(type.route().getId(), type);
            if (other != null) {
                throw new DefinitionException(other.name() + " and " + type.name() + " both have route id "
                        + type.route().getId());
            }
        }
        List<Wire.Route> routes =
                byRoute.values().stream().map(MessageType::route).toList();
        EventRules events = new EventRules(
                List.copyOf(zoneRules),
                Map.copyOf(zoneHandlers),
                loginRule,
                List.copyOf(joinRules),
                List.copyOf(resumeRules),
                List.copyOf(moveRules),
                List.copyOf(tamperingRules),
                disconnectRule,
                List.copyOf(leaveRules));
        PersistenceSchema.Declarations saved = new PersistenceSchema.Declarations(
                new TreeSet<>(persistentTypes),
                List.copyOf(persistentDoors),
                new LinkedHashMap<>(firstStarts),
                Map.copyOf(migrations),
                new TreeMap<>(records));
        return new GameDefinition(
                name,
                manifest,
                byRoute,
                new MessageRegistry(
                        routes, kinds.stream().map(KindRules::toWire).toList()),
                registry,
                events,
                Map.copyOf(work),
                List.copyOf(commands.values()),
                new PersistenceSchema(manifest, saved, registry),
                gameMetrics,
                rangeM,
                log);
    }

    private <M extends Message> void addToPlayers(QueryAction<M, ?> query, KindRegistry registry) {
        String rows = Prototypes.nameOf(query.rows());
        require(records.containsKey(rows), rows + " is queried, but was not declared with Rules.records");
        Stream.concat(Stream.of(registry.get(0)), kinds.stream())
                .filter(KindRules::isForPlayers)
                .forEach(kind -> kind.onAnswer(
                        query.action(), (zone, player, answer) -> query.decide(zone, (Player) player, answer)));
    }

    private void addTypes(List<Descriptor> descriptors) {
        for (Descriptor type : descriptors) {
            addTypes(type.getNestedTypes());
            if (RouteOptions.areOn(type) && !types.containsKey(type)) {
                types.put(type, RouteOptions.read(DynamicMessage.getDefaultInstance(type), false, null));
            }
        }
    }

    private void acceptFromClients(Message prototype, String because, @Nullable RelayRule<Message> rule) {
        Descriptor type = prototype.getDescriptorForType();
        String fault = type.getFullName() + " " + because + ", but ";
        require(RouteOptions.areOn(type), fault + "has no option (plesio.route)");
        require(RouteOptions.isOpen(type, true), fault + "its direction is FROM_SERVER");
        messages(type.getFile());
        if (Objects.requireNonNull(types.get(type)).rule() == null) {
            types.put(type, RouteOptions.read(prototype, true, rule));
        } else {
            require(rule == null, type.getFullName() + " has two rules");
        }
    }

    @SuppressWarnings("unchecked") // The rules of a kind run only for players, or only for NPCs.
    private <E extends Subject> Kind<E> declare(Class<? extends Message> state, boolean forPlayers) {
        KindRules kind = new KindRules(kinds.size() + 1, checkedState(state), forPlayers, defaultMotion);
        kinds.add(kind);
        return (Kind<E>) kind;
    }

    private Message checkedState(Class<? extends Message> state) {
        Message prototype = Prototypes.of(state);
        require(declared.add("the kind " + state.getName()), Prototypes.nameOf(state) + " is declared as a kind twice");
        messages(prototype.getDescriptorForType().getFile());
        return prototype;
    }

    private void declareOnce(String what) {
        require(declared.add(what), what + " is declared twice");
    }
}
