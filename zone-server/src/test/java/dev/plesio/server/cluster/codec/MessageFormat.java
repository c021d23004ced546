package dev.plesio.server.cluster.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import dev.plesio.server.cluster.membership.ClusterFingerprint;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one version of the nodes writes to each other, as the lines of a baseline.
 *
 * @param protocol as in {@link ClusterFingerprint}
 */
record MessageFormat(int protocol, List<Entry> entries) {
    /** Ids below this are Kryo's own, and none is this high. */
    private static final int FIRST_ID = 10;

    private static final int MAX_ID = 1 << 14;
    private static final String NONE = "-";

    /**
     * One type. One that is only ever a field has no id, and its bytes are in those of the types that hold it. The id of
     * one that is only in snapshots starts with an s.
     *
     * @param members the names of a record's fields, or of an enum's constants, in the order in which they are written
     * @param bytes of a full sample, of a sparse one, and of the value that is written as one byte
     */
    record Entry(String id, String name, List<String> members, String bytes) {
        static Entry parse(String line) {
            String[] words = line.split(" ", 4);
            return new Entry(words[0], words[1], List.of(words[2].split(",", -1)), words[3]);
        }

        String line() {
            return String.join(" ", id, name, String.join(",", members), bytes);
        }
    }

    static MessageFormat parse(List<String> lines) {
        return new MessageFormat(
                Integer.parseInt(lines.get(0).replace("protocol ", "")),
                lines.stream().skip(1).map(Entry::parse).toList());
    }

    static MessageFormat ofThisCode() throws ReflectiveOperationException {
        KryoCodec codec = new KryoCodec();
        Kryo kryo = (Kryo) field(KryoCodec.class, "kryo").get(codec);
        Map<Integer, Class<?>> registered = new LinkedHashMap<>();
        for (int id = FIRST_ID; id < MAX_ID; id++) {
            Registration registration = kryo.getRegistration(id);
            if (registration != null) {
                registered.put(id, registration.getType());
            }
        }
        List<Entry> entries = new ArrayList<>();
        Set<Class<?>> all = new LinkedHashSet<>();
        registered.forEach((id, type) -> {
            entries.add(
                    new Entry(id.toString(), nameOf(type), membersOf(type), bytesOf(type, registered.values(), codec)));
            collect(type, all);
        });
        all.removeAll(registered.values());
        all.forEach(type -> entries.add(new Entry(NONE, nameOf(type), membersOf(type), NONE)));
        SnapshotCodec.TYPES.forEach(type -> entries.add(snapshotEntry(type)));
        return new MessageFormat(field(ClusterFingerprint.class, "PROTOCOL").getInt(null), entries);
    }

    List<String> lines() {
        return Stream.concat(Stream.of("protocol " + protocol), entries.stream().map(Entry::line))
                .toList();
    }

    /**
     * What a node of this format and one of a newer would misread, in words. New types, new constants at the end of an enum
     * and new names are none of that. A name that has moved is, though two fields of one type leave the bytes as they were.
     */
    List<String> breaksIn(MessageFormat newer) {
        List<String> breaks = new ArrayList<>();
        for (Entry old : entries) {
            Entry namesake = newer.entries.stream()
                    .filter(entry -> entry.name.equals(old.name))
                    .findAny()
                    .orElse(null);
            Entry heir = old.id.equals(NONE)
                    ? namesake
                    : newer.entries.stream()
                            .filter(entry -> entry.id.equals(old.id))
                            .findAny()
                            .orElse(null);
            if (old.id.equals(NONE) && heir == null) {
                continue;
            }
            if (heir == null || (namesake != null && !namesake.equals(heir))) {
                breaks.add(old.name + " no longer has the id " + old.id);
            } else if (!old.id.equals(NONE) && !heir.bytes.equals(old.bytes)) {
                breaks.add("the bytes of " + old.name + " have changed");
            } else if (!keepsPlaces(old.members, heir.members)) {
                breaks.add("members of " + old.name + " have moved or gone");
            }
        }
        return breaks;
    }

    /** A state class's bytes follow from the order and the types of its fields, so those stand in for samples. */
    private static Entry snapshotEntry(Class<?> type) {
        List<Field> fields = ReachableTypes.fieldsOf(type);
        String types = fields.stream()
                .map(field -> ReachableTypes.classesIn(field.getGenericType())
                        .map(MessageFormat::idOrNameOf)
                        .collect(Collectors.joining(":")))
                .collect(Collectors.joining(",", "(", ")"));
        List<String> names = fields.stream().map(Field::getName).toList();
        return new Entry(idOrNameOf(type), nameOf(type), names.isEmpty() ? membersOf(type) : names, types);
    }

    private static String idOrNameOf(Class<?> type) {
        if (MessageTypes.ALL.contains(type)) {
            return "m" + MessageTypes.ALL.indexOf(type);
        }
        return SnapshotCodec.TYPES.contains(type) ? "s" + SnapshotCodec.TYPES.indexOf(type) : type.getSimpleName();
    }

    private static boolean keepsPlaces(List<String> old, List<String> now) {
        return now.size() >= old.size()
                && old.stream().allMatch(name -> !now.contains(name) || now.indexOf(name) == old.indexOf(name));
    }

    private static String bytesOf(Class<?> type, Collection<Class<?>> registered, KryoCodec codec) {
        byte[] full = codec.encode(MessageSamples.full(type, registered));
        byte[] sparse = codec.encode(MessageSamples.sparse(type, registered));
        Object usual = type.isRecord() ? usualValueOf(full, codec) : null;
        HexFormat hex = HexFormat.of();
        return String.join(
                " ",
                hex.formatHex(full),
                hex.formatHex(sparse),
                usual == null ? NONE : hex.formatHex(codec.encode(MessageSamples.copy(usual))));
    }

    /** After the id, which is a varint, a 1 stands for the usual value. It reads as null if there is none. */
    private static Object usualValueOf(byte[] sample, KryoCodec codec) {
        return codec.decode(sample[0] < 0 ? new byte[] {sample[0], sample[1], 1} : new byte[] {sample[0], 1});
    }

    private static void collect(Type declared, Set<Class<?>> found) {
        if (declared instanceof ParameterizedType generic) {
            collect(generic.getRawType(), found);
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> collect(argument, found));
        } else if (declared instanceof Class<?> type
                && (type.isEnum() || type.isRecord())
                && found.add(type)
                && type.isRecord()) {
            Stream.of(type.getRecordComponents()).forEach(component -> collect(component.getGenericType(), found));
        }
    }

    private static List<String> membersOf(Class<?> type) {
        // Protobuf keeps UNRECOGNIZED last, and it is never sent.
        Stream<String> names = type.isRecord()
                ? Stream.of(type.getRecordComponents()).map(RecordComponent::getName)
                : type.isEnum()
                        ? Stream.of(type.getEnumConstants())
                                .map(constant -> ((Enum<?>) constant).name())
                                .filter(name -> !name.equals("UNRECOGNIZED"))
                        : Stream.empty();
        List<String> members = names.toList();
        return members.isEmpty() ? List.of(NONE) : members;
    }

    private static String nameOf(Class<?> type) {
        return type.getCanonicalName().replace("dev.plesio.", "");
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
