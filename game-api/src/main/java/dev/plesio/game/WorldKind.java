package dev.plesio.game;

/**
 * Registers the rules of one {@linkplain Rules#worldState world-wide state}. They are those of a group, and the rules
 * for its start and its schedules.
 */
public interface WorldKind extends GroupKind {
    /** A rule that runs for the group that owns a world-wide state. */
    @FunctionalInterface
    interface Rule {
        void run(Group world);
    }

    /**
     * Runs when the world starts, before any zone's rule, on the state's {@code saved} fields. Set the other fields
     * here. It runs on one node, and not again when the state moves to another, but it does run again if a crash has
     * lost those fields. It cannot read another world-wide state. If it throws, it is retried every 10 s.
     */
    WorldKind onStart(Rule rule);

    /**
     * Like {@link #onStart}, but runs before it, and once in the life of the database, as a {@linkplain #schedule
     * scheduled} rule runs once.
     *
     * @param name identifies this rule in the save, so that a later version of the game can add another
     */
    WorldKind onFirstStart(String name, Rule rule);

    /**
     * Runs a rule once in the cluster at each time of a schedule. All the times that pass while the cluster is down
     * make one run, when it is back. A run that throws is not repeated.
     *
     * <p>The rule's changes of {@code saved} fields and its transactions take effect once, whatever crashes. Its
     * messages are sent when those have been saved, so they are never sent twice, and are lost only in a crash just then.
     *
     * @param name identifies this rule in the save
     */
    WorldKind schedule(String name, Schedule times, Rule rule);
}
