package dev.plesio.server.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.codec.SnapshotCodec;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.recovery.CheckpointExchange;
import dev.plesio.server.core.recovery.CheckpointLink;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.rules.supervision.Supervisor;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A migration carries an actor's {@code State} and nothing else, so no other field may hold something that matters. */
class MigratedStateTest {
    /** Shared by the whole node, and the same on the next. */
    private static final Set<Class<?>> NODE_WIDE = Set.of(
            Counters.class,
            RuleLog.class,
            Supervisor.class,
            Quotas.class,
            GameDefinition.class,
            Handlers.class,
            MapRegistry.class);

    @Test
    void everyFieldOfEveryActorMigratesOrCannotChangeOrIsTransient() throws SettingsException {
        MessageBus bus = (MessageBus) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {MessageBus.class}, (proxy, method, arguments) -> {
                    throw new AssertionError("a constructor has called " + method.getName());
                });
        CheckpointLink link = (CheckpointLink) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {CheckpointLink.class}, Proxy.getInvocationHandler(bus));
        CheckpointExchange checkpoints = new CheckpointExchange(0, link, new SnapshotCodec(), new Counters(), () -> 1);
        ActorFactory factory =
                new ActorFactory(Settings.readWorld(null, List.of()), bus, checkpoints, new Counters(), () -> 1);
        List<Migration<?, ?>> migrations = List.of(
                factory.zone(new ZoneKey(0, 0)),
                factory.player(1),
                factory.channel("trade"),
                factory.group(new ActorAddress.OfGroup("Party", "owls")));

        assertThat(migrations)
                .<Class<?>>map(migration -> stateOf(migration).getClass())
                .hasSameElementsAs(ActorFactory.STATES);
        assertThat(migrations.stream().flatMap(migration -> lostFields(migration.actor(), stateOf(migration)).stream()))
                .as("move each into its class's State, or make it transient and say why it can be lost")
                .isEmpty();
    }

    @Test
    void everyTransientFieldHasAComment() throws IOException {
        List<String> unexplained = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java/dev/plesio/server/core"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                unexplained.addAll(unexplained(Files.readAllLines(file)));
            }
        }

        assertThat(unexplained).isEmpty();
    }

    @Test
    void forgottenFieldsAreFound() {
        Careless actor = new Careless();

        assertThat(lostFields(actor, actor.state))
                .containsExactlyInAnyOrder("Careless.count", "Careless.queue", "Part.state");
        assertThat(unexplained(List.of("/** A cache. */", "transient int a;", "transient int b;")))
                .containsExactly("transient int b;");
    }

    @SuppressWarnings("UnusedVariable") // Read by reflection.
    private static final class Careless {
        static final class State {
            long kept;
        }

        final State state = new State();
        final Part part = new Part();
        final List<Long> queue = new ArrayList<>();
        final String name = "fixed";
        int count;
        transient int cache;
    }

    @SuppressWarnings("UnusedVariable") // Read by reflection.
    private static final class Part {
        /** The actor's state does not hold this one. */
        final Careless.State state = new Careless.State();
    }

    private static Object stateOf(Migration<?, ?> migration) {
        return assertDoesNotThrow(() -> read(Migration.class.getDeclaredField("state"), migration));
    }

    private static List<String> lostFields(Object actor, Object state) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        addReachable(state, seen);
        List<String> lost = new ArrayList<>();
        checkPart(actor, seen, lost);
        return lost;
    }

    private static void addReachable(Object value, Set<Object> migrated) {
        if (value != null && migrated.add(value) && isPart(value.getClass())) {
            fieldsOf(value).forEach(field -> addReachable(read(field, value), migrated));
        }
    }

    /** @param seen what migrates, and the parts that have been checked */
    private static void checkPart(Object part, Set<Object> seen, List<String> lost) {
        seen.add(part);
        for (Field field : fieldsOf(part)) {
            Object value = read(field, part);
            boolean isFinal = Modifier.isFinal(field.getModifiers());
            if (isFinal && (value == null || seen.contains(value) || cannotChange(value.getClass()))) {
                continue;
            }
            if (isFinal
                    && isPart(value.getClass())
                    && !value.getClass().getSimpleName().equals("State")) {
                checkPart(value, seen, lost);
            } else {
                lost.add(field.getDeclaringClass().getSimpleName() + "." + field.getName());
            }
        }
    }

    private static boolean isPart(Class<?> type) {
        return type.getName().startsWith("dev.plesio.server.core.") && !cannotChange(type);
    }

    /**
     * Lambdas and the message bus only lead elsewhere, and the classes of the protocol that actors hold are immutable.
     */
    private static boolean cannotChange(Class<?> type) {
        return (type.isRecord() && !hasState(type))
                || type.isEnum()
                || type.isSynthetic()
                || Proxy.isProxyClass(type)
                || NODE_WIDE.stream().anyMatch(shared -> shared.isAssignableFrom(type))
                || type.getPackageName().equals("java.lang")
                || type.getName().startsWith("dev.plesio.protocol.");
    }

    /** A record with a {@code State} is a part of an actor, and no value. */
    private static boolean hasState(Class<?> record) {
        return Stream.of(record.getRecordComponents())
                .anyMatch(component -> component.getType().getSimpleName().equals("State"));
    }

    /** Those that are neither static nor transient, also a superclass's. */
    private static List<Field> fieldsOf(Object value) {
        return Stream.<Class<?>>iterate(value.getClass(), Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                .toList();
    }

    private static Object read(Field field, Object holder) {
        try {
            field.setAccessible(true);
            return field.get(holder);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }

    private static List<String> unexplained(List<String> source) {
        List<String> found = new ArrayList<>();
        for (int i = 1; i < source.size(); i++) {
            if (source.get(i).matches("\\s*(\\w+ )*transient .*")
                    && !lineBeforeAnnotations(source, i).endsWith("*/")) {
                found.add(source.get(i).strip());
            }
        }
        return found;
    }

    private static String lineBeforeAnnotations(List<String> source, int index) {
        String before = source.get(index - 1);
        return before.strip().startsWith("@") ? lineBeforeAnnotations(source, index - 1) : before;
    }
}
