package dev.plesio.server.settings.game;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import com.typesafe.config.ConfigValueType;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingSources;
import dev.plesio.server.settings.source.SettingValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds the operator's {@code game-settings} until the game names the protobuf message that they fill. Any value may be
 * a secret, so no error message here shows one.
 */
public final class GameSettings {
    public static final String SECTION = "game-settings";

    /**
     * The part of a key that has been resolved so far, for error messages.
     *
     * @param place the file and line that gave it, or empty
     */
    private record Key(String place, String name) {
        Key child(String part) {
            return new Key(place, name + "." + part);
        }

        SettingsException refuse(String problem) {
            return new SettingsException(place + name + " " + problem);
        }
    }

    private record Given(List<String> path, ConfigValue value, String place) {}

    private final List<Given> given = new ArrayList<>();
    private final Set<String> setByFile = new HashSet<>();
    private @Nullable SettingsException refusal;
    private boolean taken;

    /** A later value replaces an earlier one. */
    public void add(List<String> path, ConfigValue value, String place) {
        given.add(new Given(path, value, place));
    }

    /** Use this only for hashing, since it contains the values. */
    String asText() {
        return given.stream()
                .sorted(Comparator.comparing(one -> one.path.toString()))
                .map(one -> one.path + "=" + one.value.render(ConfigRenderOptions.concise()))
                .collect(Collectors.joining("\n"));
    }

    Message override(Message defaults) {
        taken = true;
        Message.Builder settings = defaults.toBuilder();
        try {
            given.forEach(one -> put(settings, one.path, one.value, new Key(one.place, SECTION)));
        } catch (SettingsException e) {
            refusal = e;
            throw e;
        }
        return settings.buildPartial();
    }

    /** Throws if the game never read the given settings, or if it caught the error for a wrong one and continued. */
    void checkTakenBy(String game) {
        if (refusal != null) {
            throw refusal;
        }
        if (!taken && !given.isEmpty()) {
            Given first = given.get(0);
            throw new SettingsException(first.place + "there is no setting " + SECTION + "."
                    + String.join(".", first.path) + ": the game " + game + " has no settings");
        }
    }

    /** Sets the field at a path in a message. Inside a list, a file's sections arrive whole, with an empty path. */
    private void put(Message.Builder message, List<String> path, ConfigValue value, Key key) {
        if (path.isEmpty()) {
            section(value, key).forEach((name, member) -> put(message, List.of(name), member, key));
            return;
        }
        FieldDescriptor field = field(message, path.get(0), key);
        Key own = key.child(nameOf(field));
        List<String> rest = path.subList(1, path.size());
        if (field.isMapField()) {
            putEntry(message, field, rest, value, own);
        } else {
            putField(message, field, rest, value, own);
        }
    }

    private void putField(
            Message.Builder message, FieldDescriptor field, List<String> rest, ConfigValue value, Key key) {
        if (!field.isRepeated() && !FieldText.isWritten(field)) {
            Message.Builder inner = ((Message) message.getField(field)).toBuilder();
            put(inner, rest, value, key);
            message.setField(field, inner.buildPartial());
            return;
        }
        if (!rest.isEmpty()) {
            throw key.refuse("is no section, so there is no setting " + key.name + "." + String.join(".", rest));
        }
        if (!key.place.isEmpty() && !setByFile.add(key.name)) {
            throw key.refuse("is given twice, in two spellings");
        }
        message.setField(field, field.isRepeated() ? list(message, field, value, key) : single(field, value, key));
    }

    /** Sets one entry of a map field, and keeps the others. */
    private void putEntry(Message.Builder message, FieldDescriptor map, List<String> path, ConfigValue value, Key key) {
        if (path.isEmpty()) {
            section(value, key).forEach((name, member) -> putEntry(message, map, List.of(name), member, key));
            return;
        }
        FieldDescriptor keyField = map.getMessageType().findFieldByName("key");
        Object name = FieldText.parse(keyField, path.get(0))
                .orElseThrow(
                        () -> key.refuse("has the key " + path.get(0) + ", which must be " + FieldText.form(keyField)));
        Message.Builder entry = message.newBuilderForField(map).setField(keyField, name);
        List<Object> entries = new ArrayList<>();
        for (Object other : (List<?>) message.getField(map)) {
            if (((Message) other).getField(keyField).equals(name)) {
                entry = ((Message) other).toBuilder();
            } else {
                entries.add(other);
            }
        }
        FieldDescriptor valueField = map.getMessageType().findFieldByName("value");
        putField(entry, valueField, path.subList(1, path.size()), value, key.child(path.get(0)));
        entries.add(entry.buildPartial());
        message.setField(map, entries);
    }

    private List<Object> list(Message.Builder message, FieldDescriptor field, ConfigValue value, Key key) {
        List<ConfigValue> items = value instanceof ConfigList list
                ? list
                : SettingValues.items(value).stream()
                        .map(ConfigValueFactory::fromAnyRef)
                        .toList();
        if (value instanceof ConfigObject) {
            throw key.refuse("takes a list");
        }
        List<Object> all = new ArrayList<>();
        for (ConfigValue item : items) {
            Key own = new Key(key.place, key.name + "[" + all.size() + "]");
            if (FieldText.isWritten(field)) {
                all.add(single(field, item, own));
            } else if (value instanceof ConfigList) {
                Message.Builder inner = message.newBuilderForField(field);
                put(inner, List.of(), item, own);
                all.add(inner.buildPartial());
            } else {
                throw key.refuse("takes a list of sections, such as [{ a = 1 }, { a = 2 }], in a settings file");
            }
        }
        return all;
    }

    private static Object single(FieldDescriptor field, ConfigValue value, Key key) {
        if (value instanceof ConfigList || value instanceof ConfigObject || value.valueType() == ConfigValueType.NULL) {
            throw key.refuse("takes one value: " + FieldText.form(field));
        }
        return FieldText.parse(field, SettingValues.asWritten(value))
                .orElseThrow(() -> key.refuse("must be " + FieldText.form(field)));
    }

    private static ConfigObject section(ConfigValue value, Key key) {
        if (value instanceof ConfigObject section) {
            return section;
        }
        throw key.refuse("is a section. Give each value as " + key.name + ".NAME");
    }

    private static FieldDescriptor field(Message.Builder message, String name, Key key) {
        List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
        return fields.stream()
                .filter(field -> nameOf(field).equals(SettingSources.normalise(name)))
                .findFirst()
                .orElseThrow(() ->
                        new SettingsException(key.place + "there is no setting " + key.child(name).name + ". Under "
                                + key.name + " there are: "
                                + fields.stream().map(GameSettings::nameOf).collect(Collectors.joining(", "))));
    }

    private static String nameOf(FieldDescriptor field) {
        return SettingSources.normalise(field.getName());
    }
}
