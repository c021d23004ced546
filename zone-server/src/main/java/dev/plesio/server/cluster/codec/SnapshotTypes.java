package dev.plesio.server.cluster.codec;

import com.google.protobuf.Message;
import dev.plesio.server.core.ActorFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The classes that an actor's state can hold, beyond the JDK's and {@link MessageTypes}. They are found by following the
 * fields of each actor's state, so a new field needs no registration.
 */
final class SnapshotTypes {
    /** A type's id is its index here. */
    static final List<Class<?>> ALL = reachableFrom(ActorFactory.STATES);

    private SnapshotTypes() {}

    /** @throws IllegalArgumentException if a field could hold a class that cannot be known, such as a lambda */
    static List<Class<?>> reachableFrom(List<Class<?>> roots) {
        List<Class<?>> found = new ArrayList<>();
        roots.forEach(root -> visit(root, root.getName(), found));
        return List.copyOf(found);
    }

    /** In the order in which Kryo writes them. */
    static List<Field> fieldsOf(Class<?> type) {
        if (type.isEnum() || Message.class.isAssignableFrom(type)) {
            return List.of();
        }
        return Stream.of(type.getDeclaredFields())
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                .sorted(Comparator.comparing(Field::getName))
                .toList();
    }

    /** A declared type's class and those of its arguments. A type variable is covered where it is bound. */
    static Stream<Class<?>> classesIn(Type declared) {
        if (declared instanceof ParameterizedType generic) {
            return Stream.concat(Stream.of(generic.getRawType()), Stream.of(generic.getActualTypeArguments()))
                    .flatMap(SnapshotTypes::classesIn);
        }
        return declared instanceof Class<?> type ? Stream.of(type) : Stream.empty();
    }

    private static void visit(Class<?> type, String holder, List<Class<?>> found) {
        if (type.isSealed() && !type.isEnum()) {
            Stream.of(type.getPermittedSubclasses()).forEach(subtype -> visit(subtype, holder, found));
            return;
        }
        boolean isLibraryType = type.getPackageName().startsWith("java.") || Map.class.isAssignableFrom(type);
        boolean isOpen = isLibraryType
                ? type == Object.class || type.isAnnotationPresent(FunctionalInterface.class)
                : Modifier.isAbstract(type.getModifiers()) && !type.isEnum() && !type.isArray();
        if (isOpen) {
            throw new IllegalArgumentException(holder + " may hold any " + type.getName() + ", and so cannot migrate");
        }
        if (isLibraryType || found.contains(type) || MessageTypes.ALL.contains(type)) {
            return;
        }
        found.add(type);
        for (Field field : fieldsOf(type)) {
            classesIn(field.getGenericType())
                    .forEach(held -> visit(held, type.getName() + "." + field.getName(), found));
        }
    }
}
