package dev.plesio.server.core.persistence.store;

import java.util.function.Consumer;

/** The store, as a node's actors and loops reach it. Any thread may call it, and no call blocks. */
public interface Store {
    /**
     * Runs a request, and then gives its result once, on a thread of the store's, or at once if too much is waiting.
     * Requests for one owner that are under way together may take effect in any order. A {@link Request.FinalSave} may get no result.
     */
    void submit(Request request, Consumer<Result> then);

    /** Random bytes that were made with the store. Every node of a cluster has the same, and no client is told them. */
    byte[] secret();
}
