package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The other nodes' URLs, which clients are given so that they can resume there if this node is lost. */
final class NodeList {
    /** The most that a client accepts. */
    private static final int URLS_PER_CLIENT = 8;

    /**
     * An unreachable node stays at the end of the list for this long. It may be this node that is cut off, which is
     * when its clients need the others most.
     */
    static final long KEEP_MISSING_MS = 120_000;

    private final Map<String, Long> missingSinceMs = new LinkedHashMap<>();
    private List<String> reachable = List.of();
    private int version;

    void update(List<String> urls, long nowMs) {
        boolean expired = missingSinceMs.values().removeIf(sinceMs -> nowMs - sinceMs >= KEEP_MISSING_MS);
        if (expired || !urls.equals(reachable)) {
            reachable.forEach(url -> missingSinceMs.put(url, nowMs));
            urls.forEach(missingSinceMs::remove);
            reachable = List.copyOf(urls);
            version++;
        }
    }

    /** Increases with each change. Zero until some node has had a URL. */
    int version() {
        return version;
    }

    /** Each connection's list starts at a different node, so the clients of a lost node spread over the rest. */
    Wire.NodeList encodeFor(long connection) {
        List<String> urls = new ArrayList<>(reachable);
        Collections.rotate(urls, (int) -connection);
        urls.addAll(missingSinceMs.keySet());
        return Wire.NodeList.newBuilder()
                .addAllUrls(urls.stream().limit(URLS_PER_CLIENT).toList())
                .build();
    }
}
