package dev.plesio.server.settings.game;

import dev.plesio.game.Game;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.server.core.rules.definition.DefinitionException;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.ProbeRules;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds and loads a game: either from a jar that the user names, or from Plesio's own class path, as with the example
 * game.
 *
 * @param name the simple name of the game's class in lower case, or {@code none}
 * @param loader its resources include the game's maps
 */
public record GameCode(
        String name, ClassLoader loader, @Nullable Supplier<Game> provider) {
    public static final String NONE = "none";

    private static final String EXAMPLE = "arena";

    private static GameCode of(ClassLoader loader, ServiceLoader.@Nullable Provider<Game> provider) {
        return new GameCode(provider == null ? NONE : nameOf(provider), loader, provider);
    }

    /** The simulation's game if it has one, otherwise the one that its settings name, otherwise none. */
    public static GameCode forSimulation(SettingValues values, @Nullable Game game) {
        if (game != null) {
            return new GameCode("simulated", game.getClass().getClassLoader(), () -> game);
        }
        return values.text("game").isEmpty() ? of(GameCode.class.getClassLoader(), null) : find(values);
    }

    /** The game that the settings name. If they set no game, map or size, it is the example game. */
    public static GameCode find(SettingValues values) {
        String wanted = values.text("game");
        ClassLoader own = GameCode.class.getClassLoader();
        boolean ownGround = !values.text("world.map").isEmpty() || values.isGiven("world.size");
        if (wanted.equalsIgnoreCase(NONE) || (wanted.isEmpty() && ownGround)) {
            return of(own, null);
        }
        if (isJar(wanted)) {
            return inJar(values.path("game"), own);
        }
        List<ServiceLoader.Provider<Game>> known =
                ServiceLoader.load(Game.class, own).stream().toList();
        Optional<ServiceLoader.Provider<Game>> found = known.stream()
                .filter(game -> nameOf(game).equalsIgnoreCase(wanted.isEmpty() ? EXAMPLE : wanted))
                .findFirst();
        if (found.isEmpty() && !wanted.isEmpty()) {
            String names = known.stream().map(game -> ", " + nameOf(game)).collect(Collectors.joining());
            throw new SettingsException(
                    "there is no game \"" + wanted + "\". Give a file that ends in .jar, or one of: " + NONE + names);
        }
        return of(own, found.orElse(null));
    }

    public static boolean isJar(String game) {
        return game.toLowerCase(Locale.ROOT).endsWith(".jar");
    }

    /** Other services that the game's jar provides, such as a script for its bots. */
    public <T> List<Supplier<T>> provided(Class<T> service) {
        try {
            return ServiceLoader.load(service, loader).stream()
                    .filter(found -> loader instanceof JarLoader || isInGamesPackage(found.type()))
                    .<Supplier<T>>map(found -> found)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new SettingsException("cannot load the game " + name() + ": " + e.getMessage(), e);
        }
    }

    public GameDefinition define(MotionRules usual, GameSettings settings, RuleLog log, boolean probes) {
        GameDefinition game;
        try {
            Game own = provider == null ? rules -> {} : provider.get();
            game = GameDefinition.of(name, probes ? ProbeRules.addedTo(own) : own, usual, settings::override, log);
        } catch (SettingsException e) {
            throw e;
        } catch (DefinitionException e) {
            throw new SettingsException("the game " + name() + " is defined wrongly: " + e.getMessage(), e);
        } catch (RuntimeException | Error e) {
            throw new SettingsException("the game " + name() + " failed to start: " + unwrapped(e), e);
        }
        settings.checkTakenBy(name);
        return game;
    }

    /** The exception that the game threw, without the JDK's wrappers. */
    private static Throwable unwrapped(Throwable problem) {
        boolean wrapper =
                problem instanceof ServiceConfigurationError || problem instanceof ExceptionInInitializerError;
        return wrapper && problem.getCause() != null ? unwrapped(problem.getCause()) : problem;
    }

    private static GameCode inJar(Path jar, ClassLoader parent) {
        if (!Files.isRegularFile(jar)) {
            throw new SettingsException("the game " + jar + " is not a file");
        }
        try {
            ClassLoader loader = new JarLoader(jar, parent);
            List<ServiceLoader.Provider<Game>> games =
                    ServiceLoader.load(Game.class, loader).stream().toList();
            if (games.size() != 1) {
                throw new SettingsException(jar + " must name one class in META-INF/services/" + Game.class.getName()
                        + ", but names " + games.size());
            }
            return of(loader, games.get(0));
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            throw new SettingsException("cannot load the game " + jar + ": " + e.getMessage(), e);
        }
    }

    /** The built-in games share one class path, so their services are told apart by package. */
    private boolean isInGamesPackage(Class<?> type) {
        return type.getPackageName().endsWith("." + name);
    }

    private static String nameOf(ServiceLoader.Provider<Game> game) {
        return game.type().getSimpleName().toLowerCase(Locale.ROOT);
    }
}
