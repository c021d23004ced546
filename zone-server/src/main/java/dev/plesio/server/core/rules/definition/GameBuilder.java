package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.plesio.game.GroupKind;
import dev.plesio.game.Kind;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.persistence.PersistenceSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Collects the declarations that a game makes in {@code Game.define}. {@link GameDefinition} is built from them. */
final class GameBuilder extends ManifestBuilder implements Rules {
    private record ActionHandler(Message prototype, RelayRule<Message> rule) {}

    final List<KindRules> kinds = new ArrayList<>();
    final Map<String, GroupRules> groups = new HashMap<>();
    final Map<String, Work<Message>> work = new HashMap<>();
    final Map<String, CommandType> commands = new TreeMap<>();
    private final List<ZoneRule> zoneRules = new ArrayList<>();
    private final List<EntityRule<Player>> joinRules = new ArrayList<>();
    private final List<EntityRule<Player>> leaveRules = new ArrayList<>();
    private final List<EntityRule<Player>> tamperingRules = new ArrayList<>();
    private final List<MoveRule> moveRules = new ArrayList<>();
    private final List<EntityRule<Player>> resumeRules = new ArrayList<>();
    private final Map<String, ZoneRule> firstStarts = new LinkedHashMap<>();
    final Set<String> persistentTypes = new TreeSet<>();
    private final List<String> persistentDoors = new ArrayList<>();

    private @Nullable LoginRule loginRule;

    private @Nullable DisconnectRule disconnectRule;

    OptionalDouble rangeM = OptionalDouble.empty();

    private final MotionRules defaultMotion;
    private final Set<FileDescriptor> files = new LinkedHashSet<>();
    private final Map<Descriptor, ActionHandler> actionHandlers = new HashMap<>();
    private final Set<Descriptor> opened = new HashSet<>();

    GameBuilder(MotionRules defaultMotion, UnaryOperator<Message> settings) {
        super(settings);
        this.defaultMotion = defaultMotion;
    }

    @Override
    public void messages(FileDescriptor file) {
        files.add(file);
    }

    @Override
    public void openToClients(Class<? extends Message> type) {
        opened.add(acceptFromClients(type, "is opened to clients"));
    }

    @Override
    public Kind<Player> players(Class<? extends Message> state) {
        return new KindBuilder<>(declare(state, true), Player.class);
    }

    @Override
    public Kind<Npc> npcs(Class<? extends Message> state) {
        return new KindBuilder<>(declare(state, false), Npc.class);
    }

    @Override
    public GroupKind groups(Class<? extends Message> state) {
        GroupRules group = new GroupRules(checkedState(state));
        groups.put(Prototypes.nameOf(state), group);
        return group;
    }

    @Override
    public void queryRange(double metres) {
        if (!(metres >= 0)) {
            throw new DefinitionException("its query range is " + metres + " m, but must be zero or more");
        }
        rangeM = OptionalDouble.of(metres);
    }

    @Override
    public void onZoneStart(ZoneRule rule) {
        zoneRules.add(rule);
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
        if (work.put(Prototypes.nameOf(type), request -> task.perform(type.cast(request))) != null) {
            throw new DefinitionException("a call with " + Prototypes.nameOf(type) + " has two rules");
        }
    }

    @Override
    public <M extends Message> void onCommand(Class<M> type, CommandRule<M> rule) {
        declareOnce("the command " + Prototypes.nameOf(type));
        commands.put(
                Prototypes.nameOf(type),
                new CommandType(Prototypes.of(type), command -> rule.judge(type.cast(command))));
    }

    @Override
    public <M extends Message> void onAction(Class<M> type, ActionRule<M> rule) {
        onRelay(type, (zone, sender, message, address) -> rule.judge(zone, sender, message));
    }

    @Override
    public <M extends Message> void onRelay(Class<M> type, RelayRule<M> rule) {
        Descriptor descriptor = acceptFromClients(type, "has a rule");
        RelayRule<Message> untyped =
                (zone, sender, message, address) -> rule.judge(zone, sender, type.cast(message), address);
        if (actionHandlers.put(descriptor, new ActionHandler(Prototypes.of(type), untyped)) != null) {
            throw new DefinitionException(descriptor.getFullName() + " has two rules");
        }
    }

    @Override
    public void onTampering(EntityRule<Player> rule) {
        tamperingRules.add(rule);
    }

    EventRules eventRules() {
        return new EventRules(
                List.copyOf(zoneRules),
                loginRule,
                List.copyOf(joinRules),
                List.copyOf(resumeRules),
                List.copyOf(moveRules),
                List.copyOf(tamperingRules),
                disconnectRule,
                List.copyOf(leaveRules));
    }

    PersistenceSchema.Declarations persistence() {
        return new PersistenceSchema.Declarations(
                Collections.unmodifiableSet(new TreeSet<>(persistentTypes)),
                List.copyOf(persistentDoors),
                Collections.unmodifiableMap(new LinkedHashMap<>(firstStarts)),
                Map.copyOf(migrations));
    }

    /** Returns every message type that has a route, by route id. */
    Map<Integer, MessageType> types() {
        Map<Integer, MessageType> types = new TreeMap<>();
        files.forEach(file -> collect(file.getMessageTypes(), types));
        return types;
    }

    private Descriptor acceptFromClients(Class<? extends Message> type, String because) {
        Descriptor descriptor = Prototypes.of(type).getDescriptorForType();
        if (!RouteOptions.areOn(descriptor)) {
            throw new DefinitionException(
                    descriptor.getFullName() + " " + because + ", but has no option (plesio.route)");
        }
        if (!RouteOptions.isOpen(descriptor, true)) {
            throw new DefinitionException(
                    descriptor.getFullName() + " " + because + ", but its direction is FROM_SERVER");
        }
        messages(descriptor.getFile());
        return descriptor;
    }

    private KindRules declare(Class<? extends Message> state, boolean forPlayers) {
        KindRules kind = new KindRules(kinds.size() + 1, checkedState(state), forPlayers, defaultMotion);
        kinds.add(kind);
        return kind;
    }

    private Message checkedState(Class<? extends Message> state) {
        String name = Prototypes.nameOf(state);
        if (groups.containsKey(name)
                || kinds.stream().anyMatch(other -> other.name().equals(name))) {
            throw new DefinitionException(name + " is declared as a kind twice");
        }
        Message prototype = Prototypes.of(state);
        messages(prototype.getDescriptorForType().getFile());
        return prototype;
    }

    private void collect(List<Descriptor> descriptors, Map<Integer, MessageType> types) {
        for (Descriptor descriptor : descriptors) {
            collect(descriptor.getNestedTypes(), types);
            if (!RouteOptions.areOn(descriptor)) {
                continue;
            }
            ActionHandler handler = actionHandlers.get(descriptor);
            boolean open = RouteOptions.isOpen(descriptor, handler != null || opened.contains(descriptor));
            Wire.Route route = RouteOptions.read(descriptor, handler != null, open);
            MessageType other = types.put(
                    route.getId(),
                    handler == null
                            ? new MessageType(route, open, DynamicMessage.getDefaultInstance(descriptor), null)
                            : new MessageType(route, open, handler.prototype, handler.rule));
            if (other != null) {
                throw new DefinitionException(
                        other.route().getName() + " and " + route.getName() + " both have route id " + route.getId());
            }
        }
    }
}
