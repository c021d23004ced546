package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Manifest;
import java.util.List;
import java.util.Map;

/**
 * What a game has declared in its {@link Manifest}.
 *
 * @param maps the resource of each, by its name
 */
public record GameManifest(
        int version,
        int oldestCompatible,
        Map<String, String> maps,
        List<Manifest.Hook> startHooks,
        List<Manifest.Hook> stopHooks) {}
