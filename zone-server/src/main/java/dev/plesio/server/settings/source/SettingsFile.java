package dev.plesio.server.settings.source;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import dev.plesio.protocol.text.TextDecoder;
import dev.plesio.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads a HOCON file and those that it includes, in UTF-8 or UTF-16 and with any line endings. */
record SettingsFile(Path file, int depth) implements ConfigIncluder {
    static final String BACKSLASHES = "backslashes must be doubled, inside quotes, or be forward slashes";

    /** The parser's complaints about a backslash, which differ from its others only in their words. */
    private static final Pattern BAD_ESCAPE =
            Pattern.compile("backslash followed by|after \\\\u escape|Reserved character '\\\\'");

    private static final long MAX_BYTES = 1 << 20;
    private static final int MAX_INCLUDE_DEPTH = 8;

    static Config read(Path file) {
        try {
            return new SettingsFile(file, 0).parse().resolve();
        } catch (ConfigException e) {
            String message = String.valueOf(e.getMessage());
            boolean backslash = e instanceof ConfigException.Parse
                    && BAD_ESCAPE.matcher(message).find();
            throw new SettingsException(backslash ? e.origin().description() + ": " + BACKSLASHES : message, e);
        }
    }

    /** Plain HOCON skips an include that is missing, which would leave its settings at their defaults unnoticed. */
    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
        if (depth == MAX_INCLUDE_DEPTH) {
            throw refusal("includes are nested more than " + MAX_INCLUDE_DEPTH + " deep");
        }
        try {
            SettingsFile included = new SettingsFile(file.resolveSibling(name), depth + 1);
            return included.parse().root();
        } catch (InvalidPathException e) {
            throw refusal("an include is not a path: " + e.getReason());
        }
    }

    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
        return this;
    }

    private Config parse() {
        return ConfigFactory.parseString(
                text(),
                ConfigParseOptions.defaults()
                        .setSyntax(ConfigSyntax.CONF)
                        .setOriginDescription(file.toString())
                        .setIncluder(this));
    }

    private String text() {
        try {
            if (!Files.isRegularFile(file)) {
                throw refusal("no such settings file");
            }
            if (Files.size(file) > MAX_BYTES) {
                throw refusal("a settings file has at most " + MAX_BYTES + " bytes");
            }
            String text = TextDecoder.decode(Files.readAllBytes(file));
            if (text.indexOf('\0') >= 0) {
                throw refusal("not text in UTF-8, or in UTF-16 with a byte order mark");
            }
            return text;
        } catch (IOException e) {
            throw refusal("cannot be read: " + e);
        }
    }

    private SettingsException refusal(String cause) {
        return new SettingsException(file + ": " + cause);
    }
}
