package dev.plesio.client.net;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The addresses that a client may connect to.
 *
 * @param own the addresses that the game gave
 * @param order those and a server's suggestions, in the order to try them, starting with the current one
 */
record Addresses(List<URI> own, List<URI> order) {
    private static final int MAX_SUGGESTIONS = 8;

    static boolean isValid(URI url) {
        return String.valueOf(url.getScheme()).matches("(?i)wss?") && url.getHost() != null && url.getPort() <= 65_535;
    }

    static boolean isEncrypted(URI url) {
        return "wss".equalsIgnoreCase(url.getScheme());
    }

    URI current() {
        return order.get(0);
    }

    Addresses next() {
        List<URI> rotated = new ArrayList<>(order);
        Collections.rotate(rotated, -1);
        return new Addresses(own, rotated);
    }

    /**
     * Adds a server's suggestions. The game's own addresses come right after the first one, because each suggestion
     * that this client cannot reach may take seconds to fail.
     */
    Addresses suggesting(List<URI> urls) {
        List<URI> safe =
                urls.stream().filter(this::isSafe).limit(MAX_SUGGESTIONS).toList();
        Stream<URI> others = Stream.of(
                        safe.stream().limit(1), next().order.stream().filter(own::contains), safe.stream())
                .flatMap(part -> part)
                .filter(url -> !url.equals(current()));
        // The current address stays, as the last: behind a load balancer it leads to the other nodes too.
        return new Addresses(
                own, Stream.concat(others, Stream.of(current())).distinct().toList());
    }

    /** A resume ticket must not be downgraded from TLS, and a remote server must not redirect a client to loopback. */
    private boolean isSafe(URI url) {
        return isValid(url) && (isEncrypted(url) || !isEncrypted(current())) && (isLocal(current()) || !isLocal(url));
    }

    private static boolean isLocal(URI url) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(url.getHost());
        return literal == null
                ? url.getHost().equalsIgnoreCase("localhost")
                : literal.isLoopbackAddress() || literal.isAnyLocalAddress();
    }
}
