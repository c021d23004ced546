package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Manifest;
import java.util.List;
import java.util.Map;

/**
 * What a game has declared through {@link Manifest}.
 *
 * @param maps the resource path of each map, by the map's name
 */
public record GameManifest(
        int version,
        int oldestCompatible,
        Map<String, String> maps,
        List<Manifest.Hook> startHooks,
        List<Manifest.Hook> stopHooks) {}
