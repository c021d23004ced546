package dev.plesio.bots.bench;

import dev.plesio.client.bot.BotScript;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How to start a Plesio node.
 *
 * @param command runs {@code plesio server}, and begins with the JVM
 * @param settings the user's, each as {@code KEY=VALUE}
 * @param scratch a folder that the caller removes in the end
 * @param keepsStore whether the settings name a store. If not, each start gets an empty one in that folder.
 * @param tls whether the players connect with TLS
 * @param scripts those of the game's bots, if the node runs the game in the settings. Otherwise it runs none.
 */
public record Launch(
        List<String> command,
        List<String> settings,
        Path scratch,
        boolean keepsStore,
        boolean tls,
        Optional<List<Supplier<BotScript>>> scripts) {}
