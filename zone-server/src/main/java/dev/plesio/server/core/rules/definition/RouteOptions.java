package dev.plesio.server.core.rules.definition;

import static dev.plesio.server.core.rules.definition.DefinitionException.require;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Route.Direction;
import dev.plesio.protocol.options.Options.Route.Importance;
import dev.plesio.protocol.options.Options.Route.Scope;
import dev.plesio.protocol.v1.Wire;
import org.jspecify.annotations.Nullable;

/** Reads and checks the {@code (plesio.route)} option of a message. */
final class RouteOptions {
    private static final int MAX_BYTES = 8_192;

    private static final int MAX_ID = 65_535;
    private static final int DEFAULT_BYTES = 1_024;
    private static final int DEFAULT_PER_S = 20;
    private static final int MAX_PER_S = 200;
    private static final int IMPORTANT_PRIORITY = 10;
    private static final int MAX_PRIORITY = 100;
    private static final int MAX_DURATION_MS = 60_000;

    /** A larger UDP packet may be fragmented, which makes its loss more likely. */
    private static final int MAX_DIRECT_BYTES = 1_024;

    private RouteOptions() {}

    static boolean areOn(Descriptor type) {
        return type.getOptions().hasExtension(Options.route);
    }

    /**
     * Whether the server accepts a type from clients. {@code BOTH} is the default direction, so it does not open a type
     * by itself.
     *
     * @param wanted whether the game has a rule for the type, or has opened it to clients
     */
    static boolean isOpen(Descriptor type, boolean wanted) {
        Direction direction = type.getOptions().getExtension(Options.route).getDirection();
        return direction == Direction.FROM_CLIENT || (direction == Direction.BOTH && wanted);
    }

    /**
     * Reads a type's route, as clients get it in the welcome. Its {@code from_client} follows the declared direction even if
     * the type is not {@linkplain #isOpen open}, so a client that sends the type gets a refusal instead of an exception
     * from its library.
     */
    static MessageType read(Message prototype, boolean wanted, Rules.@Nullable RelayRule<Message> rule) {
        Descriptor type = prototype.getDescriptorForType();
        Options.Route option = type.getOptions().getExtension(Options.route);
        require(option.getId() != 0, needs(type, "an id"));
        boolean important = option.getImportance() == Importance.IMPORTANT;
        require(
                important || option.getImportance() == Importance.MINOR,
                needs(type, "an importance: MINOR or IMPORTANT"));
        boolean scoped = option.getScope() != Scope.SCOPE_UNSPECIFIED && option.getScope() != Scope.UNRECOGNIZED;
        require(scoped, needs(type, "a scope: LOCAL, REMOTE, GLOBAL or PRIVATE"));
        Wire.Route.Builder route = Wire.Route.newBuilder()
                .setId(ProbeRules.include(type) ? option.getId() : within(type, "id", option.getId(), 0, MAX_ID))
                .setName(type.getFullName())
                .setScope(Wire.Scope.valueOf("SCOPE_" + option.getScope()))
                .setImportant(important)
                .setFromClient(isOpen(type, true))
                .setPriority(within(
                        type, "priority", option.getPriority(), important ? IMPORTANT_PRIORITY : 1, MAX_PRIORITY))
                .setMaxBytes(within(type, "max_bytes", option.getMaxBytes(), DEFAULT_BYTES, MAX_BYTES))
                .setMaxPerSecond(within(type, "max_per_second", option.getMaxPerSecond(), DEFAULT_PER_S, MAX_PER_S))
                .setDurationMs(within(type, "duration_ms", option.getDurationMs(), 0, MAX_DURATION_MS));
        boolean open = isOpen(type, wanted);
        boolean fitsPeers = route.getScope() == Wire.Scope.SCOPE_LOCAL && route.getMaxBytes() <= MAX_DIRECT_BYTES;
        route.setDirect(fitsPeers && open && !important && rule == null);
        return new MessageType(route.build(), open, option.getDirection() != Direction.FROM_CLIENT, prototype, rule);
    }

    private static int within(Descriptor type, String field, int value, int defaultValue, int max) {
        if (value < 0 || value > max) {
            throw new DefinitionException("the route of " + type.getFullName() + " has " + field + " "
                    + Integer.toUnsignedString(value) + ", but the most is " + max);
        }
        return value == 0 ? defaultValue : value;
    }

    private static String needs(Descriptor type, String what) {
        return "the route of " + type.getFullName() + " needs " + what;
    }
}
