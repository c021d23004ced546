package dev.plesio.server.cluster.codec;

import dev.plesio.server.core.entity.CachedMessage;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a value of any message type from its declaration. The value depends on nothing but that declaration and the
 * types registered first, so names may change and types may be appended.
 */
final class MessageSamples {
    private final Collection<Class<?>> registered;
    private final boolean sparse;
    private final Deque<Class<?>> underWay = new ArrayDeque<>();
    private final Map<TypeVariable<?>, Type> typeArguments = new HashMap<>();
    private int values;

    private MessageSamples(Collection<Class<?>> registered, boolean sparse) {
        this.registered = registered;
        this.sparse = sparse;
    }

    /** With every field set, and one element in each list. The registered types are in the order of their ids. */
    static Object full(Class<?> type, Collection<Class<?>> registered) {
        return new MessageSamples(registered, false).valueOf(type);
    }

    /** With null wherever it is allowed, and empty lists. */
    static Object sparse(Class<?> type, Collection<Class<?>> registered) {
        return new MessageSamples(registered, true).valueOf(type);
    }

    /** An equal record that is not the same object. */
    static Object copy(Object record) {
        return construct(
                record.getClass(),
                Stream.of(record.getClass().getRecordComponents())
                        .map(component -> read(component, record))
                        .toArray());
    }

    private Object valueOf(Type declared) {
        if (declared instanceof ParameterizedType generic && generic.getRawType() == List.class) {
            return sparse ? List.of() : List.of(valueOf(generic.getActualTypeArguments()[0]));
        } else if (declared instanceof ParameterizedType generic) {
            TypeVariable<?>[] variables = ((Class<?>) generic.getRawType()).getTypeParameters();
            for (int i = 0; i < variables.length; i++) {
                typeArguments.put(variables[i], generic.getActualTypeArguments()[i]);
            }
            return valueOf(generic.getRawType());
        } else if (declared instanceof TypeVariable<?> variable) {
            return valueOf(typeArguments.getOrDefault(variable, variable.getBounds()[0]));
        } else if (declared instanceof WildcardType wildcard) {
            return valueOf(wildcard.getUpperBounds()[0]);
        }
        Class<?> type = (Class<?>) declared;
        if (type.isRecord()) {
            return recordOf(type);
        } else if (type.isEnum()) {
            return type.getEnumConstants()[0];
        } else if (type.isInterface() || type == Object.class) {
            return valueOf(registered.stream()
                    .filter(known -> type.isAssignableFrom(known) && !underWay.contains(known))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no registered type is a " + type.getName())));
        }
        return scalarOf(type, ++values);
    }

    /** Each is too large for the next smaller type. */
    private Object scalarOf(Class<?> type, int number) {
        return switch (type.getSimpleName()) {
            case "long", "Long" -> (1L << 32) + number;
            case "int", "Integer" -> (1 << 16) + number;
            case "double", "Double" -> number + 0.1;
            case "float", "Float" -> number + 0.1f;
            case "boolean", "Boolean" -> !sparse;
            case "String" -> sparse ? "" : "é" + number;
            case "byte[]" -> sparse ? new byte[0] : new byte[] {-1, (byte) number};
            case "CachedMessage" -> new CachedMessage((byte[]) scalarOf(byte[].class, number));
            default ->
                throw new AssertionError("teach MessageSamples to make a " + type.getName() + ", for " + underWay);
        };
    }

    private Object recordOf(Class<?> type) {
        underWay.push(type);
        Object[] parts = Stream.of(type.getRecordComponents())
                .map(component -> sparse && component.getAnnotatedType().isAnnotationPresent(Nullable.class)
                        ? null
                        : valueOf(component.getGenericType()))
                .toArray();
        underWay.pop();
        return construct(type, parts);
    }

    private static Object construct(Class<?> type, Object[] parts) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(parts);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("teach MessageSamples to make a " + type.getName() + " that it accepts", e);
        }
    }

    private static Object read(RecordComponent component, Object record) {
        try {
            component.getAccessor().setAccessible(true);
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
