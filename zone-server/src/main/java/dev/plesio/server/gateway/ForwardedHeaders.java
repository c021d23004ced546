package dev.plesio.server.gateway;

import dev.plesio.server.settings.network.Proxies;
import dev.plesio.server.settings.network.Subnet;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a client's address in the {@code X-Forwarded-For} or {@code Forwarded} header that proxies have added. */
final class ForwardedHeaders {
    /** An address, with or without quotes, brackets and a port. */
    private static final Pattern NODE =
            Pattern.compile("^\"?(?:\\[([^\\]]*)](?::[\\w.-]+)?|([\\d.]+):[\\w.-]+|([^\"]*))\"?$");

    private static final Pattern FOR = Pattern.compile("(?i)(?:^|;)\\s*for=([^;]*)");

    private ForwardedHeaders() {}

    /**
     * Each proxy appends the address that it received the request from. So the list is read from its end, and only as
     * far as its entries come from trusted proxies. The client may have forged anything before that.
     */
    static InetAddress clientOf(InetAddress peer, HttpHeaders headers, Proxies proxies) {
        List<String> hops = switch (proxies.header()) {
            case X_FORWARDED_FOR -> items(headers, "X-Forwarded-For");
            case FORWARDED ->
                items(headers, "Forwarded").stream()
                        .map(ForwardedHeaders::forOf)
                        .toList();
            case PROXY_PROTOCOL -> List.of();
        };
        InetAddress client = peer;
        for (int hop = hops.size() - 1; hop >= 0 && proxies.trusts(client); hop--) {
            Optional<InetAddress> named = addressOf(hops.get(hop));
            if (named.isEmpty()) {
                break;
            }
            client = named.get();
        }
        return client;
    }

    /**
     * Splits at every comma, even inside quotes. Otherwise a client could open a quote that swallows the proxy's entry.
     */
    private static List<String> items(HttpHeaders headers, String name) {
        return headers.getAll(name).stream()
                .flatMap(line -> Arrays.stream(line.split(",", -1)))
                .toList();
    }

    private static String forOf(String element) {
        Matcher pair = FOR.matcher(element);
        return pair.find() ? pair.group(1) : "";
    }

    private static Optional<InetAddress> addressOf(String node) {
        Matcher parts = NODE.matcher(node.strip());
        return parts.find() ? Subnet.literal(parts.replaceFirst("$1$2$3")) : Optional.empty();
    }
}
