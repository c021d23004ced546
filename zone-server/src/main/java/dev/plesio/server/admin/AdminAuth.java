package dev.plesio.server.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;
import static io.netty.handler.codec.http.HttpResponseStatus.UNAUTHORIZED;
import static io.netty.handler.codec.http.HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.settings.network.Endpoint;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rejects requests that lack the admin token, and requests from other sites' web pages, which a browser would otherwise
 * let reach a port on loopback.
 */
final class AdminAuth {
    /** Host names that an attacker's DNS server cannot answer for. */
    private static final Pattern OWN_HOST = Pattern.compile("(?i)localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

    private static final Pattern BEARER = Pattern.compile("(?is)bearer +(.+)");

    private AdminAuth() {}

    static void check(HttpRequest request, String token, Endpoint own) {
        HttpHeaders headers = request.headers();
        String host = headers.get(HttpHeaderNames.HOST, own.toString());
        String hostName = host.replaceFirst(":\\d*$", "");
        if (!token.isEmpty()) {
            checkToken(headers, token);
        } else if (!OWN_HOST.matcher(hostName).matches() && !hostName.equalsIgnoreCase(own.hostInUrl())) {
            // After DNS rebinding, an attacker's page counts as the same origin. Only its Host header gives it away.
            throw new ApiException(FORBIDDEN, "call this port as localhost or by an IP address, or set admin.token");
        }
        if (isFromAnotherOrigin(headers, host)) {
            throw new ApiException(FORBIDDEN, "the pages of other origins may not call this");
        }
        // An HTML form cannot send this type, and a cross-origin script would need a CORS preflight first.
        if (request.method().equals(HttpMethod.POST)
                && !headers.get(HttpHeaderNames.CONTENT_TYPE, "").matches("(?i)application/json\\s*(;.*)?")) {
            throw new ApiException(UNSUPPORTED_MEDIA_TYPE, "send \"Content-Type: application/json\"");
        }
    }

    private static void checkToken(HttpHeaders headers, String token) {
        Matcher bearer = BEARER.matcher(headers.get(HttpHeaderNames.AUTHORIZATION, ""));
        if (!bearer.matches()) {
            throw new ApiException(UNAUTHORIZED, "send admin.token as \"Authorization: Bearer TOKEN\"");
        }
        if (!MessageDigest.isEqual(bearer.group(1).getBytes(ISO_8859_1), token.getBytes(UTF_8))) {
            throw new ApiException(UNAUTHORIZED, "the token is not this node's admin.token");
        }
    }

    /** Prefers the browser's Sec-Fetch-Site to comparing Origin with Host, since a proxy may have rewritten Host. */
    private static boolean isFromAnotherOrigin(HttpHeaders headers, String host) {
        String site = headers.get("sec-fetch-site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        return origin != null && !origin.matches("(?i)https?://" + Pattern.quote(host));
    }
}
