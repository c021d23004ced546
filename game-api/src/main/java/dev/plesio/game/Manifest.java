package dev.plesio.game;

import com.google.protobuf.Message;

/** What a game brings besides its rules. */
public interface Manifest {
    /** Opens or closes something that a node needs, such as a connection to a studio's own service. It may block. */
    @FunctionalInterface
    interface Hook {
        void run() throws Exception;
    }

    /** Brings a saved message up to this version of the game. */
    @FunctionalInterface
    interface Migration<M> {
        M migrate(M saved, int savedVersion);
    }

    /**
     * Declares a map. Players start on the one named {@link World#MAIN}. An operator can replace any.
     *
     * @param name 1 to 32 of a-z, 0-9 and {@code -}
     * @param resource its path from the root of the game's jar or class path, such as {@code maps/town.tmx}
     */
    void map(String name, String resource);

    /**
     * The game's own settings: these defaults, overridden by what the operator gives under {@code game-settings}. The
     * field {@code wolves_per_den} has the key {@code game-settings.wolves-per-den}. Nodes may differ in them. A game
     * calls this once at most.
     */
    <M extends Message> M settings(M defaults);

    /**
     * Declares the game's version, and the oldest that may be in one cluster with it. Both are 1 by default. Whatever
     * their versions, the nodes of a cluster must have the same routes, kinds and maps.
     */
    void version(int version, int oldestCompatible);

    /**
     * Runs for each state or timer of this type that an older version has saved, as it is loaded. If it throws, the save is
     * left as it is, and is not loaded.
     */
    <M extends Message> void onMigrate(Class<M> type, Migration<M> migration);

    /** Where the game declares its own metrics. */
    Metrics metrics();

    /** Runs on each node before it joins the cluster, in the order of declaration. A throw stops the node's start. */
    void onNodeStart(Hook hook);

    /**
     * Runs on each node after its zones have stopped, in the reverse order of declaration, for 10 s at most. It also
     * runs after a start hook or the join has failed, so it may find nothing to close.
     */
    void onNodeStop(Hook hook);
}
