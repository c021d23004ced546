package dev.plesio.testkit.api;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.ProtocolMessageEnum;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Lists the API of some types, and of every Plesio type that they expose, with one fact per line. */
final class Signatures {
    private static final String MUST_IMPLEMENT = ": implementers write ";

    private final Set<Class<?>> provided;
    private final Set<Class<?>> seen = new HashSet<>();
    private final SortedSet<String> lines = new TreeSet<>();

    private Signatures(Set<Class<?>> provided) {
        this.provided = provided;
    }

    /** @param provided the interfaces that only Plesio implements, and that may therefore gain abstract methods */
    static List<String> of(Collection<Class<?>> roots, Set<Class<?>> provided) {
        Signatures signatures = new Signatures(provided);
        roots.forEach(signatures::list);
        return List.copyOf(signatures.lines);
    }

    /**
     * The breaking changes: what was removed, and new methods that implementers of an existing type would have to
     * write.
     */
    static List<String> breaks(List<String> before, List<String> now) {
        List<String> oldTypes = before.stream().map(Signatures::typeOf).toList();
        return Stream.concat(
                        before.stream()
                                .filter(line -> !line.contains(MUST_IMPLEMENT) && !now.contains(line))
                                .map(line -> "gone: " + line),
                        now.stream()
                                .filter(line -> line.contains(MUST_IMPLEMENT) && !before.contains(line))
                                .filter(line -> oldTypes.contains(typeOf(line)))
                                .map(line -> "new: " + line))
                .toList();
    }

    private static String typeOf(String line) {
        return line.substring(0, line.indexOf(':'));
    }

    private void list(Class<?> type) {
        if (!type.getName().startsWith("dev.plesio.") || !seen.add(type)) {
            return;
        }
        if (MessageOrBuilder.class.isAssignableFrom(type) || ProtocolMessageEnum.class.isAssignableFrom(type)) {
            add(type, "generated from the schema"); // buf checks its members.
            return;
        }
        add(type, variables(type.getTypeParameters()) + kind(type));
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class)
                .forEach(parent -> add(type, "is a " + name(parent)));
        Stream.of(type.getDeclaredClasses())
                .filter(nested -> isVisible(nested.getModifiers()))
                .forEach(this::list);
        Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Arrays::stream)
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .forEach(member -> add(type, describe(member)));
        if (Modifier.isAbstract(type.getModifiers())
                && !type.isEnum()
                && !type.isSealed()
                && !provided.contains(type)) {
            Stream.of(type.getMethods())
                    .filter(method -> Modifier.isAbstract(method.getModifiers()))
                    .forEach(method -> lines.add(name(type) + MUST_IMPLEMENT + method.getName() + parameters(method)));
        }
    }

    private void add(Class<?> type, String fact) {
        lines.add(name(type) + ": " + fact);
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static String kind(Class<?> type) {
        if (type.isEnum() || type.isRecord()) {
            return modifiers(type.getModifiers() & Modifier.PUBLIC) + (type.isEnum() ? "enum" : "record");
        }
        String sealed = type.isSealed() ? "sealed " : "";
        return type.isInterface()
                ? modifiers(type.getModifiers() & Modifier.PUBLIC) + sealed + "interface"
                : modifiers(type.getModifiers()) + sealed + "class";
    }

    private String describe(Member member) {
        String modifiers = modifiers(member.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL));
        if (member instanceof Field field) {
            return field.getName() + " is " + modifiers + name(field.getGenericType());
        }
        Executable code = (Executable) member;
        String thrown = names(code.getGenericExceptionTypes(), ", ");
        return (code instanceof Constructor ? "new" : code.getName())
                + parameters(code)
                + (code instanceof Method method ? " gives " + name(method.getGenericReturnType()) : "")
                + (thrown.isEmpty() ? "" : " throws " + thrown)
                + (" " + modifiers + variables(code.getTypeParameters())).stripTrailing();
    }

    private static String modifiers(int bits) {
        return bits == 0 ? "" : Modifier.toString(bits) + " ";
    }

    private String parameters(Executable code) {
        return "(" + names(code.getGenericParameterTypes(), ", ") + (code.isVarArgs() ? "...)" : ")");
    }

    private String variables(TypeVariable<?>[] variables) {
        List<String> bounded = new ArrayList<>();
        for (TypeVariable<?> variable : variables) {
            bounded.add(variable.getName() + " extends " + names(variable.getBounds(), " & "));
        }
        return bounded.isEmpty() ? "" : "<" + String.join(", ", bounded).replace(" extends Object", "") + "> ";
    }

    private String names(Type[] types, String separator) {
        return Stream.of(types).map(this::name).collect(joining(separator));
    }

    /** Names a type, and lists it too, since a type in a signature is part of the API. */
    private String name(Type type) {
        if (type instanceof ParameterizedType generic) {
            return name(generic.getRawType()) + "<" + names(generic.getActualTypeArguments(), ", ") + ">";
        }
        if (type instanceof WildcardType wildcard) {
            return wildcard.getLowerBounds().length > 0
                    ? "? super " + names(wildcard.getLowerBounds(), " & ")
                    : "? extends " + names(wildcard.getUpperBounds(), " & ");
        }
        if (type instanceof GenericArrayType array) {
            return name(array.getGenericComponentType()) + "[]";
        }
        if (type instanceof Class<?> plain) {
            if (plain.isArray()) {
                return name(plain.getComponentType()) + "[]";
            }
            list(plain);
        }
        return type.getTypeName().replaceFirst("^(dev\\.plesio|java\\.lang)\\.", "");
    }
}
