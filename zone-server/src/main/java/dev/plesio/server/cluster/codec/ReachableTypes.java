package dev.plesio.server.cluster.codec;

import com.google.protobuf.Message;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the classes that a message or an actor's state can hold, so that no new type or field needs registering. */
final class ReachableTypes {
    private ReachableTypes() {}

    /**
     * Follows fields, type arguments and sealed interfaces, and leaves out the JDK's types. The order depends only on
     * the declarations.
     *
     * @param skipped classes that are neither listed nor followed
     * @throws IllegalArgumentException if a field could hold a class that cannot be known, such as a lambda
     */
    static List<Class<?>> from(List<Class<?>> roots, Predicate<Class<?>> skipped) {
        List<Class<?>> found = new ArrayList<>();
        roots.forEach(root -> visit(root, root.getName(), skipped, found));
        return List.copyOf(found);
    }

    /** Also the inherited ones, in the order in which Kryo writes them. */
    static List<Field> fieldsOf(Class<?> type) {
        if (type.isEnum() || Message.class.isAssignableFrom(type)) {
            return List.of();
        }
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(declaring -> Stream.of(declaring.getDeclaredFields()))
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                .sorted(Comparator.comparing(Field::getName))
                .toList();
    }

    /** A declared type's class and those of its arguments. A type variable is covered where it is bound. */
    static Stream<Class<?>> classesIn(Type declared) {
        if (declared instanceof ParameterizedType generic) {
            return Stream.concat(Stream.of(generic.getRawType()), Stream.of(generic.getActualTypeArguments()))
                    .flatMap(ReachableTypes::classesIn);
        }
        return declared instanceof Class<?> type ? Stream.of(type) : Stream.empty();
    }

    private static void visit(Class<?> type, String holder, Predicate<Class<?>> skipped, List<Class<?>> found) {
        if (found.contains(type) || skipped.test(type)) {
            return;
        }
        if (type.isSealed() && !type.isEnum()) {
            Stream.of(type.getPermittedSubclasses())
                    .sorted(Comparator.comparing(Class::getName))
                    .forEach(subtype -> visit(subtype, holder, skipped, found));
            return;
        }
        boolean isLibraryType = type.getPackageName().startsWith("java.") || Map.class.isAssignableFrom(type);
        boolean isOpen = isLibraryType
                ? type == Object.class || type.isAnnotationPresent(FunctionalInterface.class)
                : Modifier.isAbstract(type.getModifiers()) && !type.isEnum() && !type.isArray();
        if (isOpen) {
            throw new IllegalArgumentException(
                    holder + " may hold any " + type.getName() + ", and so cannot leave its node");
        }
        if (isLibraryType && !type.isArray()) {
            return;
        }
        found.add(type);
        for (Field field : fieldsOf(type)) {
            classesIn(field.getGenericType())
                    .forEach(held -> visit(held, type.getName() + "." + field.getName(), skipped, found));
        }
    }
}
