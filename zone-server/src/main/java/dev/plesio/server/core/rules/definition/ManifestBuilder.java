package dev.plesio.server.core.rules.definition;

import static dev.plesio.server.core.rules.definition.DefinitionException.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.game.Manifest;
import dev.plesio.game.Manifest.Hook;
import dev.plesio.game.Metrics;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.runtime.Migration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Collects what a game declares besides its rules: maps, settings, version, migrations, metrics and node hooks. */
class ManifestBuilder implements Manifest {
    final Map<String, BiFunction<ByteString, Integer, Message>> migrations = new HashMap<>();

    final GameMetrics gameMetrics = new GameMetrics();

    private final UnaryOperator<Message> settings;
    private final Map<String, String> maps = new TreeMap<>();
    private final List<Hook> startHooks = new ArrayList<>();
    private final List<Hook> stopHooks = new ArrayList<>();
    private final Set<String> declared = new HashSet<>();
    private int version = 1;
    private int oldestCompatible = 1;

    ManifestBuilder(UnaryOperator<Message> settings) {
        this.settings = settings;
    }

    @Override
    public void map(String name, String resource) {
        require(MapRegistry.isName(name), "a map is named \"" + name + "\", but " + MapRegistry.NAME_RULE);
        declareOnce("the map " + name);
        maps.put(name, Objects.requireNonNull(resource, "resource"));
    }

    @Override
    @SuppressWarnings("unchecked") // The result is built with the builder of the defaults, so it has their type.
    public <M extends Message> M settings(M defaults) {
        declareOnce("the type of its settings");
        return (M) settings.apply(defaults);
    }

    @Override
    public void version(int version, int oldestCompatible) {
        if (oldestCompatible < 1 || oldestCompatible > version) {
            throw new DefinitionException("its version is " + version + " and the oldest compatible is "
                    + oldestCompatible + ", but that must be from 1 to the version");
        }
        declareOnce("its version");
        this.version = version;
        this.oldestCompatible = oldestCompatible;
    }

    @Override
    public <M extends Message> void onMigrate(Class<M> type, Migration<M> migration) {
        declareOnce("the migration of " + Prototypes.nameOf(type));
        migrations.put(
                Prototypes.nameOf(type),
                (saved, from) -> migration.migrate(Prototypes.parse(type, saved).orElseThrow(), from));
    }

    @Override
    public Metrics metrics() {
        return gameMetrics;
    }

    @Override
    public void onNodeStart(Hook hook) {
        startHooks.add(hook);
    }

    @Override
    public void onNodeStop(Hook hook) {
        stopHooks.add(hook);
    }

    GameManifest manifest() {
        return new GameManifest(
                version,
                oldestCompatible,
                Collections.unmodifiableMap(new TreeMap<>(maps)),
                List.copyOf(startHooks),
                List.copyOf(stopHooks));
    }

    final void declareOnce(String what) {
        require(declared.add(what), what + " is declared twice");
    }
}
