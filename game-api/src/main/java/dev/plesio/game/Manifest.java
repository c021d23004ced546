package dev.plesio.game;

import com.google.protobuf.Message;

/** Declares the parts of a game that are not rules: maps, settings, version, metrics and lifecycle hooks. */
public interface Manifest {
    /** Opens or closes a resource of the node, such as a connection to your own service. It may block. */
    @FunctionalInterface
    interface Hook {
        void run() throws Exception;
    }

    /** Converts a saved message to the game's current version. */
    @FunctionalInterface
    interface Migration<M> {
        M migrate(M saved, int savedVersion);
    }

    /**
     * Declares a map. Players start on the one named {@link World#MAIN}, or on the demo map if there is none. An
     * operator can replace any map.
     *
     * @param name 1 to 32 characters from a-z, 0-9 and {@code -}
     * @param resource the path from the root of the game's jar or class path, such as {@code maps/town.tmx}
     */
    void map(String name, String resource);

    /**
     * Returns the game's settings: these defaults, with the operator's overrides from {@code game-settings}. For
     * example, the field {@code wolves_per_den} has the key {@code game-settings.wolves-per-den}. Nodes may have
     * different values. Call this at most once.
     */
    <M extends Message> M settings(M defaults);

    /**
     * Declares the game's version, and the oldest version that may share a cluster with it. Both default to 1. Whatever
     * their versions, all nodes of a cluster must have the same routes, kinds and maps.
     */
    void version(int version, int oldestCompatible);

    /**
     * Converts each state, timer or record of this type that an older version saved, when it is loaded. If the migration
     * throws, the save is left untouched and is not loaded.
     */
    <M extends Message> void onMigrate(Class<M> type, Migration<M> migration);

    /** The registry for the game's own metrics. */
    Metrics metrics();

    /**
     * Adds a hook that runs on each node before it joins the cluster. Hooks run in the order of declaration, without a
     * time limit. If one throws, the node reports the cause and exits with status 2.
     */
    void onNodeStart(Hook hook);

    /**
     * Adds a hook that runs on each node after its zones have stopped. Hooks run in reverse order of declaration. One
     * that throws or takes over 10 s is logged, and the next one runs.
     *
     * <p>Stop hooks also run after a start hook or the join has failed, so there may be nothing to close.
     */
    void onNodeStop(Hook hook);
}
