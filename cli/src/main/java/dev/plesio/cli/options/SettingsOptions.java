package dev.plesio.cli.options;

import dev.plesio.client.bot.BotScript;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.source.SettingValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options through which any setting can be given. */
public final class SettingsOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A settings file in HOCON. The folder config/ has examples.")
    public @Nullable Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "One setting, such as world.max-speed=8. It can be repeated, and overrides --config.")
    public List<String> assignments = new ArrayList<>();

    /** The settings that the file and these assignments give. */
    public SettingValues values(List<String> all) {
        return new SettingValues(file, all);
    }

    /** Adds a command's own default to the assignments, unless they or the file set that key. */
    public void addDefault(List<String> all, String key, String value) {
        if (!values(all).isGiven(key)) {
            all.add(key + "=" + value);
        }
    }

    /** The bot scripts of the game that these assignments select. */
    public List<Supplier<BotScript>> botScripts(List<String> all) {
        return Settings.readGame(file, all).provided(BotScript.class);
    }
}
