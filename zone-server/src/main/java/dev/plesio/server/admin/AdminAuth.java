package dev.plesio.server.admin;

import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.settings.network.Endpoint;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.charset.StandardCharsets;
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

    private final String token;
    private final Endpoint own;

    AdminAuth(String token, Endpoint own) {
        this.token = token;
        this.own = own;
    }

    void check(HttpRequest request) {
        HttpHeaders headers = request.headers();
        String host = headers.get(HttpHeaderNames.HOST, own.toString());
        if (!token.isEmpty()) {
            checkToken(headers);
        }
        // After DNS rebinding, an attacker's page counts as the same origin. Only its Host header gives it away.
        if (token.isEmpty() && !isOwn(host.replaceFirst(":\\d*$", ""))) {
            throw new ApiException(
                    HttpResponseStatus.FORBIDDEN,
                    "call this port as localhost or by an IP address, or set admin.token");
        }
        if (isFromAnotherOrigin(headers, host)) {
            throw new ApiException(HttpResponseStatus.FORBIDDEN, "the pages of other origins may not call this");
        }
        // An HTML form cannot send this type, and a cross-origin script would need a CORS preflight first.
        if (request.method().equals(HttpMethod.POST)
                && !headers.get(HttpHeaderNames.CONTENT_TYPE, "").matches("(?i)application/json\\s*(;.*)?")) {
            throw new ApiException(
                    HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE, "send \"Content-Type: application/json\"");
        }
    }

    private void checkToken(HttpHeaders headers) {
        Matcher bearer = BEARER.matcher(headers.get(HttpHeaderNames.AUTHORIZATION, ""));
        if (!bearer.matches()) {
            throw new ApiException(
                    HttpResponseStatus.UNAUTHORIZED, "send admin.token as \"Authorization: Bearer TOKEN\"");
        }
        if (!MessageDigest.isEqual(
                bearer.group(1).getBytes(StandardCharsets.ISO_8859_1), token.getBytes(StandardCharsets.UTF_8))) {
            throw new ApiException(HttpResponseStatus.UNAUTHORIZED, "the token is not this node's admin.token");
        }
    }

    private boolean isOwn(String name) {
        return OWN_HOST.matcher(name).matches() || name.equalsIgnoreCase(own.hostInUrl());
    }

    /** Prefers the browser's Sec-Fetch-Site to comparing Origin with Host, since a proxy may have rewritten Host. */
    private static boolean isFromAnotherOrigin(HttpHeaders headers, String host) {
        String site = headers.get("sec-fetch-site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        return origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host);
    }
}
