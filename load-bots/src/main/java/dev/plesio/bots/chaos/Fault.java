package dev.plesio.bots.chaos;

import java.util.Locale;

/** The faults that can be injected into a cluster. */
public enum Fault {
    /** One node ends without warning. */
    KILL,
    /** One node shuts down gracefully. */
    STOP,
    /** One node is frozen for a while. */
    PAUSE,
    /** One node is cut off from the others for a while, but not from its clients or the store. */
    PARTITION,
    /** A partition that heals while the nodes may still be deciding what to do about it. */
    BLIP,
    /** Two nodes are cut off from each other for a while, and the others reach both. */
    LINK,
    /** Each node in turn leaves, and comes back. */
    ROLLING,
    /** All nodes shut down gracefully, and start again. */
    RESTART,
    /** The database is unavailable for a while. */
    STORE;

    boolean hasVictim() {
        return this != RESTART && this != STORE;
    }

    boolean hasLength() {
        return this == PAUSE || this == STORE || cutsLinks();
    }

    boolean cutsLinks() {
        return this == PARTITION || this == BLIP || this == LINK;
    }

    boolean startsNodes() {
        return this == ROLLING || this == RESTART;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
