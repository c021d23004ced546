package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Game;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Welcomes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A game, checked and ready to run. Immutable, and shared by all zones of a node. */
public final class Gameplay {
    private final String name;
    private final Edition edition;
    private final BiConsumer<String, Throwable> faults;
    private final Map<Integer, MessageType> types;
    private final List<Message> states;
    private final Catalogue catalogue;
    private final MotionRules loosest;

    final List<Rules.PlayerRule> joinRules;
    final List<Rules.PlayerRule> tamperingRules;

    /**
     * Has a game define itself.
     *
     * @param settings overrides the defaults of the game's own settings
     * @param faults told the name of each rule that throws, and what it threw
     * @throws DefinitionException if the definition is wrong
     */
    public Gameplay(
            String name,
            Game game,
            MotionRules usual,
            UnaryOperator<Message> settings,
            BiConsumer<String, Throwable> faults) {
        Definition definition = new Definition(usual, settings);
        game.define(definition);
        this.name = name;
        this.edition = definition.edition();
        this.faults = faults;
        this.types = definition.types();
        this.states = definition.kinds.stream().map(kind -> kind.prototype).toList();
        this.joinRules = List.copyOf(definition.joinRules);
        this.tamperingRules = List.copyOf(definition.tamperingRules);
        this.catalogue = new Catalogue(
                types.values().stream().map(MessageType::route).toList(),
                definition.kinds.stream()
                        .map(kind -> Wire.Kind.newBuilder()
                                .setName(kind.name())
                                .setMovement(Welcomes.write(kind.motion))
                                .build())
                        .toList());
        this.loosest = Stream.concat(Stream.of(usual), definition.kinds.stream().map(kind -> kind.motion))
                .max(Comparator.comparingDouble(MotionRules::thresholdM))
                .orElseThrow();
    }

    public String name() {
        return name;
    }

    public Edition edition() {
        return edition;
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    /** The rules of the kind with the largest threshold. A player may change kind while moves are in flight. */
    public MotionRules loosestMotionRules() {
        return loosest;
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
        return states.isEmpty() ? Sheet.BLANK : Sheet.of(1, states.get(0));
    }

    /** Counts from 1. */
    int kindOf(Class<?> state) {
        for (int i = 0; i < states.size(); i++) {
            if (states.get(i).getClass() == state) {
                return i + 1;
            }
        }
        throw new IllegalArgumentException(state.getName() + " was not declared with Rules.players");
    }

    void reportFault(String rule, Throwable problem) {
        faults.accept(rule, problem);
    }
}
