package dev.plesio.client.net;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a client may connect.
 *
 * @param own those that the game has given
 * @param order those and a server's suggestions, starting with the present one
 */
record Addresses(List<URI> own, List<URI> order) {
    private static final int MAX_SUGGESTIONS = 8;

    static boolean isValid(URI url) {
        return String.valueOf(url.getScheme()).matches("(?i)wss?") && url.getHost() != null && url.getPort() <= 65_535;
    }

    static boolean isEncrypted(URI url) {
        return "wss".equalsIgnoreCase(url.getScheme());
    }

    URI present() {
        return order.get(0);
    }

    Addresses next() {
        List<URI> rotated = new ArrayList<>(order);
        Collections.rotate(rotated, -1);
        return new Addresses(own, rotated);
    }

    /** The game's own come second, since suggestions that this client cannot reach may each take seconds to fail. */
    Addresses suggesting(List<URI> urls) {
        List<URI> safe =
                urls.stream().filter(this::isSafe).limit(MAX_SUGGESTIONS).toList();
        Stream<URI> others = Stream.of(
                        safe.stream().limit(1), next().order.stream().filter(own::contains), safe.stream())
                .flatMap(part -> part)
                .filter(url -> !url.equals(present()));
        // Behind a load balancer, the present address leads to the other nodes too.
        return new Addresses(
                own, Stream.concat(others, Stream.of(present())).distinct().toList());
    }

    /** A ticket must not leave TLS, nor may a distant server point a client at its own machine. */
    private boolean isSafe(URI url) {
        return isValid(url) && (isEncrypted(url) || !isEncrypted(present())) && (isLocal(present()) || !isLocal(url));
    }

    private static boolean isLocal(URI url) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(url.getHost());
        return literal == null
                ? url.getHost().equalsIgnoreCase("localhost")
                : literal.isLoopbackAddress() || literal.isAnyLocalAddress();
    }
}
