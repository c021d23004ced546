package dev.plesio.cli;

import dev.plesio.server.settings.SettingsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options through which any setting can be given. */
final class SettingsOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A settings file in HOCON; see config/.")
    @Nullable
    Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "One setting, such as world.max-speed=8. Repeatable, and wins over --config.")
    List<String> assignments = new ArrayList<>();

    interface Reading<T> {
        T read() throws SettingsException;
    }

    /** Reads something from the settings, and ends the command if they are wrong. */
    static <T> T checked(Reading<T> reading) {
        try {
            return reading.read();
        } catch (SettingsException e) {
            throw new BadInput(e);
        }
    }
}
