package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.NodeMessage.FingerprintReply;
import dev.plesio.server.cluster.transport.NodeMessage.FingerprintRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Checks that a joining node is compatible with the cluster, by comparing its {@link ClusterFingerprint} with that of
 * every older node. One comparison is not enough: during a rolling upgrade the nodes run different versions of the
 * game, and a version may be compatible with only some of them.
 */
final class JoinCheck {
    private final ClusterFingerprint own;
    private final Members members;
    private final NodeLinks links;
    private final Map<Long, ClusterFingerprint> replies = new ConcurrentHashMap<>();

    JoinCheck(ClusterFingerprint own, Members members, NodeLinks links) {
        this.own = own;
        this.members = members;
        this.links = links;
        links.on(FingerprintReply.class, reply -> replies.put(reply.node(), reply.fingerprint()));
    }

    /** Asks the nodes that have not replied yet. Poll this once the node is up. Throws at the first difference. */
    boolean hasPassed() {
        List<Long> silent = members.older().stream()
                .filter(node -> !replies.containsKey(node))
                .toList();
        for (ClusterFingerprint other : replies.values()) {
            Optional<String> difference = own.difference(other);
            if (difference.isPresent()) {
                throw new JoinException("cannot join: " + difference.get());
            }
        }
        silent.forEach(node -> links.send(node, new FingerprintRequest(members.selfUid())));
        if (silent.isEmpty()) {
            // Not earlier: a node that is about to be refused must not get others refused.
            links.on(
                    FingerprintRequest.class,
                    request -> links.send(request.node(), new FingerprintReply(members.selfUid(), own)));
        }
        return silent.isEmpty();
    }
}
