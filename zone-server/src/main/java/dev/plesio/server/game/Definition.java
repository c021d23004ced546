package dev.plesio.server.game;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.plesio.game.Kind;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.v1.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Takes down what a game defines. */
final class Definition extends Declarations implements Rules {
    /** A kind of player, and how it is reckoned. */
    static final class PlayerKind implements Kind {
        final Message prototype;
        MotionRules motion;

        private PlayerKind(Message prototype, MotionRules motion) {
            this.prototype = prototype;
            this.motion = motion;
        }

        String name() {
            return prototype.getDescriptorForType().getFullName();
        }

        @Override
        public Kind model(Model model) {
            motion = motion.withReckoning(model, motion.thresholdM(), motion.turnThresholdRad());
            return this;
        }

        @Override
        public Kind threshold(double metres) {
            if (!(metres >= 0.02 && metres < motion.allowanceM())) {
                throw new DefinitionException("the threshold of " + name() + " is " + metres + " m, but must be from"
                        + " 0.02 m to less than verify.allowance at world.max-speed, " + motion.allowanceM() + " m");
            }
            motion = motion.withReckoning(
                    motion.model(), Centimetres.toMetres(Centimetres.of(metres)), motion.turnThresholdRad());
            return this;
        }

        @Override
        public Kind turnThreshold(double degrees) {
            if (!(degrees >= 0.5 && degrees <= 180)) {
                throw new DefinitionException(
                        "the turn threshold of " + name() + " is " + degrees + " degrees, but must be from 0.5 to 180");
            }
            motion = motion.withReckoning(motion.model(), motion.thresholdM(), Math.toRadians(degrees));
            return this;
        }
    }

    private record Ruled(Message prototype, RelayRule<Message> rule) {}

    final List<PlayerKind> kinds = new ArrayList<>();
    final List<PlayerRule> joinRules = new ArrayList<>();
    final List<PlayerRule> tamperingRules = new ArrayList<>();

    private final MotionRules usual;
    private final Set<FileDescriptor> files = new LinkedHashSet<>();
    private final Map<Descriptor, Ruled> ruled = new HashMap<>();

    Definition(MotionRules usual, UnaryOperator<Message> settings) {
        super(settings);
        this.usual = usual;
    }

    @Override
    public void messages(FileDescriptor file) {
        files.add(file);
    }

    @Override
    public Kind players(Class<? extends Message> state) {
        PlayerKind kind = new PlayerKind(Prototypes.of(state), usual);
        if (kinds.stream().anyMatch(other -> other.name().equals(kind.name()))) {
            throw new DefinitionException(kind.name() + " is declared as a kind twice");
        }
        Sheet.check(kind.prototype.getDescriptorForType());
        messages(kind.prototype.getDescriptorForType().getFile());
        kinds.add(kind);
        return kind;
    }

    @Override
    public void onJoin(PlayerRule rule) {
        joinRules.add(rule);
    }

    @Override
    public <M extends Message> void onAction(Class<M> type, ActionRule<M> rule) {
        onRelay(type, (zone, sender, message, address) -> rule.judge(zone, sender, message));
    }

    @Override
    public <M extends Message> void onRelay(Class<M> type, RelayRule<M> rule) {
        Message prototype = Prototypes.of(type);
        Descriptor descriptor = prototype.getDescriptorForType();
        if (!RouteOptions.areOn(descriptor)) {
            throw new DefinitionException(descriptor.getFullName() + " has a rule, but no option (plesio.route)");
        }
        if (!RouteOptions.read(descriptor, true).getFromClient()) {
            throw new DefinitionException(descriptor.getFullName() + " has a rule, but no client may send it");
        }
        RelayRule<Message> untyped =
                (zone, sender, message, address) -> rule.judge(zone, sender, type.cast(message), address);
        if (ruled.put(descriptor, new Ruled(prototype, untyped)) != null) {
            throw new DefinitionException(descriptor.getFullName() + " has two rules");
        }
        messages(descriptor.getFile());
    }

    @Override
    public void onTampering(PlayerRule rule) {
        tamperingRules.add(rule);
    }

    /** Every routed message, by its id. */
    Map<Integer, MessageType> types() {
        Map<Integer, MessageType> types = new TreeMap<>();
        files.forEach(file -> collect(file.getMessageTypes(), types));
        return types;
    }

    private void collect(List<Descriptor> descriptors, Map<Integer, MessageType> types) {
        for (Descriptor descriptor : descriptors) {
            collect(descriptor.getNestedTypes(), types);
            if (!RouteOptions.areOn(descriptor)) {
                continue;
            }
            Ruled known = ruled.get(descriptor);
            Wire.Route route = RouteOptions.read(descriptor, known != null);
            MessageType other = types.put(
                    route.getId(),
                    known == null
                            ? new MessageType(route, DynamicMessage.getDefaultInstance(descriptor), null)
                            : new MessageType(route, known.prototype, known.rule));
            if (other != null) {
                throw new DefinitionException(
                        other.route().getName() + " and " + route.getName() + " both have route id " + route.getId());
            }
        }
    }
}
