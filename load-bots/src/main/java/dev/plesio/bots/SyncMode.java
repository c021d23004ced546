package dev.plesio.bots;

import dev.plesio.client.Sync;

/** How the honest bots of a run synchronise with the server. */
public enum SyncMode {
    /** Moves and important messages show at once. */
    PREDICTIVE(Sync.PREDICTIVE),

    /** Both wait for the server. */
    VERIFIED(Sync.VERIFIED),

    /** Moves show at once, and the ping decides for important messages. */
    ADAPTIVE(Sync.ADAPTIVE),

    /** The same, and minor messages go straight to peers over UDP. */
    MESH(Sync.ADAPTIVE);

    public final Sync actions;

    SyncMode(Sync actions) {
        this.actions = actions;
    }
}
