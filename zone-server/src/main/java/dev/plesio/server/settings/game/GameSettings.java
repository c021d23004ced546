package dev.plesio.server.settings.game;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import com.typesafe.config.ConfigValueType;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingSources;
import dev.plesio.server.settings.source.SettingValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    private record Given(List<String> path, ConfigValue value, String place) {
        ConfigObject asSection() {
            return value.atPath(ConfigUtil.joinPath(path)).root();
        }
    }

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
            given.forEach(one -> putSection(settings, one.asSection(), new Key(one.place, SECTION)));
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

    /** Sets the fields that a section names, and keeps the others. */
    private Message putSection(Message.Builder message, ConfigValue section, Key key) {
        members(section, key).forEach((name, value) -> {
            FieldDescriptor field = field(message, name, key);
            putField(message, field, value, key.child(nameOf(field)));
        });
        return message.buildPartial();
    }

    private void putField(Message.Builder message, FieldDescriptor field, ConfigValue value, Key key) {
        if (field.isMapField()) {
            message.setField(field, entries(message, field, value, key));
        } else if (!field.isRepeated() && !FieldText.isWritten(field)) {
            message.setField(field, putSection(((Message) message.getField(field)).toBuilder(), value, key));
        } else if (value instanceof ConfigObject section) {
            String member = section.keySet().stream().findFirst().orElse("NAME");
            throw key.refuse("is no section, so there is no setting " + key.child(member).name);
        } else if (!key.place.isEmpty() && !setByFile.add(key.name)) {
            throw key.refuse("is given twice, in two spellings");
        } else {
            message.setField(field, field.isRepeated() ? list(message, field, value, key) : single(field, value, key));
        }
    }

    /** A map field's entries, with those that a section names set, and the others kept. */
    private List<Message> entries(Message.Builder message, FieldDescriptor map, ConfigValue section, Key key) {
        FieldDescriptor keyField = map.getMessageType().findFieldByName("key");
        Map<Object, Message> entries = new LinkedHashMap<>();
        for (Object entry : (List<?>) message.getField(map)) {
            entries.put(((Message) entry).getField(keyField), (Message) entry);
        }
        members(section, key).forEach((text, value) -> {
            Object name = FieldText.parse(keyField, text)
                    .orElseThrow(
                            () -> key.refuse("has the key " + text + ", which must be " + FieldText.form(keyField)));
            Message.Builder entry = entries.containsKey(name)
                    ? entries.get(name).toBuilder()
                    : message.newBuilderForField(map).setField(keyField, name);
            putField(entry, map.getMessageType().findFieldByName("value"), value, key.child(text));
            entries.put(name, entry.buildPartial());
        });
        return List.copyOf(entries.values());
    }

    private List<Object> list(Message.Builder message, FieldDescriptor field, ConfigValue value, Key key) {
        List<Object> all = new ArrayList<>();
        for (ConfigValue item :
                value instanceof ConfigList list ? list : ConfigValueFactory.fromIterable(SettingValues.items(value))) {
            Key own = new Key(key.place, key.name + "[" + all.size() + "]");
            if (FieldText.isWritten(field)) {
                all.add(single(field, item, own));
            } else if (value instanceof ConfigList) {
                all.add(putSection(message.newBuilderForField(field), item, own));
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

    private static ConfigObject members(ConfigValue value, Key key) {
        if (value instanceof ConfigObject section) {
            return section;
        }
        throw key.refuse("is a section. Give each value as " + key.name + ".NAME");
    }

    private static FieldDescriptor field(Message.Builder message, String name, Key key) {
        List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
        List<String> names = fields.stream().map(GameSettings::nameOf).toList();
        int index = names.indexOf(SettingSources.normalise(name));
        if (index < 0) {
            throw new SettingsException(key.place + "there is no setting " + key.child(name).name + ". Under "
                    + key.name + " there are: " + String.join(", ", names));
        }
        return fields.get(index);
    }

    private static String nameOf(FieldDescriptor field) {
        return SettingSources.normalise(field.getName());
    }
}
