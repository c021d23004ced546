package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The addresses of the other nodes, on which this node's clients can resume if it is lost. */
final class NodeList {
    /** As many as a client takes. */
    private static final int URLS_PER_CLIENT = 8;

    /**
     * A node that is out of reach stays at the end of the list for this long. It may be this node that is cut off, and
     * its clients then need the others most.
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

    /** Rises with each change, and is zero until a node has had an address. */
    int version() {
        return version;
    }

    /** Each connection's list starts at another node, so that the clients of a lost one spread over the rest. */
    byte[] encodeFor(long connection) {
        Stream<String> rotated = IntStream.range(0, reachable.size())
                .mapToObj(i -> reachable.get(Math.floorMod(connection + i, reachable.size())));
        List<String> urls = Stream.concat(rotated, missingSinceMs.keySet().stream())
                .limit(URLS_PER_CLIENT)
                .toList();
        return ServerFrame.newBuilder()
                .setNodes(Wire.NodeList.newBuilder().addAllUrls(urls))
                .build()
                .toByteArray();
    }
}
